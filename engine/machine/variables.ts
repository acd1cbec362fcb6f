// Variable scopes. A process instance has the outermost; most runs have no other. A scope inside it covers some
// names with values of its own, and sees the rest of the data as that changes.

import type { Node } from '../model/model.ts';
import { extended, merged, type JsonObject } from '../values/json.ts';
import type { InnerVariables, OuterVariables, Request, Token, VariableScope } from './state.ts';

export function outerVariables(data: JsonObject, written?: JsonObject): OuterVariables {
  return { parent: undefined, data, written, givers: undefined };
}

export function innerVariables(
  parent: VariableScope,
  kind: InnerVariables['kind'],
  values: JsonObject,
  event?: Node,
): InnerVariables {
  return { parent, kind, values, event, view: undefined, givers: undefined };
}

/** All that can be seen from a scope. It is the same object until something changes, which conditions rely on. */
export function dataOf(variables: VariableScope): JsonObject {
  if (variables.parent === undefined) return variables.data;
  const around = dataOf(variables.parent);
  if (variables.view?.around !== around) variables.view = { around, data: merged(around, variables.values) };
  return variables.view.data;
}

/** With the local variables of the element that the token is at. */
export function variablesOf({ local, variables }: Token): VariableScope {
  return local?.variables ?? variables;
}

export function variablesSeenBy({ token, flowScope }: Request): VariableScope {
  return token ? variablesOf(token) : flowScope.variables;
}

/** Where a payload or a judge's output goes: past the local variables of an event's activity. */
export function variablesAround({ token, flowScope }: Request): VariableScope {
  return (token ?? flowScope).variables;
}

/** The data that a request would see if it opened now. */
export function latestData(request: Request): JsonObject {
  return dataOf(variablesSeenBy(request));
}

/**
 * Each name travels outwards until a scope has it as a local variable. `step` has just finished a pass. An instance
 * takes no copy of the `totals`, or it would miss what the other instances add to them.
 */
export function write(
  variables: VariableScope,
  output: JsonObject | undefined,
  step?: Node,
  totals: readonly string[] = [],
): void {
  if (variables.parent === undefined) {
    noteGiver(variables, output, step);
    if (output === undefined) return;
    variables.data = extended(variables.data, output);
    if (variables.written) variables.written = extended(variables.written, output);
    return;
  }
  const { kind, values, parent } = variables;
  const isOwn = (name: string): boolean =>
    Object.hasOwn(values, name) || (kind === 'instance' && !totals.includes(name));
  const owned = output && pick(output, isOwn);
  noteGiver(variables, owned, step);
  if (owned) {
    variables.values = extended(values, owned);
    variables.view = undefined;
  }
  write(parent, kind === 'local' ? output && pick(output, (name) => !isOwn(name)) : output, step, totals);
}

/** Nothing if no name is wanted. */
export function pick(data: JsonObject, isWanted: (name: string) => boolean): JsonObject | undefined {
  const entries = Object.entries(data).filter(([name]) => isWanted(name));
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}

/** Whether a scope from `variables` outwards, short of `until`, has a value of its own under this name. */
export function covers(variables: VariableScope, until: VariableScope, name: string): boolean {
  if (variables === until) return false;
  if (variables.parent === undefined) return Object.hasOwn(variables.written ?? {}, name);
  return Object.hasOwn(variables.values, name) || covers(variables.parent, until, name);
}

function noteGiver(variables: VariableScope, output: JsonObject | undefined, step: Node | undefined): void {
  if (variables.givers === undefined && !step?.process.renewsFacts) return;
  const givers = (variables.givers ??= new Map());
  for (const [name, giver] of givers) if (giver === step) givers.set(name, 'outdated');
  for (const name of Object.keys(output ?? {})) {
    if (step) givers.set(name, step);
    else givers.delete(name);
  }
}

/** The names whose value a step gave on an earlier pass, and not on its latest. */
export function outdatedIn(variables: VariableScope): string[] {
  const here = [...(variables.givers ?? [])].flatMap(([name, giver]) => (giver === 'outdated' ? [name] : []));
  if (variables.parent === undefined) return here;
  return [...here, ...outdatedIn(variables.parent).filter((name) => !Object.hasOwn(variables.values, name))];
}

/** For one instance of a multi-instance sub-process that does not share its data. */
export function copyOf(variables: VariableScope): OuterVariables {
  const copy = outerVariables(dataOf(variables), {});
  for (const name of outdatedIn(variables)) (copy.givers ??= new Map()).set(name, 'outdated');
  return copy;
}
