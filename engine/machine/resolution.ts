import { pathOfCall } from '../journal/request-id.ts';
import type { Resolved } from '../api/entry.ts';
import { flowsInQuestion } from '../model/branches.ts';
import { isoTime } from '../values/iso-time.ts';
import { isObject, merged, noData, type Json, type JsonObject } from '../values/json.ts';
import { callReturned, performed, post, recordThenThrow, throwEvent } from './activities.ts';
import type { Board } from './execution-context.ts';
import { raise } from './catching.ts';
import { receive } from './delivery.ts';
import { begin, enter, leave } from './flow.ts';
import { visibleTo } from './loop-names.ts';
import { repeatOrFinish, startInstances, stopIfEnough } from './loops.ts';
import { startInstance } from './scopes.ts';
import type { Request, Token } from './state.ts';
import { armTimer, awaitChange, watch } from './triggers.ts';

/** Carries on from a request. The resolution has been checked by whoever made it. */
export function resolve(board: Board, request: Request, move: Resolved): void {
  board.close(request);
  const { node, region } = request;
  const token = request.token as Token;
  const output = move.output as JsonObject | undefined;
  const isYes = move.choice?.[0] === 'yes';
  if (move.error) return raise(board, token, { type: 'error', ...move.error });
  if (move.choice && request.purpose !== 'condition') board.write(region.frame, output);

  switch (request.purpose) {
    case 'task':
      return finishTask(board, request, outputOf(request, move, board.since));
    case 'choice': {
      const inQuestion = flowsInQuestion(node);
      return leave(
        board,
        token,
        node.outgoing.filter((flow) => move.choice!.includes(flow.id) || !inQuestion.includes(flow)),
      );
    }
    case 'record':
      region.instance.end = node.id;
      region.instance.record = move.output;
      return throwEvent(board, token);
    case 'call':
      startInstance(board, board.plan.callee(node)!, output ?? visibleTo(request), {
        path: pathOfCall(request.id),
        caller: token,
      });
      return;
    case 'timer':
    case 'message':
    case 'signal':
      return receive(board, request, output);
    case 'condition':
      if (move.choice && (!isYes || request.wasTrue)) return awaitChange(board, request, output, isYes);
      return receive(board, request, output);
    case 'rearm':
      return watch(board, 'condition', request, request.wasTrue);
    case 'schedule':
      return armTimer(board, node, request.token ?? region, output!.time as string);
    case 'items':
      return startInstances(board, token, output!.items as number | readonly Json[]);
    case 'repeat':
      return repeatOrFinish(board, token, isYes);
    case 'enough':
      return stopIfEnough(board, token, isYes);
    case 'check':
      return begin(board, token);
    case 'resume':
      return enter(board, token);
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

function finishTask(board: Board, request: Request, output: JsonObject | undefined): void {
  const { node, region } = request;
  const token = request.token!;
  if (node.type === 'throw' || node.type === 'end') {
    post(board, token, output);
    board.write(region.frame, output);
    recordThenThrow(board, token);
  } else if (node.type === 'task') {
    receive(board, request, output);
  } else if (board.plan.standsIn(node)) {
    callReturned(board, token, asCallResult(output));
  } else {
    performed(board, token, output);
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
