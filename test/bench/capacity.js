// What one step costs on PostgreSQL as the store grows, for the capacity model in docs/guides/operating.md. Linux only.
// Usage: npm run build:bench && node test/bench/capacity.js [waiting runs…]
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createJiti } from 'jiti';
import { createParley } from 'parley-bpmn';
import { openPostgresStore } from './dist/engine/store/postgres/postgres-store.js';
import { input, process as discussion } from './discussions.js';

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000, 1_000_000];
const { startPostgres } = await createJiti(import.meta.url).import('../support/postgres.ts');
const server = await startPostgres({ shared_buffers: '1GB', max_wal_size: '8GB' });
const { store, schema } = server.newStore();
const one = async (sql) => Object.values((await server.sql(sql))[0])[0];

/** The time of the server's processes, living and ended. /proc counts in hundredths of a second. */
function serverMilliseconds(pid = server.pid()) {
  try {
    const times = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 15);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    return [...times.map((time) => time * 10), ...children.map(serverMilliseconds)].reduce((a, b) => a + b);
  } catch {
    return 0;
  }
}

async function costOf(count, work) {
  const logged = () => one("SELECT (pg_current_wal_lsn() - '0/0')::float8");
  const wal = await logged();
  const [cpu, serverCpu, wall] = [process.cpuUsage(), serverMilliseconds(), performance.now()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  const totals = {
    'program ms': (user + system) / 1000,
    'server ms': serverMilliseconds() - serverCpu,
    'elapsed ms': performance.now() - wall,
    'log KB': ((await logged()) - wal) / 1000,
  };
  return Object.fromEntries(
    Object.entries(totals).map(([name, sum]) => [name, +(sum / count).toPrecision(2)]),
  );
}

async function inTurns(items, work, concurrency = 8) {
  const turns = items.values();
  const takeTurns = async () => {
    for (const item of turns) await work(item);
  };
  await Promise.all(Array.from({ length: concurrency }, takeTurns));
}
const times = (count) => Array.from({ length: count });
const each = (items, work, concurrency) => costOf(items.length, () => inTurns(items, work, concurrency));

let judged = 0;
const judges = {
  [discussion]: {
    GW_WhatCameBack: async () => (judged++, { choice: 'settles it', output: { harness: 'cat-harness' } }),
  },
};
const [starter, answerer] = [await createParley({ store }), await createParley({ store })];
const worker = await createParley({ store, judges });
const raw = await openPostgresStore(store);
const start = async (parley, more) => (await parley.start(discussion, { input: { ...input, ...more } })).id;

/** Copies of a run's rows, numbered `from` to `to`. Each takes as much room as the run does. */
async function clone(run, prefix, from, to) {
  const numbers = `(SELECT '${prefix}' || lpad(n::text, 20, '0') AS name, n FROM generate_series(${from}, ${to}) n) names`;
  await server.sql(`
    INSERT INTO ${schema}.runs (id, bucket, updated_at, wake_at, timer_at, inbox_rank, open_since, open_count, seq, notice_seq, announced_seq)
      SELECT name, bucket, updated_at - n, wake_at, timer_at, inbox_rank + n, open_since, open_count, seq, notice_seq, notice_seq
      FROM ${schema}.runs, ${numbers} WHERE id = '${run}';
    INSERT INTO ${schema}.commits (run, seq, token, entries)
      SELECT name, seq, token, replace(entries, run, name) FROM ${schema}.commits, ${numbers} WHERE run = '${run}';
    INSERT INTO ${schema}.job (name, id, data, created_on, start_after, expire_in, retry_limit, keep_until, policy)
      SELECT job.name, md5(names.name)::uuid, data || jsonb_build_object('run', names.name), created_on, start_after, expire_in,
        retry_limit, keep_until, policy
      FROM ${schema}.job, ${numbers} WHERE id = md5('${run}')::uuid`);
  await server.sql('VACUUM ANALYZE');
}

/** Judges `count` of the runs that are due. */
async function workOff(count) {
  const stop = new AbortController();
  const enough = judged + count;
  const working = worker.work({ signal: stop.signal });
  while (judged < enough) await sleep(10);
  stop.abort();
  await working;
}

async function measure(count) {
  const [plain, timed, bound] = [[], [], []];
  const costs = {
    'start a discussion': await each(times(count), async () => plain.push(await start(starter))),
    'the same, with a deadline': await each(times(count), async () =>
      timed.push(await start(starter, { deadline: 'P90D' })),
    ),
    'answer it, to its record': await each(plain, (id) => answerer.answer(id, 'cat-harness')),
    'the same, dropping a deadline': await each(timed, (id) => answerer.answer(id, 'cat-harness')),
  };
  await inTurns(times(count), async () => bound.push(await start(worker)));
  await inTurns(bound, (id) => answerer.answer(id, 'cat-harness'));
  return {
    ...costs,
    "a worker's step": await costOf(count, () => workOff(count)),
    'a page of 50 in the inbox': await each(times(100), () => raw.list({ order: 'inbox', limit: 50 }), 1),
    'a page with a rare status': await each(
      times(100),
      () => raw.list({ order: 'latest', statuses: ['incident'], limit: 50 }),
      1,
    ),
    'a second of an idle worker': await costOf(5, () => worker.work({ signal: AbortSignal.timeout(5_000) })),
    'the gauges': await each(times(3), () => raw.countRuns(), 1),
  };
}

try {
  const bytes = (table) =>
    one(`SELECT sum(pg_total_relation_size(oid))::float8 FROM pg_class
         WHERE relnamespace = '${schema}'::regnamespace AND relkind = 'r' AND relname ~ '${table}'`);
  const sizesNow = () => Promise.all(['^runs', '^commits'].map(bytes));
  await measure(1_000);
  const waiting = await start(starter, { deadline: 'P90D' });
  let filled = 0;
  for (const size of sizes) {
    const before = await sizesNow();
    await clone(waiting, 'w', filled + 1, size);
    const [runs, commits] = (await sizesNow()).map((sum, at) =>
      Math.round((sum - before[at]) / (size - filled)),
    );
    filled = size;
    await server.sql('CHECKPOINT');
    console.log(`\n${size} waiting, each with a deadline. Bytes a run: runs ${runs}, commits ${commits}`);
    console.table(await measure(2_000));
  }

  const due = await start(worker);
  await answerer.answer(due, 'cat-harness');
  // Read as a model for the copies, and so kept from the worker.
  await server.sql(`UPDATE ${schema}.job SET state = 'cancelled' WHERE id = md5('${due}')::uuid`);
  const backlogs = {};
  for (const [from, to] of [
    [1, 10_000],
    [10_001, 100_000],
  ]) {
    await clone(due, 'd', from, to);
    backlogs[`a worker's step, with ${to} due at once`] = await costOf(1_000, () => workOff(1_000));
  }
  console.table(backlogs);
} finally {
  await Promise.all([starter, answerer, worker, raw].map((each) => each.close()));
  await server.remove();
}
