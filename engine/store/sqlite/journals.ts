import type { Entry } from '../../api/entry.ts';
import { escaped } from '../contract/escaped.ts';
import type { Commit, Snapshot, StoredRun } from '../contract/journals.ts';
import type { Connection } from './connection.ts';
import { packEntries, seal, unpackEntries, unseal } from './encoding.ts';
import { damagedRow, isConflict } from './failure.ts';

// A commit's `place` is its run's number in the upper 32 bits and its last `seq` in the lower, so a journal
// is one range of the table, with no index to keep up.
const placesAfter = (seq: string): string =>
  `place > (runs.number << 32) + ${seq} AND place < (runs.number + 1) << 32`;

const commitsAfter = (seq: string): string =>
  `(SELECT CAST(group_concat(body, char(10)) AS BLOB) FROM commits WHERE ${placesAfter(seq)})`;

const keepBodies = `
  INSERT INTO commits SELECT (number << 32) + CAST(new.seq AS INTEGER), new.body FROM runs WHERE id = new.id;
  INSERT OR REPLACE INTO snapshots
    SELECT number, new.snapshot_seq, new.snapshot FROM runs WHERE new.snapshot IS NOT NULL AND id = new.id;`;

const fields =
  'id, seq, bucket, updated_at, wake_at, timer_at, inbox_rank, open_count, open_since, notice_seq, body, snapshot_seq, snapshot';
const blanks = `SELECT ${Array(14).fill('NULL').join(', ')}`;

// A call into libsql costs as much as writing a page, so triggers make each commit one statement.
// They belong to the connection, and are no part of the file's format.
const procedures = `
  CREATE TEMP VIEW IF NOT EXISTS starting (${fields}, start_key) AS ${blanks};
  CREATE TEMP TRIGGER IF NOT EXISTS start INSTEAD OF INSERT ON starting BEGIN
    INSERT INTO runs VALUES (
      new.id, (SELECT ifnull(max(place) >> 32, 0) + 1 FROM commits), new.start_key,
      new.seq, new.bucket, new.updated_at, new.wake_at, new.inbox_rank, new.open_count, new.open_since,
      new.notice_seq, 0, new.timer_at);
    ${keepBodies}
  END;
  CREATE TEMP VIEW IF NOT EXISTS appending (${fields}, previous) AS ${blanks};
  CREATE TEMP TRIGGER IF NOT EXISTS append INSTEAD OF INSERT ON appending BEGIN
    UPDATE runs
      SET seq = new.seq, bucket = new.bucket, updated_at = new.updated_at, wake_at = new.wake_at,
        timer_at = new.timer_at, inbox_rank = new.inbox_rank, open_count = new.open_count, open_since = new.open_since
      WHERE id = new.id AND seq = new.previous;
    SELECT RAISE(ABORT, 'the run has moved on') WHERE changes() = 0;
    UPDATE runs SET notice_seq = new.notice_seq WHERE id = new.id AND notice_seq != new.notice_seq;
    ${keepBodies}
  END;
  CREATE TEMP TRIGGER IF NOT EXISTS forget AFTER DELETE ON store.runs BEGIN
    DELETE FROM commits WHERE place > old.number << 32 AND place < (old.number + 1) << 32;
    DELETE FROM snapshots WHERE number = old.number;
  END;`;

const start = 'INSERT INTO starting VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
const append = 'INSERT INTO appending VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';

const sinceSnapshot = `
  SELECT runs.seq + 0, ${commitsAfter('ifnull(snapshots.seq, 0)')}, snapshots.seq + 0, CAST(snapshots.body AS BLOB)
  FROM runs LEFT JOIN snapshots USING (number) WHERE id = ?`;

const since = `SELECT seq + 0, ${commitsAfter('min(CAST(?2 AS INTEGER), seq)')} FROM runs WHERE id = ?1`;

export function prepareJournals(connection: Connection): void {
  connection.exec(procedures);
}

export function startKey(process: string, key: string): string {
  return JSON.stringify([process, key]);
}

export function appendCommit(connection: Connection, commit: Commit, bucket: number): boolean {
  const { row, entries, snapshot } = commit;
  const previous = entries[0]!.seq - 1;
  const key = previous === 0 && row.key !== undefined ? startKey(row.process, row.key) : null;
  try {
    connection.run(previous === 0 ? start : append, [
      escaped(row.id),
      previous + entries.length,
      bucket,
      row.updatedAt,
      row.wakeAt ?? null,
      row.timerAt ?? null,
      row.inboxRank ?? null,
      row.open?.count ?? 0,
      row.open?.since ?? null,
      row.noticeSeq,
      packEntries(entries),
      snapshot?.seq ?? null,
      snapshot ? seal(snapshot) : null,
      previous === 0 ? key : previous,
    ]);
    return true;
  } catch (thrown) {
    if (isConflict(thrown)) return false;
    throw thrown;
  }
}

export function loadRun(connection: Connection, run: string): StoredRun | undefined {
  type Row = [last: number, commits: Buffer | null, snapshotSeq: number | null, snapshot: Buffer | null];
  const row = connection.get<Row>(sinceSnapshot, [escaped(run)]);
  if (row === undefined) return undefined;
  const [last, commits, seq, body] = row;
  if (seq === null) return { entries: unpack(connection, run, commits, 0, last) };
  const snapshot = body === null ? undefined : (unseal(body) as Snapshot | undefined);
  if (snapshot?.seq === seq && seq <= last) {
    return { snapshot, entries: unpack(connection, run, commits, seq, last) };
  }
  // A damaged snapshot is only a cache that missed.
  const entries = readEntries(connection, run, 0);
  return entries && { entries };
}

export function readEntries(connection: Connection, run: string, after: number): Entry[] | undefined {
  const from = Math.max(0, Math.floor(after));
  const row = connection.get<[last: number, commits: Buffer | null]>(since, [escaped(run), from]);
  return row && unpack(connection, run, row[1], from, row[0]);
}

function unpack(
  connection: Connection,
  run: string,
  commits: Buffer | null,
  after: number,
  last: number,
): Entry[] {
  const entries = unpackEntries(commits, after, last);
  if (entries === undefined || !(last >= 1))
    throw damagedRow(connection.file, `the journal of run ${run}`, run);
  return entries;
}
