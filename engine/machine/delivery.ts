import { pathOfPool } from '../journal/request-id.ts';
import type { Node } from '../model/model.ts';
import { entriesOf, usualStart } from '../model/traits.ts';
import type { JsonObject } from '../values/json.ts';
import { foldName } from '../values/wording.ts';
import { performed } from './activities.ts';
import { fireEvent } from './catching.ts';
import type { ExecutionContext } from './execution-context.ts';
import { startInstance } from './scopes.ts';
import type { BufferedMessage, Request } from './state.ts';

/** A message has come for a request (already closed), or its event has happened. */
export function receive(
  execution: ExecutionContext,
  request: Request,
  payload: JsonObject | undefined,
): void {
  const { token, node } = request;
  if (node.type === 'task' && token!.node === node) performed(execution, token!, payload);
  else fireEvent(execution, request, payload);
}

/** Sends the next signal that is ready to everything in the run that waits for it. */
export function broadcastSignal(execution: ExecutionContext): boolean {
  const token = execution.signalling.shift();
  if (token === undefined) return false;
  if (token.isGone) return true;
  const signal = signalOf(token.node);
  const hearers = [...execution.state.listening].filter(({ node }) => signalOf(node) === signal);
  for (const request of hearers) if (request.isOpen) catchFrom(execution, token.node, request, undefined);
  execution.agenda.push({ step: 'depart', token });
  return true;
}

/** Between files, only the name can tell. An event that refers to no signal goes by its label, as for `send`. */
function signalOf({ event, name }: Node): string | undefined {
  return event?.type === 'signal' ? foldName(event.name ?? event.id ?? name) : undefined;
}

/** Delivers the oldest message that has somewhere to go. The others wait until they do. */
export function deliverMessage(execution: ExecutionContext): boolean {
  const { bufferedMessages, listening } = execution.state;
  for (; execution.messagesTried < bufferedMessages.length; execution.messagesTried++) {
    const index = execution.messagesTried;
    const message = bufferedMessages[index]!;
    const request = oldestFor(message, listening);
    const start = message.to.find((node) => node.process.scope.starts.includes(node));
    if (request) catchFrom(execution, message.from, request, message.payload);
    else if (start) startPool(execution, message, start);
    else if (isDormant(execution, message)) {
      startPool(execution, message, undefined);
      return true;
    } else continue;
    bufferedMessages.splice(index, 1);
    return true;
  }
  return false;
}

function oldestFor({ to }: BufferedMessage, listening: ReadonlySet<Request>): Request | undefined {
  for (const request of listening) if (request.attempts === 0 && to.includes(request.node)) return request;
  return undefined;
}

/** Whether the message is the first for a pool that nothing else would start. */
function isDormant({ state, plan }: ExecutionContext, { to }: BufferedMessage): boolean {
  const { process } = to[0]!;
  const { scope } = process;
  const canStart =
    scope.starts.length === 0 ? entriesOf(scope).length > 0 : usualStart(scope) && !usualStart(scope)!.event;
  return canStart === true && !state.pools.has(process) && !plan.isCalled(process);
}

function startPool(
  execution: ExecutionContext,
  { to, data }: BufferedMessage,
  start: Node | undefined,
): void {
  const { process } = to[0]!;
  startInstance(execution, process, data, {
    path: pathOfPool(process.id, (execution.state.pools.get(process) ?? 0) + 1),
    start,
  });
}

function catchFrom(
  execution: ExecutionContext,
  from: Node,
  request: Request,
  payload: JsonObject | undefined,
): void {
  execution.close(request);
  execution.consequences.push({ type: 'caught', request: request.id, from: from.id });
  receive(execution, request, payload);
}
