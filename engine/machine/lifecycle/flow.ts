import type { Resolved } from '../../api/entry.ts';
import { flowsInQuestion } from '../../model/branches.ts';
import { drawnNode, nextPartOf } from '../../model/event-parts.ts';
import type { Flow, Node } from '../../model/model.ts';
import { choosesFlows, isJoin } from '../../model/traits.ts';
import { noData, type JsonObject } from '../../values/json.ts';
import { disarm } from '../disarm.ts';
import { compensateNext, subscribeToCompensation } from '../events/compensation.ts';
import type { ExecutionContext } from '../execution-context.ts';
import { awaitsInputs, awaitsOutputs, setInputs, writeOutput } from '../mappings.ts';
import type { Request, Token } from '../state.ts';
import { dataOf, outdatedIn, pick } from '../variables.ts';
import { perform } from './activity.ts';
import { leaveInAdHoc } from './ad-hoc-flow.ts';

// The steps of a token at any node, in order: enter, activate, begin, depart, leave.

/** A token has reached its node. */
export function enter(execution: ExecutionContext, token: Token): void {
  const { node } = token;
  execution.observer?.(token.flowScope.instance, node, 'reached');
  if (isJoin(node)) execution.behaviourOf(node).join!(execution, token);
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

/** The token is past the join, if its node is one. */
export function activate(execution: ExecutionContext, token: Token): void {
  if (checksAt(token).length > 0) execution.open('check', token.node, token);
  else recallAndBegin(execution, token);
}

/** The node's preconditions hold. */
export function recallAndBegin(execution: ExecutionContext, token: Token): void {
  if (execution.plan.recallsAt(token)) execution.open('recall', token.node, token);
  else begin(execution, token);
}

export function begin(execution: ExecutionContext, token: Token): void {
  if (token.node.loop || !awaitsInputs(execution, token))
    execution.behaviourOf(token.node).begin(execution, token);
}

export function resolveInput(
  execution: ExecutionContext,
  { node, token }: Request,
  { output }: Resolved,
): void {
  setInputs(token!, output as JsonObject);
  if (node.loop) perform(execution, token!);
  else execution.behaviourOf(node).begin(execution, token!);
}

/** The event at the token has happened, or has been sent, and gave this. */
export function receive(execution: ExecutionContext, token: Token, payload: JsonObject | undefined): void {
  if (!awaitsOutputs(execution, token, payload))
    execution.behaviourOf(token.node).proceed!(execution, token, payload);
}

export function writeAndDepart(
  execution: ExecutionContext,
  token: Token,
  output: JsonObject | undefined,
): void {
  writeOutput(token, output);
  execution.agenda.push({ step: 'depart', token });
}

/** The token is done at its node. */
export function depart(execution: ExecutionContext, token: Token): void {
  const { node, parent } = token;
  // Only a compensation handler departs with a parent: a turn of a loop ends in its `completeTurn`.
  if (parent) {
    execution.observer?.(token.flowScope.instance, node, 'passed');
    execution.removeToken(token);
    return compensateNext(execution, parent);
  }
  const nextPart = nextPartOf(node);
  if (nextPart) return beginPart(execution, token, nextPart);
  if (!disarm(execution, token)) return;
  if (node.compensation) subscribeToCompensation(execution, token);
  token.local = undefined;
  if (choosesFlows(node)) execution.open('choice', node, token, factsFor(execution, token));
  else leave(execution, token, undefined);
}

/** An event with several definitions throws them one after another, each with a token that has the event's inputs. */
export function beginPart(execution: ExecutionContext, token: Token, part: Node): void {
  const next = execution.addSuccessor(token, part);
  next.local = token.local;
  execution.removeToken(token);
  execution.behaviourOf(part).begin(execution, next);
}

/** A gateway's decision table is not shown what a step has stopped giving, so it asks for that. */
function factsFor({ plan }: ExecutionContext, { node, variables }: Token): JsonObject | undefined {
  if (!node.decision || node.type === 'task' || plan.isBound(node, 'judge')) return undefined;
  const outdated = new Set(outdatedIn(variables));
  return outdated.size === 0 ? undefined : (pick(dataOf(variables), (name) => !outdated.has(name)) ?? noData);
}

/** The flows have been chosen. Those that were not in question are taken too. */
export function resolveChoice(
  execution: ExecutionContext,
  { node, token }: Request,
  { choice }: Resolved,
): void {
  const inQuestion = flowsInQuestion(node);
  leave(
    execution,
    token!,
    node.outgoing.filter((flow) => choice!.includes(flow.id) || !inQuestion.includes(flow)),
  );
}

/** Along these flows, or else all of them. */
function leave(execution: ExecutionContext, token: Token, flows: readonly Flow[] | undefined): void {
  const { node } = token;
  const { instance } = token.flowScope;
  execution.observer?.(instance, node, 'passed');
  const successors: Token[] = [];
  if (node.outgoing.length > 0) {
    const { arrivals, taken } = execution.plan.stepper(node.process).move(drawnNode(node), flows);
    for (let sent = 0; sent < node.completionQuantity; sent++)
      for (const flow of arrivals) successors.push(execution.addSuccessor(token, flow.target, flow));
    if (execution.observer) {
      const resting = new Set(arrivals);
      for (const flow of taken) {
        execution.observer(instance, flow, 'passed');
        execution.observer(instance, flow.target, resting.has(flow) ? 'reached' : 'passed');
      }
    }
  }
  if (token.flowScope.adHoc) return leaveInAdHoc(execution, token, successors);
  for (const next of successors) execution.agenda.push({ step: 'enter', token: next });
  execution.removeToken(token);
}

/** A token that was put straight at an event which has fired goes on from there. */
export function departFromEvent(
  execution: ExecutionContext,
  token: Token,
  payload: JsonObject | undefined,
): void {
  execution.observer?.(token.flowScope.instance, token.node, 'reached');
  receive(execution, token, payload);
}
