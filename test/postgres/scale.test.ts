import { expect, test } from 'vitest';
import type { RunQuery } from '../../engine/store/contract/listings.ts';
import { openStore } from '../../engine/store/open-store.ts';
import { defaultLimits } from '../../engine/values/limits.ts';
import { eventually } from '../durability/site.ts';
import { commitOf } from '../store/commits.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();
const size = 50_000;

test('listing, moving and polling read a few rows of a large store', async () => {
  const { sql, newStore } = server();
  const { store: url, schema } = newStore({ application_name: 'measured' });
  const store = await openStore(url, defaultLimits);
  await store.commit(commitOf({ id: 'usual', lanes: ['usual'], wakeAt: 4e12, inboxRank: 0 }));
  await store.commit(
    commitOf({ id: 'rare', process: 'Rare', lanes: ['rare'], status: 'incident', inboxRank: 1e9 }),
  );
  const numbers = `generate_series(1, ${size}) n`;
  await sql(`
    INSERT INTO ${schema}.runs (id, bucket, updated_at, wake_at, inbox_rank, open_count, seq, notice_seq)
      SELECT 'r' || n, bucket, n, wake_at, n, 1, 1, 0 FROM ${schema}.runs, ${numbers} WHERE id = 'usual';
    INSERT INTO ${schema}.commits SELECT token, seq, 'r' || n, entries FROM ${schema}.commits, ${numbers} WHERE run = 'usual';
    INSERT INTO ${schema}.job (name, data, start_after)
      SELECT name, data, CASE WHEN n % 2 = 0 THEN start_after ELSE now() END FROM ${schema}.job, ${numbers};
    ANALYZE`);
  // A connection reports its counts as it ends.
  const rowsRead = async (ending: string) => {
    await eventually(() => sql('SELECT FROM pg_stat_activity WHERE application_name = $1', [ending])).toEqual(
      [],
    );
    const [{ read }] = await sql(
      `SELECT ((SELECT sum(seq_tup_read) FROM pg_stat_user_tables WHERE schemaname = $1 AND relname <> 'queue')
        + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE schemaname = $1))::int AS read`,
      [schema],
    );
    return read;
  };

  const middle = { id: 'r', rank: size / 2 };
  const queries: Partial<RunQuery>[] = [
    {},
    { after: middle },
    { statuses: ['incident'] },
    { process: 'Rare' },
    { lane: 'rare' },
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
    await store.due('steps', 1);
    await store.prune(size, false);
  }
  // Half the jobs are due, as after an outage.
  const stop = new AbortController();
  let woken = 0;
  const wake = async () => (++woken === 30 && stop.abort(), 'done' as const);
  await store.work({
    queue: 'steps',
    concurrency: 3,
    signal: stop.signal,
    now: Date.now,
    wake,
    onError: expect.unreachable,
  });
  await store.close();
  const read = await rowsRead('measured');
  expect(read).toBeGreaterThan(300);
  expect(read).toBeLessThan(size / 10);
});
