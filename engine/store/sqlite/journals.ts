import type { Entry } from '../../api/entry.ts';
import { escaped } from '../contract/escaped.ts';
import type { Commit, Snapshot, StoredRun } from '../contract/journals.ts';
import type { Connection } from './connection.ts';
import { packEntries, seal, unpackEntries, unseal } from './encoding.ts';
import { damagedRow } from './failure.ts';

// A commit's `place` is its run's number in the upper 32 bits and its last `seq` in the lower, so a journal
// is one range of the table, with no index to keep up. Places are beyond what a JavaScript number holds.
const placesAfter = 'place > (?1 << 32) + ?2 AND place < (?1 + 1) << 32';

/** The columns of `runs` that every commit sets, in the order of `columnValues`. */
const columns = 'seq, bucket, updated_at, wake_at, timer_at, inbox_rank, open_count, open_since';
const slots = '?, ?, ?, ?, ?, ?, ?, ?';

function columnValues({ row, entries }: Commit, bucket: number): (number | null)[] {
  return [
    entries.at(-1)!.seq,
    bucket,
    row.updatedAt,
    row.wakeAt ?? null,
    row.timerAt ?? null,
    row.inboxRank ?? null,
    row.open?.count ?? 0,
    row.open?.since ?? null,
  ];
}

const insertRun = `
  INSERT INTO runs (${columns}, id, start_key, notice_seq, announced_seq, number)
  VALUES (${slots}, ?, ?, ?, 0, (SELECT ifnull(max(place) >> 32, 0) + 1 FROM commits))
  ON CONFLICT DO NOTHING`;

const updateRun = `UPDATE runs SET (${columns}) = (${slots}) WHERE id = ? AND seq = ?`;

// Apart from the other columns, as setting it rewrites an index even if it stays the same.
const updateNotice = 'UPDATE runs SET notice_seq = ?2 WHERE id = ?1 AND notice_seq != ?2';

const insertCommit = 'INSERT INTO commits SELECT (number << 32) + seq, ?2 FROM runs WHERE id = ?1';
const replaceSnapshot = 'INSERT OR REPLACE INTO snapshots SELECT number, ?2, ?3 FROM runs WHERE id = ?1';

export function startKey(process: string, key: string): string {
  return JSON.stringify([process, key]);
}

export function appendCommit(connection: Connection, commit: Commit, bucket: number): boolean {
  const { row, entries, snapshot } = commit;
  const id = escaped(row.id);
  const previous = entries[0]!.seq - 1;
  const values = columnValues(commit, bucket);
  return connection.transaction(() => {
    if (previous === 0) {
      const key = row.key === undefined ? null : startKey(row.process, row.key);
      if (connection.run(insertRun, [...values, id, key, row.noticeSeq]) === 0) return false;
    } else {
      if (connection.run(updateRun, [...values, id, previous]) === 0) return false;
      connection.run(updateNotice, [id, row.noticeSeq]);
    }
    connection.run(insertCommit, [id, packEntries(entries)]);
    if (snapshot) connection.run(replaceSnapshot, [id, snapshot.seq, seal(snapshot)]);
    return true;
  });
}

/** Deletes runs with their journals and snapshots. Call it in a transaction. */
export function deleteRuns(connection: Connection, runs: readonly [id: string, number: number][]): void {
  for (const [id, number] of runs) {
    connection.run('DELETE FROM runs WHERE id = ?', [id]);
    connection.run(`DELETE FROM commits WHERE ${placesAfter}`, [number, 0]);
    connection.run('DELETE FROM snapshots WHERE number = ?', [number]);
  }
}

/** Where a run's journal is kept, and the `seq` of its last entry. */
type Head = [number: number, last: number];

function headOf(connection: Connection, run: string): Head | undefined {
  return connection.get<Head>('SELECT number, seq FROM runs WHERE id = ?', [escaped(run)]);
}

export function loadRun(connection: Connection, run: string): StoredRun | undefined {
  return connection.reading(() => {
    const head = headOf(connection, run);
    if (head === undefined) return undefined;
    const snapshot = snapshotOf(connection, head);
    const entries = entriesAfter(connection, run, head, snapshot?.seq ?? 0);
    return snapshot ? { snapshot, entries } : { entries };
  });
}

/** A damaged snapshot is only a cache that missed. */
function snapshotOf(connection: Connection, [number, last]: Head): Snapshot | undefined {
  const find = 'SELECT seq, body FROM snapshots WHERE number = ?';
  const [seq, body] = connection.get<[number, unknown]>(find, [number]) ?? [];
  const snapshot = unseal(body) as Snapshot | undefined;
  return snapshot !== undefined && snapshot.seq === seq && seq <= last ? snapshot : undefined;
}

export function readEntries(connection: Connection, run: string, after: number): Entry[] | undefined {
  return connection.reading(() => {
    const head = headOf(connection, run);
    return head && entriesAfter(connection, run, head, Math.max(0, Math.floor(after)));
  });
}

function entriesAfter(connection: Connection, run: string, [number, last]: Head, after: number): Entry[] {
  if (last >= 1 && after >= last) return [];
  const find = `SELECT body FROM commits WHERE ${placesAfter} ORDER BY place`;
  const entries = unpackEntries(connection.all<[unknown]>(find, [number, after]).flat(), after, last);
  if (entries === undefined || !(last >= 1))
    throw damagedRow(connection.file, `the journal of run ${run}`, run);
  return entries;
}
