import { pathOfPool } from '../journal/request-id.ts';
import type { Node } from '../model/model.ts';
import { entriesOf, usualStart } from '../model/traits.ts';
import type { JsonObject } from '../values/json.ts';
import { foldName } from '../values/wording.ts';
import { performed } from './activities.ts';
import type { Board } from './execution-context.ts';
import { fireEvent } from './catching.ts';
import { startInstance } from './scopes.ts';
import type { Letter, Request } from './state.ts';

/** A message has come for a request (already closed), or its event has happened. */
export function receive(board: Board, request: Request, payload: JsonObject | undefined): void {
  const { token, node } = request;
  if (node.type === 'task' && token!.node === node) performed(board, token!, payload);
  else fireEvent(board, request, payload);
}

/** Sends the next signal that is ready to everything in the run that waits for it. */
export function broadcastSignal(board: Board): boolean {
  const token = board.signalling.shift();
  if (token === undefined) return false;
  if (token.isGone) return true;
  const signal = signalOf(token.node);
  const hearers = [...board.state.listening].filter(({ node }) => signalOf(node) === signal);
  for (const request of hearers) if (request.isOpen) catchFrom(board, token.node, request, undefined);
  board.chores.push({ step: 'depart', token });
  return true;
}

/** Between files, only the name can tell. An event that refers to no signal goes by its label, as for `send`. */
function signalOf({ event, name }: Node): string | undefined {
  return event?.type === 'signal' ? foldName(event.name ?? event.id ?? name) : undefined;
}

/** Delivers the oldest message that has somewhere to go. The others wait until they do. */
export function deliverLetter(board: Board): boolean {
  const { mail, listening } = board.state;
  for (; board.lettersTried < mail.length; board.lettersTried++) {
    const index = board.lettersTried;
    const letter = mail[index]!;
    const request = oldestFor(letter, listening);
    const start = letter.to.find((node) => node.process.scope.starts.includes(node));
    if (request) catchFrom(board, letter.from, request, letter.payload);
    else if (start) startPool(board, letter, start);
    else if (isDormant(board, letter)) {
      startPool(board, letter, undefined);
      return true;
    } else continue;
    mail.splice(index, 1);
    return true;
  }
  return false;
}

function oldestFor({ to }: Letter, listening: ReadonlySet<Request>): Request | undefined {
  for (const request of listening) if (request.attempts === 0 && to.includes(request.node)) return request;
  return undefined;
}

/** Whether the message is the first for a pool that nothing else would start. */
function isDormant({ state, plan }: Board, { to }: Letter): boolean {
  const { process } = to[0]!;
  const { scope } = process;
  const canStart =
    scope.starts.length === 0 ? entriesOf(scope).length > 0 : usualStart(scope) && !usualStart(scope)!.event;
  return canStart === true && !state.pools.has(process) && !plan.isCalled(process);
}

function startPool(board: Board, { to, data }: Letter, start: Node | undefined): void {
  const { process } = to[0]!;
  startInstance(board, process, data, {
    path: pathOfPool(process.id, (board.state.pools.get(process) ?? 0) + 1),
    start,
  });
}

function catchFrom(board: Board, from: Node, request: Request, payload: JsonObject | undefined): void {
  board.close(request);
  board.consequences.push({ type: 'caught', request: request.id, from: from.id });
  receive(board, request, payload);
}
