import type { Entry, Run } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { parleyOn } from '../support/diagram.ts';
import { dice, netToXml, randomNet } from './random-net.ts';
import { openSteps } from './suite.ts';
import { Game, type Stay } from './token-game.ts';

const seeds = Number(process.env.PARLEY_ORACLE_SEEDS ?? 200);

/** Plays random moves on the engine and the oracle at once, and compares them after each. */
async function play(seed: number, rememberMoves: boolean) {
  const roll = dice(seed);
  const net = randomNet(roll);
  const game = new Game(net);
  if (!game.settle()) return undefined;
  const xml = netToXml(net, seed % 2 === 0);
  const parley = await parleyOn(xml, { rememberMoves, clock: manualClock() });
  let run: Run = await parley.start('main');
  let moves = 0;

  for (; moves < 40; moves++) {
    const stays = game.allStays();
    const open = stays.filter(({ child }) => !child).map(({ vertex }) => vertex.id);
    expect({ status: run.status, open: openSteps(run) }, `seed ${seed}, move ${moves}\n${xml}`).toEqual({
      status: game.status(),
      open: open.sort(),
    });
    // Two runs of one sub-process that began in the same move have no order that both sides must share.
    const subs = stays.filter(({ child }) => child).map(({ vertex }) => vertex);
    if (run.status !== 'waiting' || new Set(subs).size < subs.length) break;

    const choices = stays.flatMap((stay) => [
      ...(stay.child ? [] : [stay, stay, stay].map(() => ({ stay, boundary: undefined }))),
      ...stay.game
        .boundariesOf(stay.vertex)
        .filter(({ catches }) => catches === 'message')
        .map((boundary) => ({ stay, boundary })),
    ]);
    const { stay, boundary } = choices[roll(choices.length)]!;
    const call = boundary ? (stay.game.trigger(stay, boundary), undefined) : answer(stay, roll);
    if (!game.settle()) break;
    run = boundary
      ? await parley.send(run.id, { message: boundary.id })
      : await parley.complete(run.id, run.open.find(({ element }) => element === stay.vertex.id)!.id, call);
  }
  const journal = await parley.journal(run.id);
  await parley.close();
  return { moves, status: run.status, journal: journal.slice(1).map(withoutPlace) };
}

function answer(stay: Stay, roll: (bound: number) => number) {
  const { game, vertex } = stay;
  if (vertex.kind === 'task') {
    if (roll(12) > 0) return (game.finish(stay), {});
    return (game.fail(stay), { error: { code: 'E' } });
  }
  const edges = game.outOf(vertex);
  const surely = edges[roll(edges.length)]!;
  const taken = edges.filter((edge) => edge === surely || (vertex.kind === 'or' && roll(2) === 0));
  game.finish(stay, taken);
  return { choice: taken.map(({ id }) => id) };
}

const withoutPlace = (entry: Entry) => JSON.stringify(entry).replace(/"message":"[^"]*test\.bpmn/, '');

test('random diagrams follow the token game, and their journals are the same with remembered moves off', async () => {
  const statuses = new Set<string>();
  let moves = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const remembered = await play(seed, true);
    expect(await play(seed, false)).toEqual(remembered);
    statuses.add(remembered?.status ?? 'waiting');
    moves += remembered?.moves ?? 0;
  }
  expect([...statuses].sort()).toEqual(['ended', 'failed', 'stuck', 'waiting']);
  expect(moves).toBeGreaterThan(5 * seeds);
});
