// What differs for a token that leaves a node inside an ad-hoc sub-process. A chosen step and those that its flows
// lead to are called its flow here, as in Camunda's manual.

import { isActivity } from '../../model/traits.ts';
import { deepFreeze, isList, merged, own, type Json } from '../../values/json.ts';
import { plainData } from '../../values/layered-data.ts';
import type { ExecutionContext } from '../execution-context.ts';
import type { InnerVariables, ScopeInstance, Token } from '../state.ts';
import { dataOf, outerVariables, write } from '../variables.ts';

/** `successors` have been added, and have yet to enter their nodes. They wait if the condition is to be tested. */
export function leaveInAdHoc(execution: ExecutionContext, token: Token, successors: readonly Token[]): void {
  const adHoc = token.flowScope.adHoc!;
  const { node } = adHoc.chooser;
  const { completion, testsEachActivity, output } = node.adHoc!;
  const endsPath = successors.length === 0;
  const isTested = completion?.isFeel === true && (endsPath || (testsEachActivity && isActivity(token.node)));
  adHoc.isTestDue ||= isTested;
  for (const next of successors) {
    if (isTested && !adHoc.chooser.isGone) adHoc.held.push(next);
    else execution.agenda.push({ step: 'enter', token: next });
  }

  const variables = output && endsPath ? flowVariablesOf(token) : undefined;
  if (variables === undefined || !isLastOfFlow(token, variables)) return execution.removeToken(token);
  if (output!.element === undefined) return collectFlow(execution, token, plainData(variables.values));
  // What other flows wrote is left out, or a flow that gave no result would be credited with theirs.
  token.local = { variables: outerVariables(merged(adHoc.dataBefore!, variables.values)) };
  adHoc.collecting++;
  execution.open('collect', node, token);
}

/** With an output collection, each flow keeps what it has written in a variable scope under the chooser's. */
function flowVariablesOf({ variables, flowScope }: Token): InnerVariables | undefined {
  const around = flowScope.adHoc!.chooser.variables;
  for (let scope = variables; scope.parent; scope = scope.parent) if (scope.parent === around) return scope;
  return undefined;
}

function isLastOfFlow(token: Token, variables: InnerVariables): boolean {
  for (const other of token.flowScope.tokens)
    if (other !== token && flowVariablesOf(other) === variables) return false;
  return true;
}

/** Ends a flow, and adds its item to the output collection. */
export function collectFlow(execution: ExecutionContext, token: Token, item: Json | undefined): void {
  const { node, variables } = token.flowScope.adHoc!.chooser;
  const { name } = node.adHoc!.output!;
  const before = own(dataOf(variables), name);
  // Frozen now, it need not be gone through for each handler that is given the data.
  const items = Object.freeze([...(isList(before) ? deepFreeze(before) : []), deepFreeze(item ?? null)]);
  write(variables, { [name]: items });
  execution.removeToken(token);
}

/** The output collection is a local variable, until the sub-process completes. */
export function publishCollection({ adHoc, variables }: ScopeInstance): void {
  const name = adHoc?.chooser.node.adHoc!.output?.name;
  if (name !== undefined) write(variables, { [name]: own(dataOf(adHoc!.chooser.variables), name) });
}
