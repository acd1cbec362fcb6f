import type { OpenRequest, Run } from '../../api/run.ts';
import { isDoable, isForPerson } from '../../present/open-requests.ts';
import { foldName, listOf, show } from '../../values/wording.ts';

/** Whether an agent could get on with something in this run. */
export const hasWork = ({ open }: Run): boolean =>
  open.some((request) => isDoable(request) && !isForPerson(request));

// A lane "Release Manager" and a role "release-manager" are one name.
const bare = (name: string): string => foldName(name).replace(/[\s_-]/g, '');

/** Why this actor may not do a step, if so. A question says for itself whom it asks. */
export function roleProblem(request: OpenRequest, actor: string | undefined): string | undefined {
  const names = [request.lane ?? [], request.role ?? []].flat();
  if (actor === undefined || request.askedOf || names.length === 0) return undefined;
  if (names.some((name) => bare(name) === bare(actor))) return undefined;
  return `${request.element}: expected the actor ${listOf(names)}, but found ${show(actor)}.`;
}
