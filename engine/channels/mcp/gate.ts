import type { DrawnStep } from '../../api/engine.ts';
import type { OpenRequest, Run } from '../../api/run.ts';
import { openAt } from '../../present/open-requests.ts';
import { didYouMean, foldName, listOf, show } from '../../values/wording.ts';

export interface Verdict {
  readonly allowed: boolean;
  /** There is a reason against it, but the policy only advises. */
  readonly advisory?: true;
  readonly reason?: string;
}

/** May this actor do this step now? `steps` are those of the run's diagrams. */
export function verdictOn(run: Run, steps: readonly DrawnStep[], activity: string, actor?: string): Verdict {
  const [request] = openAt(run, activity);
  if (request === undefined) {
    const open = [...new Set(run.open.map(({ element }) => element))];
    const reason = `${show(activity)} is not open.${didYouMean(activity, open)} Open now: ${listOf(open, 'and')}.`;
    return objection(reason, stepsNamed(run, steps, activity));
  }
  const { element, askedOf, due } = request;
  // No policy lets an agent speak for a person.
  if (askedOf?.kind === 'person') return { allowed: false, reason: `${element} is a question for a person.` };
  if (due !== undefined) return { allowed: false, reason: `${element} is a timer, which fires at ${due}.` };
  return verdictOnActor(request, steps, actor);
}

// A lane "Release Manager" and a role "release-manager" are one name.
const bare = (name: string): string => foldName(name).replace(/[\s_-]/g, '');

const namesOf = ({ lane, role }: DrawnStep | OpenRequest): string[] => [lane ?? [], role ?? []].flat();

/** An actor who names no lane or role of the process is only a name. A question says for itself whom it asks. */
export function verdictOnActor(request: OpenRequest, steps: readonly DrawnStep[], actor?: string): Verdict {
  const names = namesOf(request);
  if (actor === undefined || request.askedOf || names.length === 0) return { allowed: true };
  const isActor = (name: string): boolean => bare(name) === bare(actor);
  const around = steps.filter(({ process }) => process.id === request.process);
  if (names.some(isActor) || !around.flatMap(namesOf).some(isActor)) return { allowed: true };
  const reason = `${request.element}: expected the actor ${listOf(names)}, but found ${show(actor)}.`;
  return objection(
    reason,
    around.filter(({ id }) => id === request.element),
  );
}

/** Ids repeat across processes. Those in which the run now is are meant first. */
function stepsNamed({ process: main, open }: Run, steps: readonly DrawnStep[], element: string): DrawnStep[] {
  const callers = open.flatMap((request) => request.callers ?? []);
  const active = new Set([main, ...[...open, ...callers].map(({ process }) => process)]);
  const named = steps.filter(({ id }) => id === element);
  const near = named.filter(({ process }) => active.has(process.id));
  return near.length > 0 ? near : named;
}

function objection(reason: string, meant: readonly DrawnStep[]): Verdict {
  const onlyAdvises = meant.length > 0 && meant.every(({ isAdvisory }) => isAdvisory);
  return onlyAdvises ? { allowed: true, advisory: true, reason } : { allowed: false, reason };
}
