import type { RunStatus } from '../../api/run.ts';
import { hasMoved, type OutboxScope } from '../contract/outbox.ts';
import { escaped } from '../contract/escaped.ts';
import { isUnfinished, inOrder, type Position, type RunQuery, type Tally } from '../contract/listings.ts';
import { soughtParties, unknownParties } from '../contract/parties.ts';
import type { Queue } from '../contract/queue.ts';
import { bucketFilter, matchingBuckets } from './buckets.ts';
import type { Connection, Value } from './connection.ts';
import { unescaped } from './encoding.ts';
import { notInInbox } from './parties.ts';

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

// A page is read for each key, and the pages are merged. Only the inbox's order is that of the index.
const partyRuns = `
  SELECT id, RANK FROM parties CROSS JOIN runs ON id = run
  WHERE party = ?8 AND +bucket IN (${matchingBuckets}) AND updated_at <= ?7`;
const ofParty = {
  latest: `${partyRuns.replace('RANK', 'updated_at')}
    AND (updated_at, id) < (?4, ?5) ORDER BY updated_at DESC, id DESC LIMIT ?6`,
  inbox: `${partyRuns.replace('RANK', 'parties.inbox_rank')}
    AND (parties.inbox_rank, run) > (?4, ?5) AND parties.inbox_rank < ${BigInt(notInInbox)}
    ORDER BY parties.inbox_rank, run LIMIT ?6`,
};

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
  WHERE ${isUnfinished} GROUP BY process, status`;

function positions(connection: Connection, sql: string, values: readonly Value[]): Position[] {
  const rows = connection.all<[id: string, rank: number]>(sql, values);
  return rows.map(([id, rank]) => ({ id: unescaped(connection.file, id), rank }));
}

export function runWithKey(connection: Connection, key: string): string | undefined {
  const found = connection.get<[string]>('SELECT id FROM runs WHERE start_key = ?', [key]);
  return found && unescaped(connection.file, found[0]);
}

function runsOfParties(connection: Connection, query: RunQuery, parties: readonly string[]): Position[] {
  const { order, after, limit, updatedUntil = beyond } = query;
  const from = after ? [after.rank, escaped(after.id)] : [order === 'inbox' ? -beyond : beyond, ''];
  const values = [...bucketFilter(query), ...from, limit, updatedUntil];
  const found = connection.reading(() =>
    soughtParties(parties).flatMap((key) =>
      positions(connection, ofParty[order], [...values, key]).map((position): Position =>
        key === unknownParties ? { ...position, lacksParties: true } : position,
      ),
    ),
  );
  const once = new Map(found.map((position) => [position.id, position]));
  return [...once.values()].sort(inOrder(order)).slice(0, limit);
}

export function listRuns(connection: Connection, query: RunQuery): Position[] {
  if (query.parties) return runsOfParties(connection, query, query.parties);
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
