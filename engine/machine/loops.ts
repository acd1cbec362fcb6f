import type { Loop } from '../model/model.ts';
import { isObject, merged, type Json, type JsonObject } from '../values/json.ts';
import type { Board } from './execution-context.ts';
import { namesAround, namesOf } from './loop-names.ts';
import type { Iteration, LoopState, Token } from './state.ts';

export function startLoop(board: Board, token: Token, loop: Loop): void {
  token.loop = { started: 0, finished: 0, items: 0, results: [], asking: 0 };
  if (loop.type === 'multi') board.open('items', token.node, token);
  else if (loop.testBefore) board.open('repeat', token.node, token);
  else startTurn(board, token);
}

export function repeatOrFinish(board: Board, token: Token, again: boolean): void {
  if (again) startTurn(board, token);
  else finish(board, token);
}

export function startInstances(board: Board, token: Token, items: LoopState['items']): void {
  token.loop!.items = items;
  for (let index = 0; index < countOf(token); index++) token.loop!.results.push(null);
  carryOn(board, token);
}

/** `output` is what the activity would have written; `result` is what a multi-instance one collects. */
export function finishTurn(
  board: Board,
  turn: Token,
  output: JsonObject | undefined,
  result: Json | undefined,
): void {
  const token = turn.parent!;
  const { node, region } = token;
  const [loop, state] = [node.loop!, token.loop!];
  board.removeToken(turn);
  state.finished++;
  if (loop.type === 'standard') {
    board.write(region.frame, output);
    if (state.finished >= (loop.maximum ?? Infinity)) finish(board, token);
    else board.open('repeat', node, token);
    return;
  }
  state.results[turn.iteration!.index] = result ?? null;
  if (loop.completion === undefined) return carryOn(board, token);
  state.asking++;
  const seen = {
    ...namesAround(region, region.frame.data),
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
  board.open('enough', node, token, merged(region.frame.data, seen));
}

export function stopIfEnough(board: Board, token: Token, enough: boolean): void {
  token.loop!.asking--;
  if (enough) finish(board, token);
  else carryOn(board, token);
}

function countOf({ loop }: Token): number {
  return typeof loop!.items === 'number' ? loop!.items : loop!.items.length;
}

function carryOn(board: Board, token: Token): void {
  const [loop, state] = [token.node.loop as Loop & { type: 'multi' }, token.loop!];
  if (state.finished === countOf(token) && state.asking === 0) return finish(board, token);
  const until = loop.sequential ? Math.min(state.finished + 1, countOf(token)) : countOf(token);
  while (state.started < until) {
    const index = state.started;
    const item = typeof state.items === 'number' ? undefined : state.items[index];
    startTurn(board, token, { index, item, itemName: loop.itemName });
  }
}

function startTurn(board: Board, token: Token, iteration?: Iteration): void {
  token.loop!.started++;
  board.chores.push({
    step: 'perform',
    token: board.addToken(token.node, token.region, undefined, token, iteration),
  });
}

function finish(board: Board, token: Token): void {
  const { node, region, loop, children } = token;
  for (const child of children ?? []) board.removeToken(child);
  if (node.loop!.type === 'multi') board.write(region.frame, { [node.id]: loop!.results });
  board.chores.push({ step: 'depart', token });
}
