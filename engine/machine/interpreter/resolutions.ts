import type { Purpose, Resolved } from '../../api/entry.ts';
import { isDecidingGateway } from '../../model/traits.ts';
import { isoTime } from '../../values/iso-time.ts';
import { merged, type JsonObject } from '../../values/json.ts';
import { completeAgain } from '../disarm.ts';
import { resolveActivities, resolveCompletion, resolveFlowOutput } from '../elements/ad-hoc-sub-process.ts';
import { resolveCall, resolveCallee } from '../elements/call-activity.ts';
import { resolveRecord } from '../elements/end-event.ts';
import { resolveCollect, resolveEnough, resolveItems } from '../elements/multi-instance.ts';
import { resolveRepeat } from '../elements/standard-loop.ts';
import { resolveCondition, resolveRearm } from '../events/conditional.ts';
import { resolveCorrelate } from '../events/correlation.ts';
import { throwError } from '../events/error.ts';
import { resolveSubscribe } from '../events/message.ts';
import { resolveSchedule } from '../events/timer.ts';
import type { ExecutionContext } from '../execution-context.ts';
import { begin, enter, recallAndBegin, resolveChoice, resolveInput } from '../lifecycle/flow.ts';
import { resolveCode } from '../lifecycle/throwing.ts';
import { applyOutputs } from '../mappings.ts';
import { askedOfNow } from '../passing.ts';
import type { Request } from '../state.ts';
import { complete } from '../triggers.ts';
import { variablesAround, write } from '../variables.ts';

type Continuation = (execution: ExecutionContext, request: Request, move: Resolved) => void;

const eventHappened: Continuation = (execution, request, { output }) =>
  complete(execution, request, output as JsonObject | undefined);

/** What follows when a request of each purpose is resolved. */
const continuations: Readonly<Record<Purpose, Continuation>> = {
  task: (execution, request, move) => complete(execution, request, outputOf(request, move, execution.since)),
  choice: afterOutput(resolveChoice),
  call: resolveCall,
  record: resolveRecord,
  timer: eventHappened,
  message: eventHappened,
  signal: eventHappened,
  condition: resolveCondition,
  rearm: resolveRearm,
  schedule: resolveSchedule,
  items: resolveItems,
  repeat: afterOutput(resolveRepeat),
  enough: afterOutput(resolveEnough),
  activities: resolveActivities,
  completion: afterOutput(resolveCompletion),
  input: resolveInput,
  output: (execution, { token }, { output }) => applyOutputs(execution, token!, output as JsonObject),
  collect: (execution, request, move) =>
    (request.node.adHoc ? resolveFlowOutput : resolveCollect)(execution, request, move),
  callee: resolveCallee,
  code: resolveCode,
  subscribe: resolveSubscribe,
  correlate: resolveCorrelate,
  check: (execution, { token }) => recallAndBegin(execution, token!),
  recall(execution, request, { output }) {
    write(variablesAround(request), output as JsonObject | undefined);
    begin(execution, request.token!);
  },
  resume: (execution, { token }) => enter(execution, token!),
};

/** Carries on from a request. The resolution has been checked by whoever made it. */
export function resolve(execution: ExecutionContext, request: Request, move: Resolved): void {
  execution.close(request);
  if (move.error) throwError(execution, request.token!, { data: undefined, ...move.error, type: 'error' });
  else if (request.blocksCompletion) resolveBlocking(execution, request, move);
  else continuations[request.purpose](execution, request, move);
}

/** Whatever the request was for, `no` says that its event did not happen. */
function resolveBlocking(execution: ExecutionContext, request: Request, move: Resolved): void {
  if (move.choice?.[0] === 'no') write(variablesAround(request), move.output as JsonObject | undefined);
  else continuations[request.purpose](execution, request, move);
  completeAgain(execution, request);
}

/** A choice can come with an output, which is written first. */
function afterOutput(next: Continuation): Continuation {
  return (execution, request, move) => {
    // A ruling on an activity's flows or loop is part of that activity's pass, and no new one.
    const step = isDecidingGateway(request.node.type) ? request.node : undefined;
    if (move.choice) write(variablesAround(request), move.output as JsonObject | undefined, step);
    next(execution, request, move);
  };
}

/** The reply to a question with `replyAs` is written under that name, with who gave it and when. */
function outputOf(
  request: Request,
  { output, by = askedOfNow(request) }: Resolved,
  at: number,
): JsonObject | undefined {
  const { question, passed } = request;
  if (question?.replyAs === undefined) return output as JsonObject | undefined;
  const stamp = by ? { by, at: isoTime(at) } : { at: isoTime(at) };
  return {
    [question.replyAs]: merged(output as JsonObject, passed ? { ...stamp, passedTo: passed.to } : stamp),
  };
}
