import { describe, expect, test } from 'vitest';
import type { RunRow } from '../../engine/store/contract/journals.ts';
import type { RunQuery } from '../../engine/store/contract/listings.ts';
import { queues } from '../../engine/store/contract/queue.ts';
import { openStore } from '../../engine/store/open-store.ts';
import { defaultLimits } from '../../engine/values/limits.ts';
import { eventually } from '../durability/site.ts';
import { payment } from '../messages/drawing.ts';
import { commitOf } from '../store/commits.ts';
import { parleyOn } from '../support/diagram.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();
const size = 50_000;

/** By the connections named "measured", each of which reports its counts as it ends. */
async function rowsRead(schema: string) {
  const { sql } = server();
  const open =
    "SELECT FROM pg_stat_activity WHERE application_name = 'measured' AND datname = current_database()";
  await eventually(() => sql(open)).toEqual([]);
  const [{ read }] = await sql(
    `SELECT ((SELECT sum(seq_tup_read) FROM pg_stat_user_tables WHERE schemaname = $1 AND relname <> 'queue')
      + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE schemaname = $1))::int AS read`,
    [schema],
  );
  return read;
}

test('listing and moving read a few rows of a large store', async () => {
  const { sql, newStore } = server();
  const { store: url, schema } = newStore({ application_name: 'measured' });
  const store = await openStore(url, defaultLimits);
  await store.commit(commitOf({ id: 'usual', lanes: ['usual'], wakeAt: 4e12, inboxRank: 0 }));
  await store.commit(
    commitOf({
      id: 'rare',
      process: 'Rare',
      lanes: ['rare'],
      status: 'incident',
      inboxRank: 1e9,
      parties: ['rare'],
    }),
  );
  const numbers = `generate_series(1, ${size}) n`;
  await sql(`
    INSERT INTO ${schema}.runs (id, bucket, updated_at, wake_at, inbox_rank, open_count, seq, notice_seq, parties)
      SELECT 'r' || n, bucket, n, wake_at, n, 1, 1, 0, ARRAY['usual', 'person ' || n % 10] FROM ${schema}.runs, ${numbers} WHERE id = 'usual';
    INSERT INTO ${schema}.commits SELECT token, seq, 'r' || n, entries FROM ${schema}.commits, ${numbers} WHERE run = 'usual';
    ANALYZE`);

  const middle = { id: 'r', rank: size / 2 };
  const queries: Partial<RunQuery>[] = [
    {},
    { after: middle },
    { statuses: ['incident'] },
    { process: 'Rare' },
    { lane: 'rare' },
    { parties: ['rare', 'none'] },
  ];
  // More than five times, after which PostgreSQL may settle on one plan for all values.
  for (let round = 1; round <= 7; round++) {
    for (const query of queries) {
      for (const order of ['latest', 'inbox'] as const) await store.list({ order, limit: 10, ...query });
    }
    await store.list({ order: 'latest', limit: 10, updatedUntil: 100 });
    await store.load(`r${round}`);
    await store.commit(commitOf({ id: `r${round}` }, 2));
    await store.unannounced('', 10);
    await store.unannounced('', 10, 'any');
    await store.due('steps', 1);
    await store.prune(size, false);
  }
  await store.close();
  const read = await rowsRead(schema);
  expect(read).toBeGreaterThan(300);
  expect(read).toBeLessThan(size / 10);
});

test.each([true, false])(
  'publishing reads a few rows among many, with statistics that are current: %s',
  async (isAnalyzed) => {
    const { sql, newStore } = server();
    const { store, schema } = newStore({ application_name: 'measured' });
    const parley = await parleyOn(payment, { store });
    const numbers = `generate_series(1, ${size}) n`;
    await sql(`
    INSERT INTO ${schema}.subscriptions SELECT n, 'r' || n, '1', md5(n::text) FROM ${numbers};
    INSERT INTO ${schema}.messages (published_at, expires_at, id, topic, state, body)
      SELECT 0, 4e12, n, n % 100, 'kept', '{}' FROM ${numbers};
    ${isAnalyzed ? `ANALYZE ${schema}.subscriptions, ${schema}.messages` : ''}`);
    for (let round = 0; round < 100; round++) {
      const paid = { message: 'paid', correlationKey: 'a', key: `k${round}` };
      if (round % 2 === 0) await parley.publish({ ...paid, keep: 'PT1H' });
      const { id } = await parley.start('P', { input: { order: 'a' } });
      expect((await parley.publish(paid)).reached).toEqual([id]);
    }
    await parley.close();
    const read = await rowsRead(schema);
    expect(read).toBeGreaterThan(300);
    expect(read).toBeLessThan(size / 10);
  },
);

describe('a worker reads a few rows', () => {
  /** Copies a run with these times, and its job. The planner's statistics are from before, unless `analyze`. */
  async function crowded(times: Partial<RunRow>, analyze: boolean) {
    const { sql, newStore } = server();
    const { store: url, schema } = newStore({ application_name: 'measured' });
    const store = await openStore(url, defaultLimits);
    await store.commit(commitOf({ id: 'model', ...times }));
    await sql(`
      ANALYZE;
      INSERT INTO ${schema}.runs (id, bucket, updated_at, wake_at, timer_at, open_count, seq, notice_seq)
        SELECT 'r' || n, bucket, n, wake_at, timer_at + n, 1, 1, 0 FROM ${schema}.runs, generate_series(1, ${size}) n;
      INSERT INTO ${schema}.job (name, id, data)
        SELECT name, md5('r' || n)::uuid, data || jsonb_build_object('run', 'r' || n)
        FROM ${schema}.job, generate_series(1, ${size}) n;
      ${analyze ? 'ANALYZE' : ''}`);
    return { store, schema };
  }

  const cases = [true, false].flatMap((analyze) => [
    { what: 'a backlog of steps', times: { wakeAt: 0 }, turns: 30, analyze },
    { what: 'a backlog of timers', times: { timerAt: 1e12 }, turns: 6, analyze },
    { what: 'far-off timers and retries', times: { timerAt: 4e12, wakeAt: 4e12 }, turns: 0, analyze },
  ]);
  test.for(cases)('of $what (analyzed: $analyze)', async ({ times, turns, analyze }) => {
    const { store, schema } = await crowded(times, analyze);
    const stop = new AbortController();
    const signal = turns > 0 ? stop.signal : AbortSignal.timeout(500);
    let woken = 0;
    async function wake(id: string) {
      if (++woken === turns) stop.abort();
      await store.commit(commitOf({ id }, 2));
      return 'done' as const;
    }
    const work = { concurrency: 3, signal, now: Date.now, wake, onError: expect.unreachable };
    await Promise.all(queues.map((queue) => store.work({ ...work, queue })));
    await store.close();
    expect(woken > 0).toBe(turns > 0);
    // One statement that read them all would be too many. Timers are given their jobs by the hundred.
    expect(await rowsRead(schema)).toBeLessThan(size / 2);
  });
});
