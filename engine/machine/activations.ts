// An event's payload joins the data, where the next one overwrites it. So the tokens that stem from one firing of a
// boundary event or an event sub-process also keep that payload in a variable scope of their own.

import type { Rules } from '../api/rules.ts';
import { beginningsOf, targetsOf } from '../model/graph.ts';
import type { Node, Scope } from '../model/model.ts';
import { memoized } from '../values/collections.ts';
import { flood } from '../values/flood.ts';
import type { JsonObject } from '../values/json.ts';
import type { Join, VariableScope } from './state.ts';
import { innerVariables } from './variables.ts';

/** The variables of the path that `event` begins. */
export function keepingPayload(
  rules: Rules,
  variables: VariableScope,
  event: Node,
  payload: JsonObject | undefined,
): VariableScope {
  if (payload === undefined || !rules.keepsOwnData) return variables;
  return innerVariables(variables, 'kept', payload, event);
}

/** A path that loops back to its own boundary event starts afresh there, or its scopes would pile up. */
export function beforeFiring(variables: VariableScope, boundary: Node): VariableScope {
  for (let scope = variables; scope.parent; scope = scope.parent) {
    if (scope.event === boundary) return scope.parent;
  }
  return variables;
}

/** The variables of a token that comes to `node`. Back on the main flow, an interrupting event's payload is dropped. */
export function carriedTo(node: Node, variables: VariableScope): VariableScope {
  const event = variables.parent && variables.event;
  const hasReturned =
    event?.interrupting &&
    event.scope === node.scope &&
    event.type === 'boundary' &&
    mainFlowOf(node.scope).has(node);
  return hasReturned ? carriedTo(node, variables.parent!) : variables;
}

/** The nodes that a token can reach without a boundary event. */
const mainFlowOf = memoized((scope: Scope) => new Set(flood(beginningsOf(scope), targetsOf)));

/**
 * Tokens of different activations may meet at a join. Going by the same flow each time lets every activation's
 * payload through once. A token that has none makes the joined one part of the main flow.
 */
export function joinedVariables({ node, flowScope, held }: Join): VariableScope {
  for (const [token] of held.values())
    if (token!.variables === flowScope.variables) return flowScope.variables;
  const first = node.incoming.find((flow) => held.has(flow));
  return held.get(first)![0]!.variables;
}
