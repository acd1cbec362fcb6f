import type { RunStatus } from '../../api/run.ts';
import { escaped } from '../contract/escaped.ts';
import type { JournalIndex } from '../contract/journal-index.ts';
import { longestText, pageSize, startKey } from '../contract/journals.ts';
import type { Commit, JournalPage, RunHead, Snapshot, StoredRun } from '../contract/journals.ts';
import { isSound } from '../contract/pages.ts';
import type { ParleyError } from '../../values/errors.ts';
import type { StoredEntry } from '../sharing/parts.ts';
import type { Stretch } from '../sharing/shared-journals.ts';
import type { Connection, Value } from './connection.ts';
import { commitDecisions } from './decisions.ts';
import { commitText, packEntries, seal, unescaped, unpackEntries, unseal } from './encoding.ts';
import { damagedRow } from './failure.ts';
import { canTake, commitMessages } from './messages.ts';
import { partiesValue } from './parties.ts';
import { canMark, commitMark } from './values.ts';

// A commit's `place` is its run's number in the upper 32 bits and its last `seq` in the lower, so a journal
// is one range of the table, with no index to keep up. Places are beyond what a JavaScript number holds.
const placesAfter = 'place > (?1 << 32) + ?2 AND place < (?1 + 1) << 32';

/** The columns of `runs` that every commit changes, in the order of `movingValues`. */
const moving = 'seq, bucket, updated_at, open_count, open_since';

function movingValues({ row, entries }: Commit<StoredEntry>, bucket: number): Value[] {
  return [entries.at(-1)!.seq, bucket, row.updatedAt, row.open?.count ?? 0, row.open?.since ?? null];
}

/** Those that it may leave as they are. Setting one rewrites a page of its index even then, so it is read first. */
const indexed = ['wake_at', 'timer_at', 'inbox_rank', 'correlation', 'parties', 'notice_seq'];

function indexedValues({ row }: Commit<StoredEntry>): Value[] {
  const { wakeAt = null, timerAt = null, inboxRank = null, correlation = null, noticeSeq } = row;
  return [wakeAt, timerAt, inboxRank, correlation, partiesValue(row), noticeSeq];
}

// Both tables are asked, so that a run that has lost its commits, or commits their run, share with no new one.
const nextNumber = `
  max((SELECT ifnull(max(number), 0) FROM runs), (SELECT ifnull(max(place) >> 32, 0) FROM commits)) + 1`;

const insertRun = `
  INSERT INTO runs (${moving}, ${indexed.join(', ')}, id, start_key, announced_seq, number)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ${nextNumber})
  ON CONFLICT DO NOTHING`;

const findIndexed = `SELECT ${indexed.join(', ')} FROM runs WHERE id = ? AND seq = ?`;

const insertCommit = 'INSERT INTO commits SELECT (number << 32) + seq, ?2 FROM runs WHERE id = ?1';
const deleteSnapshot = 'DELETE FROM snapshots WHERE number = (SELECT number FROM runs WHERE id = ?)';
const insertSnapshot = 'INSERT INTO snapshots SELECT number, ?2, ?3 FROM runs WHERE id = ?1';
const replaceIndexed = 'INSERT OR REPLACE INTO journal_index SELECT number, ?2, ?3 FROM runs WHERE id = ?1';

export function appendCommit(
  connection: Connection,
  commit: Commit<StoredEntry>,
  bucket: number,
  index?: JournalIndex,
): boolean {
  const { row, entries, snapshot } = commit;
  const id = escaped(row.id);
  // Before the write lock is taken, for which other programs may be waiting.
  const body = packEntries(entries);
  return connection.transaction(() => {
    if (!canTake(connection, commit) || !canMark(connection, commit)) return false;
    if (!(entries[0]!.seq === 1 ? addRun : moveRun)(connection, commit, bucket)) return false;
    connection.run(insertCommit, [id, body]);
    if (snapshot) {
      // A REPLACE would take pages for the new one before it frees those of the old.
      connection.run(deleteSnapshot, [id]);
      connection.run(insertSnapshot, [id, snapshot.seq, seal(snapshot)]);
    }
    for (const [name, seq] of index ?? []) connection.run(replaceIndexed, [id, name, seq]);
    commitDecisions(connection, commit);
    commitMessages(connection, commit);
    commitMark(connection, commit);
    return true;
  });
}

function addRun(connection: Connection, commit: Commit<StoredEntry>, bucket: number): boolean {
  const { id, process, key } = commit.row;
  const fixed = [escaped(id), key === undefined ? null : startKey(process, key), commit.announced ?? 0];
  return connection.run(insertRun, [...movingValues(commit, bucket), ...indexedValues(commit), ...fixed]) > 0;
}

function moveRun(connection: Connection, commit: Commit<StoredEntry>, bucket: number): boolean {
  const id = escaped(commit.row.id);
  const before = connection.get<Value[]>(findIndexed, [id, commit.entries[0]!.seq - 1]);
  if (before === undefined) return false;
  const values = movingValues(commit, bucket);
  let columns = moving;
  for (const [index, value] of indexedValues(commit).entries()) {
    if (value === before[index]) continue;
    columns += `, ${indexed[index]}`;
    values.push(value);
  }
  connection.run(`UPDATE runs SET (${columns}) = (?${', ?'.repeat(values.length - 1)}) WHERE id = ?`, [
    ...values,
    id,
  ]);
  return true;
}

