import type { Process } from '../model/model.ts';
import { catchesMessage, writesRecord } from '../model/traits.ts';
import { isObject, merged, type Json, type JsonObject } from '../values/json.ts';
import type { Board } from './execution-context.ts';
import { raise } from './catching.ts';
import { compensate, noteUndoable } from './compensation.ts';
import { finishTurn } from './loops.ts';
import { startSubProcess } from './scopes.ts';
import type { Instance, Region, Token } from './state.ts';
import { arm } from './triggers.ts';

/** Does the activity's work once. */
export function perform(board: Board, token: Token): void {
  const { node } = token;
  if (node.type === 'subProcess') startSubProcess(board, token);
  else if (catchesMessage(node)) arm(board, node, token);
  else board.open(node.type === 'call' && board.plan.callee(node) ? 'call' : 'task', node, token);
}

/** The work that `perform` began is done. */
export function performed(
  board: Board,
  token: Token,
  output: JsonObject | undefined,
  result: Json | undefined = output,
): void {
  const { node, region, parent } = token;
  if (node.recipients.length > 0) post(board, token, isObject(output) ? output : undefined);
  if (parent?.node === node) return finishTurn(board, token, output, result);
  board.write(region.frame, output);
  board.chores.push({ step: 'depart', token });
}

export function callReturned(board: Board, token: Token, result: JsonObject): void {
  performed(board, token, { [token.node.id]: result }, result);
}

/** A message is sent once for each pool that it is drawn to. */
export function post(board: Board, { node, region }: Token, payload: JsonObject | undefined): void {
  const data = merged(region.frame.data, payload ?? {});
  for (const process of new Set(node.recipients.map((recipient) => recipient.process))) {
    const to = node.recipients.filter((recipient) => recipient.process === process);
    board.state.mail.push({ from: node, to, payload, data });
  }
}

/** A scope with no token left is complete. */
export function closeRegion(board: Board, region: Region): void {
  if (region.isGone || region.tokens.size > 0) return;
  board.removeRegion(region);
  const { owner, instance, frame } = region;
  if (owner === undefined) {
    board.state.roots.delete(region);
    return;
  }
  owner.body = undefined;
  if (owner === instance.caller) {
    const { end } = instance;
    return callReturned(board, owner, { ...(end !== undefined && { end }), output: returnedBy(instance) });
  }
  if (!owner.node.compensation && !owner.node.isEventSubProcess) noteUndoable(owner, region.undoable);
  performed(board, owner, undefined, frame.written);
}

/**
 * Without a record, a callee gives back its data, less the results of its callers' own calls. The callers
 * have those already, and with them the data would double at every call.
 */
function returnedBy(instance: Instance): Json {
  const { record, frame, process } = instance;
  if (record !== undefined) return record;
  const callers = new Set<Process>();
  for (let { caller } = instance; caller; { caller } = caller.region.instance)
    callers.add(caller.node.process);
  const isCallersResult = (key: string): boolean =>
    !process.nodes.has(key) && [...callers].some(({ nodes }) => nodes.get(key)?.type === 'call');
  return Object.fromEntries(Object.entries(frame.data).filter(([key]) => !isCallersResult(key)));
}

/** At a throw or end event, the record comes first, and then whatever is thrown. */
export function recordThenThrow(board: Board, token: Token): void {
  const { node, region } = token;
  if (!writesRecord(node)) return throwEvent(board, token);
  // Writing the record can take long, or fail; nothing else may go on meanwhile.
  if (node.event?.type === 'terminate') board.clearRegion(region, token);
  board.open('record', node, token);
}

export function throwEvent(board: Board, token: Token): void {
  const { event } = token.node;
  switch (event?.type) {
    case 'terminate':
      return board.clearRegion(token.region);
    case 'signal':
      board.signalling.push(token);
      return;
    case 'compensate':
      return compensate(board, token, event.activity, event.waits);
    case 'error':
    case 'escalation':
      raise(board, token, { type: event.type, code: event.code, message: event.name });
      break;
    default:
      break;
  }
  board.chores.push({ step: 'depart', token });
}
