import type { Resolved } from '../api/entry.ts';
import { pathOfCall } from '../journal/request-id.ts';
import { flowsInQuestion } from '../model/branches.ts';
import { isoTime } from '../values/iso-time.ts';
import { isObject, merged, noData, type Json, type JsonObject } from '../values/json.ts';
import { callReturned, performed, post, recordThenThrow, throwEvent } from './activities.ts';
import { raise } from './catching.ts';
import { receive } from './delivery.ts';
import type { ExecutionContext } from './execution-context.ts';
import { begin, enter, leave } from './flow.ts';
import { visibleTo } from './loop-names.ts';
import { repeatOrFinish, startInstances, stopIfEnough } from './loops.ts';
import { startInstance } from './scopes.ts';
import type { Request, Token } from './state.ts';
import { armTimer, awaitChange, watch } from './triggers.ts';

/** Carries on from a request. The resolution has been checked by whoever made it. */
export function resolve(execution: ExecutionContext, request: Request, move: Resolved): void {
  execution.close(request);
  const { node, flowScope } = request;
  const token = request.token as Token;
  const output = move.output as JsonObject | undefined;
  const isYes = move.choice?.[0] === 'yes';
  if (move.error) return raise(execution, token, { type: 'error', ...move.error });
  if (move.choice && request.purpose !== 'condition') execution.write(flowScope.variables, output);

  switch (request.purpose) {
    case 'task':
      return finishTask(execution, request, outputOf(request, move, execution.since));
    case 'choice': {
      const inQuestion = flowsInQuestion(node);
      return leave(
        execution,
        token,
        node.outgoing.filter((flow) => move.choice!.includes(flow.id) || !inQuestion.includes(flow)),
      );
    }
    case 'record':
      flowScope.instance.end = node.id;
      flowScope.instance.record = move.output;
      return throwEvent(execution, token);
    case 'call':
      startInstance(execution, execution.plan.callee(node)!, output ?? visibleTo(request), {
        path: pathOfCall(request.id),
        caller: token,
      });
      return;
    case 'timer':
    case 'message':
    case 'signal':
      return receive(execution, request, output);
    case 'condition':
      if (move.choice && (!isYes || request.wasTrue)) return awaitChange(execution, request, output, isYes);
      return receive(execution, request, output);
    case 'rearm':
      return watch(execution, 'condition', request, request.wasTrue);
    case 'schedule':
      return armTimer(execution, node, request.token ?? flowScope, output!.time as string);
    case 'items':
      return startInstances(execution, token, output!.items as number | readonly Json[]);
    case 'repeat':
      return repeatOrFinish(execution, token, isYes);
    case 'enough':
      return stopIfEnough(execution, token, isYes);
    case 'check':
      return begin(execution, token);
    case 'resume':
      return enter(execution, token);
  }
}

function outputOf(
  { question }: Request,
  { output, by = question?.askedOf }: Resolved,
  at: number,
): JsonObject | undefined {
  if (question?.replyAs === undefined) return output as JsonObject | undefined;
  return {
    [question.replyAs]: merged(output as JsonObject, by ? { by, at: isoTime(at) } : { at: isoTime(at) }),
  };
}

function finishTask(execution: ExecutionContext, request: Request, output: JsonObject | undefined): void {
  const { node, flowScope } = request;
  const token = request.token!;
  if (node.type === 'throw' || node.type === 'end') {
    post(execution, token, output);
    execution.write(flowScope.variables, output);
    recordThenThrow(execution, token);
  } else if (node.type === 'task') {
    receive(execution, request, output);
  } else if (execution.plan.standsIn(node)) {
    callReturned(execution, token, asCallResult(output));
  } else {
    performed(execution, token, output);
  }
}

/** A stand-in returns `{ end, output }` as a callee would, or just the output. */
function asCallResult(returned: Json = noData): JsonObject {
  if (!isObject(returned)) return { output: returned };
  const keys = Object.keys(returned);
  const isWhole =
    keys.length > 0 &&
    keys.every((key) => key === 'output' || (key === 'end' && typeof returned.end === 'string'));
  return isWhole ? returned : { output: returned };
}
