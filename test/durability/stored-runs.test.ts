import { join } from 'node:path';
import { wait, type Context, type ParleyOptions, type RunFilter } from 'parley-bpmn';
import { pino } from 'pino';
import { describe, expect, test, vi } from 'vitest';
import { sql, sqlValue } from '../store/sql.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';

const hour = 3_600_000;

const ends = nodes('startEvent', 'Start') + nodes('endEvent', 'End');
const lane = '<laneSet><lane id="L" name="Release Manager"><flowNodeRef>A</flowNodeRef></lane></laneSet>';
const diagrams = definitions(process('Pair', lane, ends, nodes('task', 'A B'), flows('Start>A>B>End')));
const loop = definitions(
  process(
    'Loop',
    ends,
    nodes('task', 'Step Pause'),
    nodes('exclusiveGateway', 'More'),
    flows('Start>Step>More', 'Pause>Step'),
    flow('More', 'Step', { name: 'again' }),
    flow('More', 'Pause', { name: 'pause' }),
    flow('More', 'End', { name: 'stop' }),
  ),
);

/** `open` gives a new Parley on one store each time, so nothing is carried over in memory. */
function stored(options: ParleyOptions = {}) {
  const folder = scratch({ 'pair.bpmn': diagrams, 'loop.bpmn': loop });
  const store = join(folder, 'runs.db');
  const clock = manualClock();
  const openEngine = (more: ParleyOptions = {}) =>
    engineWith({ diagrams: [folder], store, clock, ...options, ...more });
  const open = async (more?: ParleyOptions) => (await openEngine(more)).parley;
  return { store, clock, open, openEngine };
}

