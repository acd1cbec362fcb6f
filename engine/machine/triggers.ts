import type { Node } from '../model/model.ts';
import type { JsonObject } from '../values/json.ts';
import type { ExecutionContext } from './execution-context.ts';
import { mapsPayload } from './mappings.ts';
import { holderOf, type Holder, type Request } from './state.ts';
import { variablesAround, write } from './variables.ts';

/** Opens the request with which a node waits for its event. False if it has no event that waits like that. */
export function arm(execution: ExecutionContext, node: Node, holder: Holder): boolean {
  const { event } = node;
  const behaviour = event && execution.behaviours.events[event.type];
  if (!behaviour?.arm) return false;
  behaviour.arm(execution, node, holder, event!);
  return true;
}

/** What a request (already closed) waited for has come: its task is done, or its event has happened. */
export function complete(
  execution: ExecutionContext,
  request: Request,
  output: JsonObject | undefined,
): void {
  if (request.node.partOf) execution.behaviours.events.multiple.completePart!(execution, request, output);
  else completeElement(execution, request, output);
}

/** All that the element waited for has come. */
export function completeElement(
  execution: ExecutionContext,
  request: Request,
  output: JsonObject | undefined,
): void {
  const { node, token } = request;
  // A request at an event-based gateway names the event behind it, but is the gateway's to handle.
  const waiting = token && node.type !== 'boundary' ? token.node : node;
  execution.behaviourOf(waiting).complete!(execution, request, output);
}

/** Completes a request with a message or signal that was thrown within the run. */
export function catchFrom(
  execution: ExecutionContext,
  from: Node,
  request: Request,
  payload: JsonObject | undefined,
): void {
  execution.close(request);
  execution.consequences.push({ type: 'caught', request: request.id, from: from.id });
  complete(execution, request, payload);
}

/** `complete` for a boundary event or the start of an event sub-process. Unless it interrupts, it waits again. */
export function rearmAndFire(
  execution: ExecutionContext,
  request: Request,
  payload: JsonObject | undefined,
): void {
  const { node, flowScope, token } = request;
  const written = mapsPayload(node) ? undefined : payload;
  if (node.interrupting) write(variablesAround(request), written);
  else rearm(execution, request, written);
  execution.behaviourOf(node).fire!(execution, node, { flowScope, host: token, payload });
}

/** Writes the payload of an event that has not interrupted, and waits for it again. */
export function rearm(execution: ExecutionContext, request: Request, payload: JsonObject | undefined): void {
  const event = execution.behaviours.events[request.node.event!.type];
  if (event.rearm) event.rearm(execution, request, payload);
  else writeAndArm(execution, request, payload);
}

export function writeAndArm(
  execution: ExecutionContext,
  request: Request,
  payload: JsonObject | undefined,
): void {
  write(variablesAround(request), payload);
  arm(execution, request.node, holderOf(request));
}
