import type { Loop } from '../model/model.ts';
import { isObject, merged, type Json, type JsonObject } from '../values/json.ts';
import type { ExecutionContext } from './execution-context.ts';
import { namesAround, namesOf } from './loop-names.ts';
import type { Iteration, LoopState, Token } from './state.ts';

export function startLoop(execution: ExecutionContext, token: Token, loop: Loop): void {
  token.loop = { started: 0, finished: 0, items: 0, results: [], asking: 0 };
  if (loop.type === 'multi') execution.open('items', token.node, token);
  else if (loop.testBefore) execution.open('repeat', token.node, token);
  else startTurn(execution, token);
}

export function repeatOrFinish(execution: ExecutionContext, token: Token, again: boolean): void {
  if (again) startTurn(execution, token);
  else finish(execution, token);
}

export function startInstances(execution: ExecutionContext, token: Token, items: LoopState['items']): void {
  token.loop!.items = items;
  for (let index = 0; index < countOf(token); index++) token.loop!.results.push(null);
  carryOn(execution, token);
}

/** `output` is what the activity would have written; `result` is what a multi-instance one collects. */
export function finishTurn(
  execution: ExecutionContext,
  turn: Token,
  output: JsonObject | undefined,
  result: Json | undefined,
): void {
  const token = turn.parent!;
  const { node, flowScope } = token;
  const [loop, state] = [node.loop!, token.loop!];
  execution.removeToken(turn);
  state.finished++;
  if (loop.type === 'standard') {
    execution.write(flowScope.variables, output);
    if (state.finished >= (loop.maximum ?? Infinity)) finish(execution, token);
    else execution.open('repeat', node, token);
    return;
  }
  state.results[turn.iteration!.index] = result ?? null;
  if (loop.completion === undefined) return carryOn(execution, token);
  state.asking++;
  const seen = {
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
    ...((!loop.completion.isFeel || loop.completion.text.includes(node.id)) && {
      [node.id]: [...state.results],
    }),
  };
  execution.open('enough', node, token, merged(flowScope.variables.data, seen));
}

export function stopIfEnough(execution: ExecutionContext, token: Token, enough: boolean): void {
  token.loop!.asking--;
  if (enough) finish(execution, token);
  else carryOn(execution, token);
}

function countOf({ loop }: Token): number {
  return typeof loop!.items === 'number' ? loop!.items : loop!.items.length;
}

function carryOn(execution: ExecutionContext, token: Token): void {
  const [loop, state] = [token.node.loop as Loop & { type: 'multi' }, token.loop!];
  if (state.finished === countOf(token) && state.asking === 0) return finish(execution, token);
  const until = loop.sequential ? Math.min(state.finished + 1, countOf(token)) : countOf(token);
  while (state.started < until) {
    const index = state.started;
    const item = typeof state.items === 'number' ? undefined : state.items[index];
    startTurn(execution, token, { index, item, itemName: loop.itemName });
  }
}

function startTurn(execution: ExecutionContext, token: Token, iteration?: Iteration): void {
  token.loop!.started++;
  execution.agenda.push({
    step: 'perform',
    token: execution.addToken(token.node, token.flowScope, undefined, token, iteration),
  });
}

function finish(execution: ExecutionContext, token: Token): void {
  const { node, flowScope, loop, children } = token;
  for (const child of children ?? []) execution.removeToken(child);
  if (node.loop!.type === 'multi') execution.write(flowScope.variables, { [node.id]: loop!.results });
  execution.agenda.push({ step: 'depart', token });
}
