import type { RunStatus } from '../../api/run.ts';
import { hasMoved, type OutboxScope } from '../contract/outbox.ts';
import { escaped } from '../contract/escaped.ts';
import type { Position, RunQuery, Tally } from '../contract/listings.ts';
import type { Queue } from '../contract/queue.ts';
import { bucketFilter, matchingBuckets } from './buckets.ts';
import type { Connection, Value } from './connection.ts';
import { unescaped } from './encoding.ts';

const beyond = 2 ** 62;

// SQLite walks each bucket in order, and leaves it at the first run that would not make the page.
const latest = `
  SELECT id, updated_at FROM runs INDEXED BY runs_latest
  WHERE bucket IN (${matchingBuckets}) AND (updated_at, id) < (?4, ?5)
  ORDER BY updated_at DESC, id DESC LIMIT ?6`;

const inbox = `
  SELECT id, inbox_rank FROM runs INDEXED BY runs_inbox
  WHERE bucket IN (${matchingBuckets}) AND inbox_rank IS NOT NULL AND (inbox_rank, id) > (?4, ?5)
    AND updated_at <= ?7
  ORDER BY inbox_rank, id LIMIT ?6`;

const due: Readonly<Record<Queue, string>> = {
  timers: 'SELECT id, timer_at FROM runs INDEXED BY runs_timers WHERE timer_at <= ? ORDER BY timer_at, id',
  steps: 'SELECT id, wake_at FROM runs INDEXED BY runs_due WHERE wake_at <= ? ORDER BY wake_at, id',
};

/** Each commit has to rewrite this index, so a store gets it only when a hook asks for more than questions and notes. */
export const indexMovedRuns = `CREATE INDEX IF NOT EXISTS store.runs_moved ON runs (id) WHERE ${hasMoved}`;

const unannounced: Readonly<Record<OutboxScope, string>> = {
  questions: `
    SELECT id, announced_seq FROM runs INDEXED BY runs_unannounced
    WHERE notice_seq > announced_seq AND id > ? ORDER BY id LIMIT ?`,
  any: `
    SELECT id, announced_seq FROM runs INDEXED BY runs_moved
    WHERE ${hasMoved} AND id > ? ORDER BY id LIMIT ?`,
};

const tallies = `
  SELECT process, status, count(*), sum(open_count), min(open_since)
  FROM buckets CROSS JOIN runs INDEXED BY runs_latest USING (bucket)
  WHERE status IN ('running', 'waiting', 'incident') GROUP BY process, status`;

function positions(connection: Connection, sql: string, values: readonly Value[]): Position[] {
  const rows = connection.all<[id: string, rank: number]>(sql, values);
  return rows.map(([id, rank]) => ({ id: unescaped(connection.file, id), rank }));
}

export function runWithKey(connection: Connection, key: string): string | undefined {
  const found = connection.get<[string]>('SELECT id FROM runs WHERE start_key = ?', [key]);
  return found && unescaped(connection.file, found[0]);
}

export function listRuns(connection: Connection, query: RunQuery): Position[] {
  const { after, limit, updatedUntil = beyond } = query;
  const filter = bucketFilter(query);
  if (query.order === 'inbox') {
    const from = after ? [after.rank, escaped(after.id)] : [-beyond, ''];
    return positions(connection, inbox, [...filter, ...from, limit, updatedUntil]);
  }
  // The cursor and the age are merged into one bound, as an index can begin at only one.
  const from =
    after && after.rank <= updatedUntil ? [after.rank, escaped(after.id)] : [updatedUntil, '\u{10ffff}'];
  return positions(connection, latest, [...filter, ...from, limit]);
}

export function dueRuns(connection: Connection, queue: Queue, now: number): string[] {
  return positions(connection, due[queue], [now]).map(({ id }) => id);
}

export function countRuns(connection: Connection): Tally[] {
  type Row = [process: string, status: RunStatus, runs: number, open: number, since: number | null];
  return connection.all<Row>(tallies).map(([process, status, runs, openRequests, openSince]) => ({
    process: unescaped(connection.file, process),
    status,
    runs,
    openRequests,
    openSince,
  }));
}

export function unannouncedRuns(
  connection: Connection,
  after: string,
  limit: number,
  scope: OutboxScope,
): { run: string; announced: number }[] {
  const found = positions(connection, unannounced[scope], [escaped(after), limit]);
  return found.map(({ id, rank }) => ({ run: id, announced: rank }));
}
