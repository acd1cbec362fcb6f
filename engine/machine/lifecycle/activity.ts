import { isObject, type Json, type JsonObject } from '../../values/json.ts';
import { post } from '../events/message.ts';
import type { ExecutionContext } from '../execution-context.ts';
import { awaitsInputs, awaitsOutputs, localDataOf, writeOutput } from '../mappings.ts';
import type { Token } from '../state.ts';
import { arm } from '../triggers.ts';

/** `begin` for every activity: starts its loop or its work, and then arms its boundary events. */
export function beginActivity(execution: ExecutionContext, token: Token): void {
  const { node } = token;
  if (node.loop) execution.behaviours.loops[node.loop.type].begin(execution, token, node.loop);
  else perform(execution, token);
  for (const boundary of node.boundaries) arm(execution, boundary, token);
}

/** Each turn of a loop has its inputs mapped by itself. */
export function beginTurn(execution: ExecutionContext, turn: Token): void {
  if (!awaitsInputs(execution, turn)) perform(execution, turn);
}

/** Starts the activity's work once. */
export function perform(execution: ExecutionContext, token: Token): void {
  execution.behaviourOf(token.node).perform!(execution, token);
}

/** The work that `perform` began is done. */
export function performed(
  execution: ExecutionContext,
  token: Token,
  output: JsonObject | undefined,
  result: Json | undefined = output,
): void {
  if (token.node.recipients.length > 0) post(execution, token, isObject(output) ? output : undefined);
  if (!awaitsOutputs(execution, token, output, result)) completeActivity(execution, token, output, result);
}

/** `proceed` for every activity: ends its turn, or writes its output and departs. */
export function completeActivity(
  execution: ExecutionContext,
  token: Token,
  output: JsonObject | undefined,
  result?: Json,
): void {
  const { node, parent } = token;
  if (parent?.node === node) {
    const loop = node.loop!;
    return execution.behaviours.loops[loop.type].completeTurn(execution, token, loop, output, result);
  }
  writeOutput(token, output);
  if (node.compensation) localDataOf(token).output = output;
  execution.agenda.push({ step: 'depart', token });
}
