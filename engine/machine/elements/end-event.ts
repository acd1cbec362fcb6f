import type { Resolved } from '../../api/entry.ts';
import { nextPartOf } from '../../model/event-parts.ts';
import { writesRecord } from '../../model/traits.ts';
import type { ElementBehaviour, ExecutionContext } from '../execution-context.ts';
import { sendingThen, throwEvent } from '../lifecycle/throwing.ts';
import type { Request } from '../state.ts';

/** It sends its message, writes the record if it ends the process itself, and then throws its event. */
export const endEvent: ElementBehaviour = sendingThen((execution, token) => {
  const { node } = token;
  if (!writesRecord(node) || nextPartOf(node)) return throwEvent(execution, token);
  if (node.event) execution.behaviours.events[node.event.type].beforeRecord?.(execution, token);
  // Only a handler is shown local variables. Without one, the record is the process's own data.
  const data = execution.plan.isBound(node, 'handler') ? undefined : token.flowScope.instance.variables.data;
  execution.open('record', node, token, data);
});

/** The last end counts, but one on a side path only for want of one on the main path. */
export function resolveRecord(
  execution: ExecutionContext,
  { node, flowScope, token }: Request,
  { output }: Resolved,
): void {
  const { instance } = flowScope;
  const isMainEnd = !execution.isSideEnd(token!);
  if (isMainEnd || !instance.hasMainEnd) {
    instance.end = node.id;
    instance.record = output;
    instance.hasMainEnd = isMainEnd;
  }
  throwEvent(execution, token!);
}
