import { foldName, listOf, show, type OpenRequest, type Run } from '../../index.ts';

export const isQuestion = ({ prompt }: OpenRequest): boolean => prompt !== undefined;

/** A question that names nobody is open to a person too. */
export const isForPerson = (request: OpenRequest): boolean =>
  isQuestion(request) && request.askedOf?.kind !== 'agent';

/** Whether an agent could get on with something in this run. */
export const hasWork = ({ open }: Run): boolean =>
  open.some((request) => (request.kind === 'task' || request.kind === 'choice') && !isForPerson(request));

/** By a request's id, or by its element's. */
export function openAt({ open }: Run, node: string): OpenRequest[] {
  return open.filter(({ id, element }) => id === node || element === node);
}

// A lane "Release Manager" and a role "release-manager" are one name.
const bare = (name: string): string => foldName(name).replace(/[\s_-]/g, '');

/** Why this actor may not do a step, if so. A question says for itself whom it asks. */
export function roleProblem(request: OpenRequest, actor: string | undefined): string | undefined {
  const names = [request.lane ?? [], request.role ?? []].flat();
  if (actor === undefined || request.askedOf || names.length === 0) return undefined;
  if (names.some((name) => bare(name) === bare(actor))) return undefined;
  return `${request.element}: expected the actor ${listOf(names)}, but found ${show(actor)}.`;
}