/** Deletes runs with their journals and snapshots. Call it in a transaction. */
export function deleteRuns(connection: Connection, runs: readonly [id: string, number: number][]): void {
  for (const [id, number] of runs) {
    connection.run('DELETE FROM runs WHERE id = ?', [id]);
    connection.run(`DELETE FROM commits WHERE ${placesAfter}`, [number, 0]);
    connection.run('DELETE FROM snapshots WHERE number = ?', [number]);
    connection.run('DELETE FROM journal_index WHERE number = ?', [number]);
  }
}

export function lookUp(connection: Connection, run: string, names: readonly string[]): number[] {
  const find =
    'SELECT journal_index.seq FROM runs JOIN journal_index USING (number) WHERE id = ? AND name = ?';
  return names.flatMap((name) => connection.get<[number]>(find, [escaped(run), name]) ?? []);
}

export function readHead(connection: Connection, run: string): RunHead | undefined {
  const find = 'SELECT process, status, updated_at, seq FROM runs JOIN buckets USING (bucket) WHERE id = ?';
  const found = connection.get<[string, RunStatus, number, number]>(find, [escaped(run)]);
  if (found === undefined) return undefined;
  const [process, status, updatedAt, last] = found;
  return { process: unescaped(connection.file, process), status, updatedAt, last };
}

/** The number under which a run's journal is kept, and the `seq` of its last entry. */
type Extent = [number: number, last: number];

function extentOf(connection: Connection, run: string): Extent | undefined {
  return connection.get<Extent>('SELECT number, seq FROM runs WHERE id = ?', [escaped(run)]);
}

export function loadRun(connection: Connection, run: string): StoredRun<StoredEntry> | undefined {
  return connection.reading(() => {
    const extent = extentOf(connection, run);
    if (extent === undefined) return undefined;
    const snapshot = snapshotOf(connection, extent);
    return { ...(snapshot && { snapshot }), ...pageAfter(connection, run, extent, snapshot?.seq ?? 0) };
  });
}

/** A damaged snapshot is only a cache that missed. */
function snapshotOf(connection: Connection, [number, last]: Extent): Snapshot | undefined {
  const find = `SELECT seq, body FROM snapshots WHERE number = ? AND octet_length(body) <= ${longestText}`;
  const [seq, body] = connection.get<[number, unknown]>(find, [number]) ?? [];
  const snapshot = unseal(body) as Snapshot | undefined;
  return snapshot !== undefined && snapshot.seq === seq && seq <= last ? snapshot : undefined;
}

export function readPage(
  connection: Connection,
  run: string,
  after: number,
  until?: number,
): JournalPage<StoredEntry> | undefined {
  return connection.reading(() => {
    const extent = extentOf(connection, run);
    return extent && pageAfter(connection, run, extent, after, until);
  });
}

function pageAfter(
  connection: Connection,
  run: string,
  [number, last]: Extent,
  after: number,
  until = Infinity,
): JournalPage<StoredEntry> {
  const find = `SELECT body FROM commits WHERE ${placesAfter} ORDER BY place`;
  const entries: StoredEntry[] = [];
  let size = 0;
  for (const [body] of after < last ? connection.each<[unknown]>(find, [number, after]) : []) {
    const text = commitText(body);
    const commit = unpackEntries(text);
    if (commit === undefined) throw damagedJournal(connection, run);
    for (const entry of commit) if (entry.seq > after) entries.push(entry);
    size += text.length;
    if (size >= pageSize || after + entries.length >= until) break;
  }
  if (!isSound({ entries, last }, after)) throw damagedJournal(connection, run);
  return { entries, last };
}

export function readStretch(
  connection: Connection,
  run: string,
  stretch: Stretch,
): StoredEntry[][] | undefined {
  const { after, until, size } = stretch;
  // A body that is sure not to fit is not read.
  const find = `SELECT iif(octet_length(body) <= ?4, body, NULL) FROM commits
    WHERE place > (?1 << 32) + ?2 AND place <= (SELECT min(place) FROM commits WHERE place >= (?1 << 32) + ?3)
      AND place >> 32 = ?1 ORDER BY place DESC`;
  return connection.reading(() => {
    const [number] = extentOf(connection, run) ?? [];
    if (number === undefined) return undefined;
    const commits: StoredEntry[][] = [];
    let left = size;
    for (const [body] of connection.each<[unknown]>(find, [number, after, until, size])) {
      const text = commitText(body);
      if (body === null || (left -= text.length) < 0) break;
      const commit = unpackEntries(text);
      if (commit === undefined) throw damagedJournal(connection, run);
      commits.push(commit);
    }
    return commits.reverse();
  });
}

export function damagedJournal({ file }: Connection, run: string): ParleyError {
  return damagedRow(file, `the journal of run ${run}`, run);
}
