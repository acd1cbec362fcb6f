import { isVote } from '../../api/bundle.ts';
import { isDoable } from '../../api/request-kinds.ts';
import type { OpenRequest, Run } from '../../api/run.ts';
import { isForPerson, personFor } from '../../present/open-requests.ts';
import { mayAnswer } from '../../values/audience.ts';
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
