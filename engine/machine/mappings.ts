// Mappings are evaluated outside the machine: an `input` request opens before an element's work, and an `output`
// request after it. Meanwhile the token holds the result, so a mapping that fails loses nothing.

import { hasEvent } from '../model/event-parts.ts';
import { hasInputs, hasOutputs, mentions, replacesResult } from '../model/mappings.ts';
import type { Mapping, Node } from '../model/model.ts';
import { isObject, merged, noData, own, type Json, type JsonObject } from '../values/json.ts';
import { disarm } from './disarm.ts';
import type { ExecutionContext } from './execution-context.ts';
import type { LocalData, Token } from './state.ts';
import { covers, dataOf, innerVariables, pick, variablesOf, write } from './variables.ts';

export function localDataOf(token: Token): LocalData {
  return (token.local ??= {});
}

/** Opens the request for the element's input mappings. False if it has none. */
export function awaitsInputs(execution: ExecutionContext, token: Token): boolean {
  if (!hasInputs(token.node)) return false;
  execution.open('input', token.node, token);
  return true;
}

/** What a data association gives can be seen, but does not keep an output of the same name from the data. */
export function setInputs(token: Token, inputs: JsonObject): void {
  const mappings = token.node.mappings!.inputs;
  const namesOf = (some: readonly Mapping[]): Set<string> => new Set(some.map(({ target }) => target[0]));
  const localNames = namesOf(mappings.filter(({ isAssociation }) => !isAssociation));
  // A data object that is passed under its own name is in sight already, and may go on changing.
  const inSight = namesOf(
    mappings.filter(
      ({ source, target: [name] }) =>
        source.type === 'copy' && source.name === name && Object.hasOwn(dataOf(token.variables), name),
    ),
  );
  const locals = pick(inputs, (name) => localNames.has(name));
  const shown = pick(inputs, (name) => !localNames.has(name) && !inSight.has(name));
  let { variables } = token;
  if (shown) variables = innerVariables(variables, 'kept', shown);
  if (locals) variables = innerVariables(variables, 'local', locals);
  Object.assign(localDataOf(token), { inputs, variables });
}

/**
 * Opens the request for the element's output mappings. False if it has none. `output` is what it would write without
 * them, and `result` what a multi-instance activity would collect.
 */
export function awaitsOutputs(
  execution: ExecutionContext,
  token: Token,
  output: JsonObject | undefined,
  result?: Json,
): boolean {
  if (!hasOutputs(token.node)) return false;
  Object.assign(localDataOf(token), { output, result });
  // The work is done, so no boundary event may take its result away any more.
  disarm(execution, token);
  execution.open('output', token.node, token);
  return true;
}

/** The output mappings have given `mapped`. */
export function applyOutputs(execution: ExecutionContext, token: Token, mapped: JsonObject): void {
  const { node } = token;
  const local = token.local!;
  const { output = noData, result } = local;
  local.totals = mappedTotals(token);
  if (replacesResult(node)) {
    // In a multi-instance activity they may set the instance's own variables, for its output element to read.
    if (!token.iteration) local.variables = undefined;
    // What was caught stays under the event's id.
    const caught = catchesThrown(node) ? pick(output, (name) => name === node.id) : undefined;
    local.output = local.result = caught ? merged(caught, mapped) : mapped;
  } else {
    local.output = merged(output, mapped);
    if (result === output) local.result = local.output;
  }
  execution.behaviourOf(node).proceed!(execution, token, local.output, local.result);
}

/** The variables that output mappings compute from their own earlier values, and not from the element's. */
function mappedTotals(token: Token): string[] {
  const given = givenTo(token);
  return token.node
    .mappings!.outputs.filter(
      ({ source, target }) => source.type === 'feel' && mentions(source.expression, target[0]),
    )
    .map(({ target }) => target[0])
    .filter((name) => !Object.hasOwn(given, name) && !covers(variablesOf(token), token.variables, name));
}

/** Writes what a pass of the token's element gave. */
export function writeOutput(token: Token, output: JsonObject | undefined): void {
  const { node, local } = token;
  const { script } = node;
  const scripted =
    script && mentions(script.expression, script.resultVariable) ? [script.resultVariable] : [];
  write(variablesOf(token), output, node, [...scripted, ...(local?.totals ?? [])]);
}

function catchesThrown(node: Node): boolean {
  return (
    (node.type === 'boundary' || node.type === 'start') &&
    (hasEvent(node, 'error') || hasEvent(node, 'escalation'))
  );
}

/** What the element's work or event gave, as mappings see it: a callee's variables and an error's data by name. */
export function givenTo({ node, local }: Token): JsonObject {
  const given = local?.output ?? local?.result;
  if (!isObject(given)) return noData;
  const step = node.isEventSubProcess ? node.body!.starts[0]! : node;
  const field = step.type === 'call' ? 'output' : catchesThrown(step) ? 'data' : undefined;
  const entry = own(given, step.id);
  const inside = field && isObject(entry) ? entry[field] : undefined;
  return isObject(inside) ? merged(inside, given) : given;
}

/** Whether an event's payload waits for mappings, instead of joining the data as the event fires. */
export function mapsPayload(event: Node): boolean {
  const { type, parent } = event;
  return hasOutputs(event) || (type === 'start' && parent?.isEventSubProcess === true && hasInputs(parent));
}
