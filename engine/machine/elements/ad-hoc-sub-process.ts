// The chooser of an ad-hoc sub-process (model/read-ad-hoc.ts). Its token keeps the scope from completing, and holds
// the requests for what to do next and for the completion condition. lifecycle/ad-hoc-flow.ts tells it what is done.

import type { Resolved } from '../../api/entry.ts';
import { noData, type JsonObject } from '../../values/json.ts';
import type { ElementBehaviour, ExecutionContext } from '../execution-context.ts';
import { collectFlow } from '../lifecycle/ad-hoc-flow.ts';
import type { AdHocState, Request, ScopeInstance } from '../state.ts';
import { dataOf, innerVariables, write } from '../variables.ts';

/**
 * A judge or somebody outside chooses among the steps that no flow leads to, until its completion condition holds or
 * none is chosen. A token at a join inside it waits for a later choice, and is dropped at the end. A start event in
 * it is refused.
 */
export const chooser: ElementBehaviour = {
  begin(execution, token) {
    const { node, flowScope } = token;
    const { output, firstChoice } = node.adHoc!;
    if (output) token.variables = innerVariables(token.variables, 'local', { [output.name]: [] });
    token.local = { inputs: flowScope.owner!.local?.inputs };
    flowScope.adHoc = {
      chooser: token,
      stage: firstChoice ? 'listing' : 'choosing',
      dataBefore: output && dataOf(token.variables),
      timesChosen: new Map(),
      queued: new Set(),
      held: [],
      isTestDue: false,
      collecting: 0,
    };
    execution.open('activities', node, token);
  },
};

/** Starts the steps that were chosen. To choose none ends the sub-process, but an empty list from FEEL does not. */
export function resolveActivities(
  execution: ExecutionContext,
  { node, flowScope }: Request,
  move: Resolved,
): void {
  const adHoc = flowScope.adHoc!;
  const { completion, firstChoice, isSequential, output: collection } = node.adHoc!;
  const { variables } = adHoc.chooser;
  const output = move.output as JsonObject | undefined;
  write(variables, output);
  for (const id of move.choice!) {
    adHoc.timesChosen.set(id, (adHoc.timesChosen.get(id) ?? 0) + 1);
    const token = execution.addToken(node.process.nodes.get(id)!, flowScope);
    token.variables = collection ? innerVariables(variables, 'instance', output ?? noData) : variables;
    if (isSequential) adHoc.queued.add(token);
    else execution.agenda.push({ step: 'enter', token });
  }
  // As in Camunda, a sub-process that lists its steps and has no condition ends with them.
  const isLast = move.choice!.length === 0 ? adHoc.stage !== 'listing' : firstChoice && !completion;
  adHoc.stage = isLast ? 'finishing' : 'choosing';
  execution.changedAdHocs.add(flowScope);
}

export function resolveCompletion(
  execution: ExecutionContext,
  { node, flowScope }: Request,
  { choice }: Resolved,
): void {
  const adHoc = flowScope.adHoc!;
  execution.changedAdHocs.add(flowScope);
  if (choice![0] !== 'yes') return;
  if (node.adHoc!.cancelsRemaining) return execution.clearScope(flowScope);
  adHoc.stage = 'fulfilled';
  execution.withdraw(adHoc.chooser.requests);
  for (const token of adHoc.queued) execution.removeToken(token);
  adHoc.queued.clear();
}

export function resolveFlowOutput(
  execution: ExecutionContext,
  { token, flowScope }: Request,
  { output }: Resolved,
): void {
  flowScope.adHoc!.collecting--;
  collectFlow(execution, token!, (output as JsonObject).item);
}

/** Carries on in one ad-hoc sub-process where a token has moved. Call it when all tokens are at rest. */
export function continueAdHoc(execution: ExecutionContext): boolean {
  for (const flowScope of execution.changedAdHocs) {
    execution.changedAdHocs.delete(flowScope);
    carryOn(execution, flowScope, flowScope.adHoc!);
    return true;
  }
  return false;
}

/** Does the first of these that is due: test the condition, let waiting tokens go, end, or ask. */
function carryOn(execution: ExecutionContext, flowScope: ScopeInstance, adHoc: AdHocState): void {
  const { chooser: token, held, queued, stage } = adHoc;
  const { node, requests } = token;
  if (token.isGone || adHoc.collecting > 0 || requests.some(({ purpose }) => purpose === 'completion'))
    return;
  if (adHoc.isTestDue && stage !== 'fulfilled' && node.adHoc!.completion?.isFeel) {
    adHoc.isTestDue = false;
    return execution.open('completion', node, token);
  }
  if (held.length > 0) {
    for (const next of held.splice(0)) {
      if (stage === 'fulfilled' && node.adHoc!.testsEachActivity) execution.removeToken(next);
      else execution.agenda.push({ step: 'enter', token: next });
    }
    return;
  }
  if (requests.length > 0 || isAtWork(flowScope, adHoc)) return;
  const [next] = queued;
  if (next) {
    queued.delete(next);
    execution.agenda.push({ step: 'enter', token: next });
  } else if (stage === 'choosing') {
    execution.open('activities', node, token);
  } else {
    finish(execution, flowScope);
  }
}

/** Event sub-processes do not count. Nor does a token at a join, which waits for a step that has yet to be chosen. */
function isAtWork({ tokens, joins, scope }: ScopeInstance, { queued }: AdHocState): boolean {
  // The chooser's own token is one of them.
  let others = tokens.size - 1 - queued.size;
  for (const { held } of joins?.values() ?? []) for (const { length } of held.values()) others -= length;
  if (scope.eventSubProcesses.length > 0) for (const { node } of tokens) if (node.isEventSubProcess) others--;
  return others > 0;
}

/** Event sub-processes that are running finish, as in any scope. Tokens that are left at joins are dropped. */
function finish(execution: ExecutionContext, flowScope: ScopeInstance): void {
  for (const token of flowScope.tokens) if (!token.node.isEventSubProcess) execution.removeToken(token);
  execution.clearJoins(flowScope);
}
