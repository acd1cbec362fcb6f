import type { Flow, Node } from '../model/model.ts';
import { choosesFlows, isJoin, sendsMessage, writesRecord } from '../model/traits.ts';
import { perform, post, recordThenThrow } from './activities.ts';
import { compensateNext, subscribeToCompensation } from './compensation.ts';
import type { ExecutionContext } from './execution-context.ts';
import { arriveAtJoin } from './joins.ts';
import { startLoop } from './loops.ts';
import type { Token } from './state.ts';
import { arm } from './triggers.ts';

/** A token has reached its node. */
export function enter(execution: ExecutionContext, token: Token): void {
  execution.observer?.(token.node.process, token.node);
  if (isJoin(token.node)) arriveAtJoin(execution, token);
  else activate(execution, token);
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

export function activate(execution: ExecutionContext, token: Token): void {
  if (checksAt(token).length > 0) execution.open('check', token.node, token);
  else begin(execution, token);
}

export function begin(execution: ExecutionContext, token: Token): void {
  const { node } = token;
  switch (node.type) {
    case 'task':
    case 'call':
    case 'subProcess':
      if (node.loop) startLoop(execution, token, node.loop);
      else perform(execution, token);
      for (const boundary of node.boundaries) arm(execution, boundary, token);
      return;
    case 'eventBasedGateway':
      for (const { target } of node.outgoing) arm(execution, target, token);
      return;
    case 'throw':
    case 'end':
      if (needsSender(execution, node)) return execution.open('task', node, token);
      if (node.recipients.length > 0) post(execution, token, undefined);
      return recordThenThrow(execution, token);
    default:
      if (node.type === 'catch' && node.event && node.event.type !== 'link') arm(execution, node, token);
      else depart(execution, token);
  }
}

/** A message to somebody outside the diagram is work like any other. An end's own handler can send it. */
function needsSender(execution: ExecutionContext, node: Node): boolean {
  if (!sendsMessage(node)) return false;
  return execution.plan.isBound(node, 'handler') ? !writesRecord(node) : node.recipients.length === 0;
}

/** The token is done at its node. */
export function depart(execution: ExecutionContext, token: Token): void {
  const { node, parent } = token;
  if (parent) {
    execution.removeToken(token);
    return compensateNext(execution, parent);
  }
  execution.withdraw(token.requests);
  if (node.compensation) subscribeToCompensation(token);
  if (choosesFlows(node)) execution.open('choice', node, token);
  else leave(execution, token, undefined);
}

/** Along these flows, or else all of them. */
export function leave(execution: ExecutionContext, token: Token, flows: readonly Flow[] | undefined): void {
  const { node, flowScope } = token;
  if (node.outgoing.length > 0) {
    const { arrivals, taken } = execution.plan.stepper(node.process).move(node, flows);
    for (const flow of arrivals)
      execution.agenda.push({ step: 'enter', token: execution.addToken(flow.target, flowScope, flow) });
    if (execution.observer) {
      for (const flow of taken)
        for (const passed of [flow, flow.target]) execution.observer(node.process, passed);
    }
  }
  execution.removeToken(token);
}
