import type { Updated } from '../api/entry.ts';
import { merged, type JsonObject } from '../values/json.ts';
import type { Instance, Request, State, VariableScope } from './state.ts';
import { latestData, pick, variablesSeenBy, write } from './variables.ts';
import { scopesOf, tokensOf } from './walk.ts';

/** An open request keeps the data that it opened with, so it is given whatever of the update it can see. */
export function update(state: State, move: Updated, target: Request | undefined): void {
  const instance = target?.flowScope.instance ?? state.main!;
  const requests = [...state.requests.values()].filter(({ flowScope }) => flowScope.instance === instance);
  const before = requests.map(latestData);
  if (target) write(variablesSeenBy(target), move.data);
  else for (const variables of variablesIn(state, instance)) mend(variables, move);

  const names = [...Object.keys(move.data), ...(move.removed ?? [])];
  requests.forEach((request, index) => {
    const [earlier, latest] = [before[index]!, latestData(request)];
    const seen = names.filter((name) => latest[name] === move.data[name] || latest[name] !== earlier[name]);
    const kept = pick(request.data, (name) => !seen.includes(name)) ?? {};
    request.data = merged(kept, pick(latest, (name) => seen.includes(name)) ?? {});
  });
}

/** The instance's own variables, and those of its scopes and paths. */
function variablesIn(state: State, instance: Instance): Set<VariableScope> {
  const found = new Set<VariableScope>([instance.variables]);
  for (const flowScope of scopesOf(state)) {
    if (flowScope.instance !== instance) continue;
    for (const { variables } of [flowScope, ...tokensOf(flowScope)]) {
      for (let each: VariableScope | undefined = variables; each; each = each.parent) found.add(each);
    }
  }
  return found;
}

/** Inner scopes see the change by themselves. A copy of the data takes it, except where it has written its own. */
function mend(variables: VariableScope, { data, removed = [] }: Updated): void {
  if (variables.parent !== undefined) return;
  const isShared = (name: string): boolean => !Object.hasOwn(variables.written ?? {}, name);
  const changes: JsonObject = pick(data, isShared) ?? {};
  const kept = pick(variables.data, (name) => !(removed.includes(name) && isShared(name))) ?? {};
  variables.data = merged(kept, changes);
  for (const name of Object.keys(changes)) variables.givers?.delete(name);
}
