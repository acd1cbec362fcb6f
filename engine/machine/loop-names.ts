import { merged, noData, type JsonObject } from '../values/json.ts';
import { purposeTraits } from './purposes.ts';
import type { Iteration, Request, ScopeInstance } from './state.ts';

/** The data, with the names that loops add for expressions, decisions and callees. */
export function visibleTo(request: Request, data: JsonObject = request.data): JsonObject {
  const { purpose, token, flowScope } = request;
  const { loopNames } = purposeTraits[purpose];
  if (loopNames === 'included' || !(flowScope.iteration || token?.iteration || loopNames)) return data;
  return merged(data, {
    ...namesAround(flowScope, data),
    ...(token?.iteration && namesOf(token.iteration)),
    ...(loopNames === 'counter' && { loopCounter: token!.loop!.finished }),
  });
}

export function namesOf({ index, item, itemName }: Iteration): JsonObject {
  return { index, loopCounter: index + 1, ...(item !== undefined && { item, [itemName ?? 'item']: item }) };
}

/** The names from every multi-instance sub-process around a scope, except those that its steps have overwritten. */
export function namesAround({ iteration, owner, variables }: ScopeInstance, data: JsonObject): JsonObject {
  if (iteration === undefined) return noData;
  const names = {
    ...namesAround(owner!.flowScope, data),
    ...(owner!.iteration && namesOf(owner!.iteration)),
  };
  const isRewritten = (name: string): boolean =>
    Object.hasOwn(variables.written!, name) && Object.hasOwn(data, name);
  return Object.fromEntries(Object.entries(names).filter(([name]) => !isRewritten(name)));
}
