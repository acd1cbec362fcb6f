import { isVote } from '../../api/bundle.ts';
import type { OpenRequest, Run } from '../../api/run.ts';
import { isDoable, isForPerson, mayAnswer, personFor } from '../../present/open-requests.ts';
import type { Call } from './tool.ts';

/** Whether the agent could get on with something in this run. Without `roles`, its next call may name another actor. */
export function hasWork({ engine, by }: Call, { open }: Run): boolean {
  const agent = engine.memberOf(by);
  return open.some(
    (request) =>
      isDoable(request) && !isForPerson(request) && (!agent.isLimited || mayAnswer(request, agent)),
  );
}

/** A picker cannot tell who fills it in, so there is none for a vote, or a step for certain candidates. */
export function takesPicker({ engine }: Call, request: OpenRequest): boolean {
  if (isVote(engine.bundles, request.callers)) return false;
  return isForPerson(request) && mayAnswer(request, engine.memberOf(personFor(request)));
}
