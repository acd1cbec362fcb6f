import type { Node } from '../model/model.ts';
import { scheduleOf } from '../model/schedule.ts';
import type { JsonObject } from '../values/json.ts';
import type { ExecutionContext } from './execution-context.ts';
import type { Request, ScopeInstance, Token } from './state.ts';

/** Opens the request for which an event waits. Errors and escalations need none: they are looked for. */
export function arm(execution: ExecutionContext, node: Node, holder: Token | ScopeInstance): void {
  const { event } = node;
  switch (event?.type) {
    case 'message': {
      const isTask =
        node.type === 'task' && (event.id === undefined || execution.plan.isBound(node, 'handler'));
      return execution.open(isTask ? 'task' : 'message', node, holder);
    }
    case 'signal':
      return execution.open('signal', node, holder);
    case 'conditional':
      return execution.open('condition', node, holder);
    case 'timer':
      if (event.time?.isFeel) return execution.open('schedule', node, holder);
      return armTimer(execution, node, holder, event.time?.text);
    default:
      return;
  }
}

export function armTimer(
  execution: ExecutionContext,
  node: Node,
  holder: Token | ScopeInstance,
  time: string | undefined,
): void {
  const form = node.event?.type === 'timer' ? node.event.form : 'date';
  execution.open(
    'timer',
    node,
    holder,
    undefined,
    time === undefined ? undefined : scheduleOf(form, time, execution.since),
  );
}

/** Writes what came with a ruling on a condition, and waits until there is something new to rule on. */
export function awaitChange(
  execution: ExecutionContext,
  request: Request,
  output: JsonObject | undefined,
  isTrue: boolean,
): void {
  const { variables } = request.flowScope;
  // The judge's own output is not news, but whatever was written while it thought is.
  const seen = variables.data === request.data ? undefined : request.data;
  execution.write(variables, output);
  watch(execution, 'rearm', request, isTrue, seen);
}

export function watch(
  execution: ExecutionContext,
  purpose: 'condition' | 'rearm',
  { node, token, flowScope }: Request,
  wasTrue: boolean,
  data?: JsonObject,
): void {
  const holder = token ?? flowScope;
  execution.open(purpose, node, holder, data);
  holder.requests.at(-1)!.wasTrue = wasTrue;
}
