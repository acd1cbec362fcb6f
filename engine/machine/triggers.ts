import type { Node } from '../model/model.ts';
import { scheduleOf } from '../model/schedule.ts';
import type { JsonObject } from '../values/json.ts';
import type { Board } from './execution-context.ts';
import type { Region, Request, Token } from './state.ts';

/** Opens the request for which an event waits. Errors and escalations need none: they are looked for. */
export function arm(board: Board, node: Node, holder: Token | Region): void {
  const { event } = node;
  switch (event?.type) {
    case 'message': {
      const isTask = node.type === 'task' && (event.id === undefined || board.plan.isBound(node, 'handler'));
      return board.open(isTask ? 'task' : 'message', node, holder);
    }
    case 'signal':
      return board.open('signal', node, holder);
    case 'conditional':
      return board.open('condition', node, holder);
    case 'timer':
      if (event.time?.isFeel) return board.open('schedule', node, holder);
      return armTimer(board, node, holder, event.time?.text);
    default:
      return;
  }
}

export function armTimer(board: Board, node: Node, holder: Token | Region, time: string | undefined): void {
  const form = node.event?.type === 'timer' ? node.event.form : 'date';
  board.open(
    'timer',
    node,
    holder,
    undefined,
    time === undefined ? undefined : scheduleOf(form, time, board.since),
  );
}

/** Writes what came with a ruling on a condition, and waits until there is something new to rule on. */
export function awaitChange(
  board: Board,
  request: Request,
  output: JsonObject | undefined,
  isTrue: boolean,
): void {
  const { frame } = request.region;
  // The judge's own output is not news, but whatever was written while it thought is.
  const seen = frame.data === request.data ? undefined : request.data;
  board.write(frame, output);
  watch(board, 'rearm', request, isTrue, seen);
}

export function watch(
  board: Board,
  purpose: 'condition' | 'rearm',
  { node, token, region }: Request,
  wasTrue: boolean,
  data?: JsonObject,
): void {
  const holder = token ?? region;
  board.open(purpose, node, holder, data);
  holder.requests.at(-1)!.wasTrue = wasTrue;
}
