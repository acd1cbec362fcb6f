import { merged, noData, type JsonObject } from '../values/json.ts';
import type { Iteration, Request, ScopeInstance } from './state.ts';

/** The data, with the names that loops add for expressions, decisions and callees. */
export function visibleTo(request: Request, data: JsonObject = request.data): JsonObject {
  const { purpose, token, flowScope } = request;
  if (purpose === 'enough' || !(flowScope.iteration || token?.iteration || purpose === 'repeat')) return data;
  return merged(data, {
    ...namesAround(flowScope, data),
    ...(token?.iteration && namesOf(token.iteration)),
    ...(purpose === 'repeat' && { loopCounter: token!.loop!.finished }),
  });
}

export function namesOf({ index, item, itemName }: Iteration): JsonObject {
  return { index, loopCounter: index + 1, ...(item !== undefined && { item, [itemName ?? 'item']: item }) };
}

/** Those of every multi-instance sub-process around a region, but for any that its steps have written anew. */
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
