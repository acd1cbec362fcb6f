import type { Flow, Node } from '../model/model.ts';
import { choosesFlows, isJoin, sendsMessage, writesRecord } from '../model/traits.ts';
import { perform, post, recordThenThrow } from './activities.ts';
import type { Board } from './execution-context.ts';
import { noteUndoable, undoNext } from './compensation.ts';
import { arriveAtJoin } from './joins.ts';
import { startLoop } from './loops.ts';
import type { Token } from './state.ts';
import { arm } from './triggers.ts';

/** A token has reached its node. */
export function enter(board: Board, token: Token): void {
  board.observer?.(token.node.process, token.node);
  if (isJoin(token.node)) arriveAtJoin(board, token);
  else activate(board, token);
}

/** The files that have to exist before a token does anything at this node. */
export function checksAt({ node, via, parent }: Token): Node['preconditions'] {
  const { process } = node;
  const isFirst = via === undefined && parent === undefined && node.scope === process.scope && !isJoin(node);
  const all =
    isFirst && process.preconditions.length > 0
      ? [...process.preconditions, ...node.preconditions]
      : node.preconditions;
  return all.length === 0 ? all : all.filter(({ kind }) => kind === 'checkable');
}

export function activate(board: Board, token: Token): void {
  if (checksAt(token).length > 0) board.open('check', token.node, token);
  else begin(board, token);
}

export function begin(board: Board, token: Token): void {
  const { node } = token;
  switch (node.type) {
    case 'task':
    case 'call':
    case 'subProcess':
      if (node.loop) startLoop(board, token, node.loop);
      else perform(board, token);
      for (const boundary of node.boundaries) arm(board, boundary, token);
      return;
    case 'race':
      for (const { target } of node.outgoing) arm(board, target, token);
      return;
    case 'throw':
    case 'end':
      if (needsSender(board, node)) return board.open('task', node, token);
      if (node.recipients.length > 0) post(board, token, undefined);
      return recordThenThrow(board, token);
    default:
      if (node.type === 'catch' && node.event && node.event.type !== 'link') arm(board, node, token);
      else depart(board, token);
  }
}

/** A message to somebody outside the diagram is work like any other. An end's own handler can send it. */
function needsSender(board: Board, node: Node): boolean {
  if (!sendsMessage(node)) return false;
  return board.plan.isBound(node, 'handler') ? !writesRecord(node) : node.recipients.length === 0;
}

/** The token is done at its node. */
export function depart(board: Board, token: Token): void {
  const { node, parent } = token;
  if (parent) {
    board.removeToken(token);
    return undoNext(board, parent);
  }
  board.withdraw(token.requests);
  if (node.compensation) noteUndoable(token);
  if (choosesFlows(node)) board.open('choice', node, token);
  else leave(board, token, undefined);
}

/** Along these flows, or else all of them. */
export function leave(board: Board, token: Token, flows: readonly Flow[] | undefined): void {
  const { node, region } = token;
  if (node.outgoing.length > 0) {
    const { arrivals, taken } = board.plan.stepper(node.process).move(node, flows);
    for (const flow of arrivals)
      board.chores.push({ step: 'enter', token: board.addToken(flow.target, region, flow) });
    if (board.observer) {
      for (const flow of taken)
        for (const passed of [flow, flow.target]) board.observer(node.process, passed);
    }
  }
  board.removeToken(token);
}
