import { merged, noData, type JsonObject } from '../values/json.ts';
import { purposeTraits } from './purposes.ts';
import type { Iteration, Request, ScopeInstance, Token, VariableScope } from './state.ts';
import { covers, dataOf, pick, variablesOf } from './variables.ts';

/** The data, with the names that loops add for expressions, decisions and callees. */
export function visibleTo(request: Request, data: JsonObject = request.data): JsonObject {
  const { purpose, token, flowScope } = request;
  const { loopNames } = purposeTraits[purpose];
  if (loopNames === 'included' || !(flowScope.iteration || token?.iteration || loopNames)) return data;
  return merged(data, {
    ...(token ? namesAt(token, variablesOf(token), data) : namesAround(flowScope, data)),
    ...(loopNames === 'counter' && { loopCounter: token!.loop!.finished }),
  });
}

export function withLoopNames(token: Token, data: JsonObject): JsonObject {
  return merged(data, namesAt(token, variablesOf(token), data));
}

export function namesOf({ index, item, itemName, takenNames }: Iteration): JsonObject {
  return {
    ...(!takenNames?.includes('index') && { index }),
    loopCounter: index + 1,
    ...(item !== undefined && !takenNames?.includes('item') && { item }),
    ...(item !== undefined && { [itemName ?? 'item']: item }),
  };
}

/** Camunda has no `item` or `index` of its own, so its diagrams may use them: for data, or for an outer loop's item. */
export function takenNamesAt(token: Token): string[] {
  const outer = iterationAround(token);
  return ['item', 'index'].filter((name) =>
    outer
      ? outer.itemName === name || outer.takenNames?.includes(name)
      : Object.hasOwn(dataOf(token.variables), name),
  );
}

function iterationAround({ flowScope }: Token): Iteration | undefined {
  const { caller } = flowScope.instance;
  return flowScope.iteration ?? (caller && (caller.iteration ?? iterationAround(caller)));
}

/** The names from every multi-instance sub-process around a scope, except those that its steps have overwritten. */
export function namesAround({ iteration, owner, variables }: ScopeInstance, data: JsonObject): JsonObject {
  return iteration === undefined ? noData : namesAt(owner!, variables, data);
}

/** The names from a token's own loop and those around it, except those that `variables` cover. */
function namesAt(
  { flowScope, iteration, parent }: Token,
  variables: VariableScope,
  data: JsonObject,
): JsonObject {
  const names = { ...namesAround(flowScope, data), ...(iteration && namesOf(iteration)) };
  const outside = (iteration ? parent! : flowScope).variables;
  if (variables === outside) return names;
  return pick(names, (name) => !(covers(variables, outside, name) && Object.hasOwn(data, name))) ?? noData;
}
