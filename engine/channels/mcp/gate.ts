import type { DrawnStep } from '../../api/engine.ts';
import { isDoable } from '../../api/request-kinds.ts';
import type { OpenRequest, Run } from '../../api/run.ts';
import { openAt } from '../../present/open-requests.ts';
import { describeAudience, foldRole, mayAnswer } from '../../values/audience.ts';
import { describeParty } from '../../values/party.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';
import type { Call } from './tool.ts';

export interface Verdict {
  readonly allowed: boolean;
  /** There is a reason against it, but the policy only advises. */
  readonly advisory?: true;
  readonly reason?: string;
}

/** May this actor do this step now? */
export async function verdictOn(
  { engine, by }: Call,
  run: Run,
  activity: string,
  actor?: string,
): Promise<Verdict> {
  const steps = await engine.stepsOf(run.id);
  const fitting = openAt(run, activity);
  const [own] = await engine.openTo(by, { ...run, open: fitting });
  const request = own ?? fitting[0];
  if (request === undefined) {
    const open = [...new Set(run.open.map(({ element }) => element))];
    const reason = `${show(activity)} is not open.${didYouMean(activity, open)} Open now: ${listOf(open, 'and')}.`;
    return objection(reason, stepsNamed(run, steps, activity));
  }
  const { element, askedOf, due } = request;
  // No policy lets an agent speak for a person.
  if (askedOf?.kind === 'person') return { allowed: false, reason: `${element} is a question for a person.` };
  if (due !== undefined) return { allowed: false, reason: `${element} is a timer, which fires at ${due}.` };
  if (own || !isDoable(request)) return verdictOnActor(request, steps, actor);
  const reason = mayAnswer(request, engine.memberOf(by))
    ? `"authorize" does not allow ${describeParty(by)} to complete ${element}.`
    : `${element} is for ${describeAudience(request)}, and not for ${describeParty(by)}.`;
  return { allowed: false, reason };
}

const namesOf = ({ lane, role }: DrawnStep | OpenRequest): string[] => [lane ?? [], role ?? []].flat();

/** An actor who names no lane or role of the process is only a name. A question says for itself whom it asks. */
export function verdictOnActor(request: OpenRequest, steps: readonly DrawnStep[], actor?: string): Verdict {
  const names = namesOf(request);
  if (actor === undefined || request.askedOf || names.length === 0) return { allowed: true };
  const isActor = (name: string): boolean => foldRole(name) === foldRole(actor);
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
