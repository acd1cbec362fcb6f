import type { Resolved } from '../../api/entry.ts';
import type { JsonObject } from '../../values/json.ts';
import type { EventBehaviour, ExecutionContext } from '../execution-context.ts';
import { holderOf, type Request } from '../state.ts';
import { complete, writeAndArm } from '../triggers.ts';
import { latestData, variablesAround, write } from '../variables.ts';

/**
 * It fires each time its condition turns true. If that is not FEEL, a judge is asked `yes` or `no` whenever the data
 * changes, or the event waits to be completed.
 *
 * Two requests take turns: `condition` asks whether it holds, and `rearm` waits until it is worth asking again,
 * which is when FEEL has turned false, or when a judge has new data to look at.
 */
export const conditionalEvent: EventBehaviour = {
  arm: (execution, node, holder) => execution.open('condition', node, holder),

  rearm(execution, request, payload) {
    const { node } = request;
    const isFeel = node.event?.type === 'conditional' && node.event.condition?.isFeel;
    if (isFeel || execution.plan.isBound(node, 'judge')) awaitChange(execution, request, payload, true);
    else writeAndArm(execution, request, payload);
  },
};

/** Without a choice, the event has simply happened. A second `yes` in a row does not fire it again. */
export function resolveCondition(execution: ExecutionContext, request: Request, move: Resolved): void {
  const output = move.output as JsonObject | undefined;
  const isYes = move.choice?.[0] === 'yes';
  if (move.choice && (!isYes || request.wasTrue)) awaitChange(execution, request, output, isYes);
  else complete(execution, request, output);
}

export function resolveRearm(execution: ExecutionContext, request: Request): void {
  watch(execution, 'condition', request, request.wasTrue);
}

/** Writes what came with a ruling on a condition, and waits until there is something new to rule on. */
function awaitChange(
  execution: ExecutionContext,
  request: Request,
  output: JsonObject | undefined,
  isTrue: boolean,
): void {
  // The judge's own output does not count as a change, but what others wrote while it was deciding does.
  const seen = latestData(request) === request.data ? undefined : request.data;
  write(variablesAround(request), output);
  watch(execution, 'rearm', request, isTrue, seen);
}

function watch(
  execution: ExecutionContext,
  purpose: 'condition' | 'rearm',
  request: Request,
  wasTrue: boolean,
  data?: JsonObject,
): void {
  const holder = holderOf(request);
  execution.open(purpose, request.node, holder, data);
  holder.requests.at(-1)!.wasTrue = wasTrue;
}
