import { escaped } from '../contract/escaped.ts';
import type { Position, RunQuery, Tally } from '../contract/listings.ts';
import type { Queue } from '../contract/queue.ts';
import { bucketFilter, matchingBuckets } from './buckets.ts';
import type { Connection, Value } from './connection.ts';
import { damagedRow } from './failure.ts';

const beyond = 2 ** 62;

/** One JSON array for all rows, which is several times cheaper than having libsql hand over each. */
function positionsFrom(select: string, order: string): string {
  return `
    SELECT CAST('[' || ifnull(group_concat('{"id":"' || id || '","rank":' || rank || '}' ORDER BY ${order}), '')
      || ']' AS BLOB)
    FROM (${select})`;
}

// SQLite walks each bucket in order, and leaves it at the first run that would not make the page.
const latest = positionsFrom(
  `SELECT id, updated_at AS rank FROM runs INDEXED BY runs_latest
   WHERE bucket IN (${matchingBuckets}) AND (updated_at, id) < (?4, ?5)
   ORDER BY updated_at DESC, id DESC LIMIT ?6`,
  'rank DESC, id DESC',
);

const inbox = positionsFrom(
  `SELECT id, inbox_rank AS rank FROM runs INDEXED BY runs_inbox
   WHERE bucket IN (${matchingBuckets}) AND inbox_rank IS NOT NULL AND (inbox_rank, id) > (?4, ?5)
     AND updated_at <= ?7
   ORDER BY inbox_rank, id LIMIT ?6`,
  'rank, id',
);

const due: Readonly<Record<Queue, string>> = {
  timers: positionsFrom(
    'SELECT id, timer_at AS rank FROM runs INDEXED BY runs_timers WHERE timer_at <= ?',
    'rank, id',
  ),
  steps: positionsFrom(
    'SELECT id, wake_at AS rank FROM runs INDEXED BY runs_due WHERE wake_at <= ?',
    'rank, id',
  ),
};

const unannounced = positionsFrom(
  `SELECT id, announced_seq AS rank FROM runs INDEXED BY runs_unannounced
   WHERE notice_seq > announced_seq AND id > ? ORDER BY id LIMIT ?`,
  'id',
);

const tallies = `
  SELECT CAST(json_group_array(json_object('process', json('"' || process || '"'), 'status', status,
    'runs', total, 'openRequests', open, 'openSince', since)) AS BLOB)
  FROM (
    SELECT process, status, count(*) AS total, sum(open_count) AS open, min(open_since) AS since
    FROM buckets CROSS JOIN runs INDEXED BY runs_latest USING (bucket)
    WHERE status IN ('running', 'waiting', 'incident') GROUP BY process, status)`;

function rowsOf<Row = Position>(connection: Connection, sql: string, values: readonly Value[]): Row[] {
  const [json] = connection.get<[Buffer]>(sql, values)!;
  try {
    return JSON.parse(json.toString()) as Row[];
  } catch {
    throw damagedRow(connection.file, 'the list of runs');
  }
}

export function listRuns(connection: Connection, query: RunQuery): Position[] {
  const { after, limit, updatedUntil = beyond } = query;
  const filter = bucketFilter(query);
  if (query.order === 'inbox') {
    const from = after ? [after.rank, escaped(after.id)] : [-beyond, ''];
    return rowsOf(connection, inbox, [...filter, ...from, limit, updatedUntil]);
  }
  // The cursor and the age are merged into one bound, as an index can begin at only one.
  const from =
    after && after.rank <= updatedUntil ? [after.rank, escaped(after.id)] : [updatedUntil, '\u{10ffff}'];
  return rowsOf(connection, latest, [...filter, ...from, limit]);
}

export function dueRuns(connection: Connection, queue: Queue, now: number): string[] {
  return rowsOf(connection, due[queue], [now]).map(({ id }) => id);
}

export function countRuns(connection: Connection): Tally[] {
  return rowsOf<Tally>(connection, tallies, []);
}

export function unannouncedRuns(
  connection: Connection,
  after: string,
  limit: number,
): { run: string; announced: number }[] {
  const found = rowsOf(connection, unannounced, [escaped(after), limit]);
  return found.map(({ id, rank }) => ({ run: id, announced: rank }));
}
