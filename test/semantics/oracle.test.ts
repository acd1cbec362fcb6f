import type { Entry, Run } from 'parley-bpmn';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { parleyOn } from '../support/diagram.ts';
import { netToXml } from './net-xml.ts';
import { dice, randomNet } from './random-net.ts';
import { keyOf, played, type Wait } from './stay.ts';
import { Game } from './token-game.ts';

const seeds = Number(process.env.PARLEY_ORACLE_SEEDS ?? 120);
const logger = pino({ level: 'silent' });

/**
 * Gives each new wait the id of the new request that stands for it, in the order in which both opened. False if
 * that order is open: two runs of one scope began together, and reached one element by several ways.
 */
function pair(ids: Map<Wait, string>, waits: readonly Wait[], { open }: Run) {
  const known = new Set(ids.values());
  const requests = open.filter(({ id }) => !known.has(id));
  const fresh = waits.filter((wait) => !ids.has(wait));
  for (const key of new Set(fresh.map((wait) => wait.key))) {
    const alike = fresh.filter((wait) => wait.key === key);
    const games = new Set(alike.map(({ game }) => game));
    if (games.size > 1 && games.size < alike.length) return false;
    const theirs = requests.filter(({ element, kind, index }) => keyOf(element, kind, index) === key);
    alike.forEach((wait, at) => ids.set(wait, theirs[at]?.id ?? `no new request for ${key}`));
  }
  return true;
}

/** Plays random moves on the engine and the oracle at once, and compares them after each. */
async function play(seed: number, rememberMoves: boolean) {
  const roll = dice(seed);
  const net = randomNet(roll, seed % 2 === 0);
  const game = new Game(net);
  if (!game.settle()) return undefined;
  const xml = netToXml(net);
  const parley = await parleyOn(xml, { rememberMoves, logger, clock: manualClock() });
  let run = await parley.start('main');
  const ids = new Map<Wait, string>();
  const made: string[] = [];

  while (made.length < 50) {
    const waits = game.allWaits();
    const where = `seed ${seed}, after ${made.join(', ')}\n${xml}`;
    const open = run.open.map(({ element, kind, index }) => keyOf(element, kind, index));
    expect({ status: run.status, open: open.sort() }, where).toEqual({
      status: game.status(),
      open: waits.map(({ key }) => key).sort(),
    });
    if (run.status !== 'waiting' || !pair(ids, waits, run)) break;
    expect(run.open.map(({ id }) => id).sort(), where).toEqual(waits.map((wait) => ids.get(wait)!).sort());

    // Messages are rarer than work, or little would ever complete.
    const choices = waits.flatMap((wait) => Array<Wait>(wait.key.includes(' message ') ? 1 : 6).fill(wait));
    const wait = choices[roll(choices.length)]!;
    const answer = wait.answer(roll);
    if (!game.settle()) break;
    made.push(`${ids.get(wait)} ${JSON.stringify(answer)}`);
    run = await parley.complete(run.id, ids.get(wait)!, answer);
  }
  const journal = await parley.journal(run.id);
  await parley.close();
  return { moves: made.length, status: run.status, journal: journal.slice(1).map(withoutPlace) };
}

const withoutPlace = (entry: Entry) => JSON.stringify(entry).replace(/"message":"[^"]*test\.bpmn/, '');

test(
  'random diagrams follow the token game, and their journals are the same with remembered moves off',
  { timeout: seeds * 1_000 },
  async () => {
    const statuses = new Set<string>();
    let moves = 0;
    for (let seed = 1; seed <= seeds; seed++) {
      const remembered = await play(seed, true);
      if (seed % 3 === 0) expect(await play(seed, false)).toEqual(remembered);
      statuses.add(remembered?.status ?? 'waiting');
      moves += remembered?.moves ?? 0;
    }
    expect([...statuses].sort()).toEqual(['ended', 'failed', 'stuck', 'waiting']);
    expect(moves).toBeGreaterThan(8 * seeds);
    expect([...played.keys()].sort()).toEqual([
      'compensate event sub-process',
      'compensation from an event sub-process',
      'error event sub-process, interrupting',
      'escalation event sub-process',
      'escalation event sub-process, interrupting',
      'message event sub-process',
      'message event sub-process, interrupting',
      'parallel instances',
      'sequential instances',
      'several compensations',
      'standard loop',
      'start quantity',
    ]);
  },
);
