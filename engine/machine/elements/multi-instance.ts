import type { Resolved } from '../../api/entry.ts';
import type { Expression, Loop } from '../../model/model.ts';
import { isObject, merged, type Json, type JsonObject } from '../../values/json.ts';
import { ExecutionContext, type LoopBehaviour } from '../execution-context.ts';
import { beginLoop, endLoop, endTurn, startTurn } from '../lifecycle/turns.ts';
import { namesAround, namesOf } from '../loop-names.ts';
import type { LoopState, Request, Token } from '../state.ts';

type MultiInstance = Loop & { type: 'multi' };

/** One turn for each item. Their results are collected in a list, which is written under the activity's id. */
export const multiInstance: LoopBehaviour<MultiInstance> = {
  begin(execution, token) {
    beginLoop(token);
    execution.open('items', token.node, token);
  },

  completeTurn(execution, turn, { completion }, _output, result) {
    const token = endTurn(execution, turn);
    token.loop!.results[turn.iteration!.index] = result ?? null;
    if (completion === undefined) return carryOn(execution, token);
    token.loop!.asking++;
    execution.open('enough', token.node, token, dataForCompletion(turn, completion, result));
  },
};

export function resolveItems(execution: ExecutionContext, request: Request, { output }: Resolved): void {
  const token = request.token!;
  token.loop!.items = (output as JsonObject).items as LoopState['items'];
  for (let index = 0; index < countOf(token); index++) token.loop!.results.push(null);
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
  return merged(flowScope.variables.data, {
    ...namesAround(flowScope, flowScope.variables.data),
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
    // Copying the results for every instance is quadratic, so only a condition that can read them gets them.
    ...((!completion.isFeel || completion.text.includes(node.id)) && {
      [node.id]: [...state.results],
    }),
  });
}

function countOf({ loop }: Token): number {
  return typeof loop!.items === 'number' ? loop!.items : loop!.items.length;
}

/** Starts the turns that may run now, or finishes if none is left. */
function carryOn(execution: ExecutionContext, token: Token): void {
  const [loop, state] = [token.node.loop as MultiInstance, token.loop!];
  if (state.finished === countOf(token) && state.asking === 0) return finish(execution, token);
  const until = loop.sequential ? Math.min(state.finished + 1, countOf(token)) : countOf(token);
  while (state.started < until) {
    const index = state.started;
    const item = typeof state.items === 'number' ? undefined : state.items[index];
    startTurn(execution, token, { index, item, itemName: loop.itemName });
  }
}

function finish(execution: ExecutionContext, token: Token): void {
  endLoop(execution, token);
  execution.write(token.flowScope.variables, { [token.node.id]: token.loop!.results });
}
