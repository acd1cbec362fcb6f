import type { Resolved } from '../../api/entry.ts';
import type { Expression, Loop } from '../../model/model.ts';
import { isObject, merged, type Json, type JsonObject } from '../../values/json.ts';
import type { ExecutionContext, LoopBehaviour } from '../execution-context.ts';
import { beginLoop, endLoop, endTurn, startTurn } from '../lifecycle/turns.ts';
import { namesAround, namesOf, takenNamesAt } from '../loop-names.ts';
import { localDataOf, writeOutput } from '../mappings.ts';
import { countOf } from '../most-instances.ts';
import type { Iteration, LoopState, Request, Token } from '../state.ts';
import { dataOf, innerVariables, pick, variablesOf, write } from '../variables.ts';

type MultiInstance = Loop & { type: 'multi' };

/**
 * It runs once for each item, in sequence or in parallel, until its completion condition holds. The items come from
 * an `items` binding, or else a collection, or else `loopCardinality`. With none of those, a task asks for `{ items
 * }`. The results are listed under the activity's id, with `null` for an instance that was withdrawn.
 */
export const multiInstance: LoopBehaviour<MultiInstance> = {
  begin(execution, token) {
    beginLoop(token);
    execution.open('items', token.node, token);
  },

  completeTurn(execution, turn, { sharesData, output: collection }, output, result) {
    const { node } = turn;
    // What a call has under its id is one of the results, and is written with them.
    if (sharesData)
      writeOutput(turn, isObject(output) ? pick(output, (name) => name !== node.id) : undefined);
    if (collection?.element === undefined) return collect(execution, turn, result, result);
    Object.assign(localDataOf(turn), { output, result });
    execution.open('collect', node, turn);
  },
};

export function resolveCollect(execution: ExecutionContext, { token }: Request, { output }: Resolved): void {
  collect(execution, token!, token!.local!.result, (output as JsonObject).item);
}

/** Ends a turn. `item` is for the output collection. */
function collect(
  execution: ExecutionContext,
  turn: Token,
  result: Json | undefined,
  item: Json | undefined,
): void {
  const token = endTurn(execution, turn);
  const [{ completion }, state] = [token.node.loop as MultiInstance, token.loop!];
  state.results[turn.iteration!.index] = result ?? null;
  if (state.collected) state.collected[turn.iteration!.index] = item ?? null;
  if (completion === undefined) return carryOn(execution, token);
  state.asking++;
  execution.open('enough', token.node, token, dataForCompletion(turn, completion, result));
}

export function resolveItems(execution: ExecutionContext, request: Request, { output }: Resolved): void {
  const token = request.token!;
  token.loop!.items = (output as JsonObject).items as LoopState['items'];
  for (let index = 0; index < countOf(token); index++) token.loop!.results.push(null);
  if ((token.node.loop as MultiInstance).output) token.loop!.collected = [...token.loop!.results];
  execution.mostInstances.noteItems(token);
  carryOn(execution, token);
}

export function resolveEnough(execution: ExecutionContext, { token }: Request, { choice }: Resolved): void {
  token!.loop!.asking--;
  if (choice?.[0] === 'yes') finish(execution, token!);
  else carryOn(execution, token!);
}

/** What the completion condition sees after a turn: the data, that turn's result and item, and the counts. */
function dataForCompletion(turn: Token, completion: Expression, result: Json | undefined): JsonObject {
  const token = turn.parent!;
  const { node, flowScope } = token;
  const state = token.loop!;
  const { sharesData, output } = node.loop as MultiInstance;
  const data = dataOf(sharesData ? variablesOf(turn) : token.variables);
  // Copying the results for every instance is quadratic, so only a condition that can read them gets them.
  const mayRead = (name: string): boolean => !completion.isFeel || completion.text.includes(name);
  return merged(data, {
    ...namesAround(flowScope, data),
    ...(isObject(result) && result),
    ...namesOf(turn.iteration!),
    numberOfInstances: countOf(token),
    numberOfActiveInstances: state.started - state.finished,
    numberOfCompletedInstances: state.finished,
    numberOfTerminatedInstances: 0,
    // As Camunda 7 and Flowable spell them.
    nrOfInstances: countOf(token),
    nrOfActiveInstances: state.started - state.finished,
    nrOfCompletedInstances: state.finished,
    ...(mayRead(node.id) && { [node.id]: [...state.results] }),
    ...(output && mayRead(output.name) && { [output.name]: [...state.collected!] }),
  });
}

/** Starts the turns that may run now, or finishes if none is left. */
function carryOn(execution: ExecutionContext, token: Token): void {
  const [loop, state] = [token.node.loop as MultiInstance, token.loop!];
  if (state.finished === countOf(token) && state.asking === 0) return finish(execution, token);
  const until = loop.sequential ? Math.min(state.finished + 1, countOf(token)) : countOf(token);
  const takenNames = loop.sharesData ? takenNamesAt(token) : [];
  while (state.started < until) {
    const index = state.started;
    const item = typeof state.items === 'number' ? undefined : state.items[index];
    const iteration = { index, item, itemName: loop.itemName, ...(takenNames.length > 0 && { takenNames }) };
    const turn = startTurn(execution, token, iteration);
    if (loop.sharesData) turn.variables = innerVariables(token.variables, 'local', localsOf(loop, iteration));
  }
}

function localsOf({ output }: MultiInstance, iteration: Iteration): JsonObject {
  return { ...(output?.variable !== undefined && { [output.variable]: null }), ...namesOf(iteration) };
}

function finish(execution: ExecutionContext, token: Token): void {
  endLoop(execution, token);
  const { node, variables, loop } = token;
  const { output } = node.loop as MultiInstance;
  write(variables, { [node.id]: loop!.results, ...(output && { [output.name]: loop!.collected }) });
}
