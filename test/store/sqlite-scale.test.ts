import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { RunQuery } from '../../engine/store/contract/listings.ts';
import { Buckets } from '../../engine/store/sqlite/buckets.ts';
import { Connection } from '../../engine/store/sqlite/connection.ts';
import { appendCommit, loadRun } from '../../engine/store/sqlite/journals.ts';
import { dueRuns, indexMovedRuns, listRuns, unannouncedRuns } from '../../engine/store/sqlite/listings.ts';
import { ensureSchema } from '../../engine/store/sqlite/schema.ts';
import { openSqliteStore } from '../../engine/store/sqlite/sqlite-store.ts';
import { scratch } from '../support/scratch.ts';
import { commitOf } from './commits.ts';

const id = (n: number) => `r${String(n).padStart(6, '0')}`;

/** Mostly waiting runs. The first ten are odd in every way, and are the last that a scan would reach. */
function storeOf(size: number) {
  const file = join(scratch(), 'runs.db');
  const connection = new Connection(file);
  onTestFinished(() => connection.close());
  connection.attach();
  ensureSchema(connection);
  connection.exec('PRAGMA store.synchronous = OFF');
  const buckets = new Buckets(connection);
  const commit = (...given: Parameters<typeof commitOf>) => {
    const made = commitOf(...given);
    return appendCommit(connection, made, buckets.of(made.row));
  };
  for (let n = 0; n < size; n++) {
    const usual = { process: `P${n % 3}`, lanes: ['usual'], wakeAt: 1e9 + n, timerAt: 1e9 + n, inboxRank: n };
    const odd = { process: 'Rare', lanes: ['rare'], wakeAt: n, timerAt: n, inboxRank: 1e9, noticeSeq: 1 };
    const status = n < 10 ? 'incident' : n % 5 ? 'waiting' : 'ended';
    const parties = n < 10 ? ['rare'] : ['usual', `person ${n}`];
    commit({ id: id(n), key: id(n), updatedAt: n, status, parties, ...(n < 10 ? odd : usual) });
  }
  return { file, connection, commit };
}

/** How often this thread has read from a file. SQLite reads one page at a time. */
const reads = () => Number(/^syscr: (\d+)/m.exec(readFileSync('/proc/thread-self/io', 'utf8'))![1]);

test.runIf(process.platform === 'linux')('a store ten times as large costs few more pages to use', () => {
  const [small, large] = [1_000, 10_000].map((size) => {
    const { connection, commit } = storeOf(size);
    connection.exec(indexMovedRuns);
    const middle = { id: id(size / 2), rank: size / 2 };
    const list = (query: Partial<RunQuery>) => () =>
      listRuns(connection, { order: 'latest', limit: 50, ...query });
    const operations = {
      start: () => commit({ id: 'new', key: 'new' }),
      answer: () => [loadRun(connection, middle.id), commit({ id: middle.id }, 2)],
      latest: list({}),
      'a later page': list({ after: middle }),
      'by status': list({ statuses: ['waiting', 'ended'] }),
      'by a rare status': list({ statuses: ['incident'] }),
      'by a rare process': list({ process: 'Rare' }),
      'by a rare lane': list({ lane: 'rare' }),
      'by filters that never meet': list({ lane: 'usual', process: 'P1', statuses: ['incident'] }),
      'by age': list({ updatedUntil: 100 }),
      'by age, a later page': list({ updatedUntil: size, after: { id: id(200), rank: 200 } }),
      inbox: list({ order: 'inbox' }),
      'inbox, a later page': list({ order: 'inbox', after: middle }),
      'inbox of a rare lane': list({ order: 'inbox', lane: 'rare' }),
      'runs of a rare party': list({ parties: ['rare', 'none'] }),
      'inbox of a usual party, a later page': list({ order: 'inbox', parties: ['usual'], after: middle }),
      'steps that are due': () => dueRuns(connection, 'steps', 100),
      'timers that are due': () => dueRuns(connection, 'timers', 100),
      unannounced: () => unannouncedRuns(connection, '', 50, 'questions'),
      moved: () => unannouncedRuns(connection, '', 50, 'any'),
    };
    return Object.entries(operations).map(([name, operation]) => {
      // Empties SQLite's cache of pages.
      connection.exec('PRAGMA shrink_memory');
      const before = reads();
      const ofCounting = reads() - before;
      operation();
      return { name, pages: reads() - before - 2 * ofCounting };
    });
  });
  for (const [index, { name, pages }] of large!.entries()) {
    expect(pages, name).toBeGreaterThan(0);
    // The trees are a level deeper. A scan would read ten times as much.
    expect(pages, name).toBeLessThanOrEqual(small![index]!.pages * 2);
  }
});

test('prunes more runs than fit one transaction', async () => {
  const { file, connection } = storeOf(6_010);
  const store = await openSqliteStore(file);
  onTestFinished(() => store.close());
  expect(await store.prune(1e9, false)).toBe(1_200);
  expect(connection.get('SELECT count(*), (SELECT count(*) FROM commits) FROM runs')).toEqual([4_810, 4_810]);
});