describe('a handler that throws', () => {
  test('is retried by its policy across restarts, then holds an incident that retry carries on from', async () => {
    const calls: Context[] = [];
    const handler = (context: Context) => {
      if (calls.push(context) <= 3) throw new Error('the registry is down');
      return { published: true };
    };
    const { open, clock } = stored({ handlers: { Pair: { B: { handler, attempts: 3, backoff: hour } } } });
    const { id } = await (await open()).start('Pair');
    await (await open()).complete(id, 'A', { output: { approved: true } });
    for (const backoff of [hour, hour]) {
      clock.advance(backoff - 1);
      expect(await (await open()).tick()).toEqual([]);
      clock.advance(1);
      expect(await (await open()).tick()).toHaveLength(1);
    }
    clock.advance(99 * hour);
    expect(await (await open()).next(id)).toMatchObject({
      status: 'incident',
      error: {
        code: 'HANDLER_FAILED',
        element: 'B',
        message: expect.stringContaining('the registry is down'),
      },
    });
    expect(await (await open()).retry(id)).toMatchObject({ output: { approved: true, published: true } });
    expect(calls.map(({ attempt }) => attempt)).toEqual([1, 2, 3, 4]);
    expect(new Set(calls.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(1);
  });

  test('waits twice as long before each further attempt', async () => {
    const handler = () => Promise.reject(new Error('no'));
    const { open, clock } = stored({ handlers: { Pair: { A: { handler, attempts: 4, backoff: 100 } } } });
    let run = await (await open()).start('Pair');
    for (const backoff of [100, 200, 400]) {
      expect(Date.parse(run.pending![0]!.retryAt!) - clock.now()).toBe(backoff);
      clock.advance(backoff);
      run = await (await open()).next(run.id);
    }
    expect(run.status).toBe('incident');
  });

  test('is aborted at its timeout, and what it returns afterwards is dropped', async () => {
    const handler = ({ signal }: Context) =>
      new Promise<object>((resolve) => signal.addEventListener('abort', () => resolve({ late: true })));
    const parley = await stored({ handlers: { Pair: { A: { handler, timeout: 10 } } } }).open();
    const run = await parley.start('Pair');
    expect(run).toMatchObject({ status: 'incident', error: { code: 'HANDLER_TIMED_OUT' } });
    expect(JSON.stringify(await parley.journal(run.id))).not.toContain('late');
  });
});

describe('a long run', () => {
  /** It pauses for an answer after each step from the `length`th. */
  const long = (length: number) =>
    stored({
      handlers: { Loop: { Step: { pure: true, handler: ({ data }) => ({ n: Number(data.n ?? 0) + 1 }) } } },
      judges: {
        Loop: {
          More: {
            pure: true,
            judge: ({ data }) => (data.stop ? 'stop' : Number(data.n) < length ? 'again' : 'pause'),
          },
        },
      },
    });

  test('of 10,000 steps is answered without reading them', async () => {
    const { open, openEngine } = long(10_000);
    const { id } = await (await open()).start('Loop');
    for (let answer = 1; answer <= 60; answer++) {
      const { parley, services } = await openEngine();
      const { store } = services;
      const reads = [vi.spyOn(store, 'load'), vi.spyOn(store, 'page')];
      expect(await parley.complete(id, `Pause:${answer}`)).toMatchObject({ status: 'waiting' });
      const read = reads.flatMap(({ mock }) => mock.settledResults.flatMap(({ value }) => value.entries));
      expect(reads[0]).toHaveBeenCalledOnce();
      expect(read.length).toBeLessThan(250);
      await parley.close();
    }
    expect((await (await open()).journal(id)).length).toBeGreaterThan(40_000);
  });

  test('goes the same way when its snapshots are deleted', async () => {
    const [kept, deleted] = await Promise.all(
      ['SELECT 1', 'DELETE FROM snapshots'].map(async (between) => {
        const { open, store } = long(300);
        const { id } = await (await open()).start('Loop');
        const seen: unknown[] = [];
        for (const output of [{ a: 1 }, { b: 2 }, { stop: true }]) {
          expect(sqlValue(store, 'SELECT count(*) FROM snapshots')).toBe(1);
          sql(store, between);
          seen.push(await (await open()).complete(id, 'Pause', { output }));
        }
        sql(store, between);
        const parley = await open();
        seen.push(await parley.get(id), (await parley.journal(id)).slice(1));
        return JSON.stringify(seen).replaceAll(id, 'RUN');
      }),
    );
    expect(kept).toContain('"output":{"n":303,"a":1,"b":2,"stop":true}');
    expect(deleted).toBe(kept);
  });
});

test('an answer that misses its deadline is not taken for the question that comes next', async () => {
  const handler = ({ request }: Context) => wait({ prompt: `Is ${request.element} done?`, deadline: 'PT1H' });
  const step = { pure: true, handler };
  const { open, clock } = stored({ handlers: { Pair: { A: step, B: step } } });
  const { id } = await (await open()).start('Pair');
  clock.advance(1.5 * hour);
  const parley = await open();
  await expect(parley.answer(id, 'yes')).rejects.toMatchObject({
    code: 'TOO_LATE',
    details: { request: 'A:1', at: '2030-01-01T01:00:00.000Z' },
  });
  expect((await parley.get(id)).open).toMatchObject([{ id: 'B:1' }]);
});

test('an answer that loses a race is not taken for the question that comes next', async () => {
  const step = { pure: true, handler: () => wait({ prompt: 'Done?' }) };
  const { open, openEngine } = stored({ handlers: { Pair: { A: step, B: step } } });
  const [winner, { parley: loser, services }] = [await open(), await openEngine()];
  const { id } = await winner.start('Pair');
  const { store } = services;
  const commit = store.commit.bind(store);
  vi.spyOn(store, 'commit').mockImplementationOnce((late) =>
    winner.answer(id, 'yes').then(() => commit(late)),
  );
  await expect(loser.answer(id, 'no')).rejects.toMatchObject({ code: 'ALREADY_ANSWERED' });
  expect((await loser.get(id)).open).toMatchObject([{ id: 'B:1' }]);
});

test.each(['tick', 'work'] as const)('%s lets the event loop turn during a backlog', async (method) => {
  const handler = () => wait({ prompt: 'Done?', deadline: 'PT1H' });
  const { open, clock, store } = stored({ handlers: { Pair: { A: { pure: true, handler } } } });
  const parley = await open();
  for (let n = 0; n < 200; n++) await parley.start('Pair');
  clock.advance(hour);
  const stop = new AbortController();
  const done = method === 'tick' ? parley.tick() : parley.work({ signal: stop.signal });
  const due = () => sqlValue(store, 'SELECT count(timer_at) FROM runs');
  while (due() === 200) await new Promise(setImmediate);
  expect(due()).toBeGreaterThan(0);
  stop.abort();
  await done;
});

describe('many runs', () => {
  /** An hour apart: five that wait in the lane, one past it, one ended, one cancelled, one of another process. */
  async function many(options: ParleyOptions = {}) {
    const { open, clock, store } = stored(options);
    const parley = await open();
    const ids: string[] = [];
    for (let n = 0; n < 9; n++) {
      const { id } = await parley.start(n < 8 ? 'Pair' : 'Loop', { key: `key-${n}` });
      if (n === 5 || n === 6) await parley.complete(id, 'A');
      if (n === 6) await parley.complete(id, 'B');
      if (n === 7) await parley.cancel(id);
      ids.push(id);
      clock.advance(hour);
    }
    const reader = await open();
    async function listed(filter: RunFilter) {
      const found: number[] = [];
      for (let after: string | undefined, isFirst = true; isFirst || after; isFirst = false) {
        const page = await reader.runs({ ...filter, limit: 2, after });
        found.push(...page.runs.map(({ id }) => ids.indexOf(id)));
        after = page.next;
      }
      return found;
    }
    return { reader, ids, listed, store };
  }

  test('are listed by any filter, page by page', async () => {
    const { listed } = await many();
    expect(await listed({})).toEqual([8, 7, 6, 5, 4, 3, 2, 1, 0]);
    expect(await listed({ status: ['ended', 'cancelled'] })).toEqual([7, 6]);
    expect(await listed({ process: 'Loop' })).toEqual([8]);
    expect(await listed({ lane: ' release  MANAGER' })).toEqual([4, 3, 2, 1, 0]);
    expect(await listed({ olderThan: 'PT7H' })).toEqual([2, 1, 0]);
    expect(await listed({ inbox: true })).toEqual([0, 1, 2, 3, 4, 5, 8]);
    expect(await listed({ inbox: true, process: 'Pair', olderThan: 'PT7H', status: 'waiting' })).toEqual([
      0, 1, 2,
    ]);
  });

  test('are still listed when one is damaged, which is logged', async () => {
    const logged: string[] = [];
    const { reader, ids, listed, store } = await many({
      logger: pino({}, { write: (line) => logged.push(line) }),
    });
    sql(store, `UPDATE commits SET body = replace(body, 'key-3', 'key-?')`);
    await expect(reader.get(ids[3]!)).rejects.toMatchObject({
      code: 'STORE_DAMAGED',
      details: { file: store },
    });
    expect(await listed({ inbox: true })).toEqual([0, 1, 2, 4, 5, 8]);
    expect(logged).toEqual([expect.stringContaining(`the journal of run ${ids[3]} is damaged`)]);
  });

  test('are pruned only when finished and old enough', async () => {
    const { reader, ids, listed } = await many();
    expect(await reader.prune({ olderThan: 'PT1H', dryRun: true })).toBe(2);
    expect(await reader.prune({ olderThan: 'PT3H' })).toBe(1);
    expect(await listed({})).toEqual([8, 7, 5, 4, 3, 2, 1, 0]);
    await expect(reader.get(ids[6]!)).rejects.toMatchObject({ code: 'UNKNOWN_RUN' });
    expect(await reader.start('Pair', { key: 'key-6' })).toMatchObject({ status: 'waiting' });
  });
});
