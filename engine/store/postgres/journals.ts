import { createHash, randomInt } from 'node:crypto';
import { ParleyError } from '../../values/errors.ts';
import { escaped } from '../contract/escaped.ts';
import type { JournalIndex } from '../contract/journal-index.ts';
import { longestText, pageSize, startKey } from '../contract/journals.ts';
import type { Commit, JournalPage, RunHead, StoredRun } from '../contract/journals.ts';
import { isSound } from '../contract/pages.ts';
import { storedParties } from '../contract/parties.ts';
import type { StoredEntry } from '../sharing/parts.ts';
import type { StoredJournals, Stretch } from '../sharing/shared-journals.ts';
import { concernsMessages, messageParameter } from './commit-messages.ts';
import { commitForm, commitSql, type CommitForm } from './commit-sql.ts';
import type { Listings } from './listings.ts';
import type { Database } from './database.ts';
import { storeError } from './failure.ts';

/** A run's last sequence number, and a page of its commits as a JSON list of lists. */
interface StoredPage {
  readonly last: number;
  readonly commits: string;
}

/** The server adds up the sizes of no more than these to find where a page ends. */
const mostCommitsPerPage = 5_000;

/** Appends to journals and reads them, in one round trip each. A commit is one row, under its last `seq`. */
export class Journals implements StoredJournals {
  readonly #listings: Listings;
  readonly #database: Database;
  readonly #commitSql = new Map<string, string>();
  readonly #pageSql: string;
  readonly #partSql: string;
  readonly #loadSql: string;

  constructor(database: Database, listings: Listings) {
    this.#listings = listings;
    this.#database = database;
    const { schema } = database.address;
    // `octet_length` reads a value's header, and not the value.
    const page = (after: string, limit = ''): string => `runs.seq AS last, (
      SELECT concat('[', string_agg(entries, ',' ORDER BY seq), ']') FROM (
        SELECT seq, entries,
          sum(octet_length(entries)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) - octet_length(entries) AS before
        FROM ${schema}.commits WHERE run = $1 AND seq > ${after} ${limit} ORDER BY seq LIMIT ${mostCommitsPerPage}
      ) sized WHERE before < ${pageSize} AND before + octet_length(entries) < ${longestText - mostCommitsPerPage}
    ) AS commits`;
    this.#pageSql = `SELECT ${page('$2::bigint')} FROM ${schema}.runs WHERE id = $1`;
    const until = `AND seq <= coalesce(
      (SELECT min(seq) FROM ${schema}.commits WHERE run = $1 AND seq >= $3::bigint), runs.seq)`;
    this.#partSql = `SELECT ${page('$2::bigint', until)} FROM ${schema}.runs WHERE id = $1`;
    this.#loadSql = `SELECT snapshots.seq, state, ${page('coalesce(snapshots.seq, 0)')}
      FROM ${schema}.runs LEFT JOIN ${schema}.snapshots
        ON run = id AND snapshots.seq <= runs.seq AND octet_length(state) <= ${longestText}
      WHERE id = $1`;
  }

  async commit(commit: Commit<StoredEntry>, index?: JournalIndex): Promise<boolean> {
    const { row, entries, snapshot } = commit;
    const bucket = await this.#listings.bucketOf(row);
    const { process, key, wakeAt, timerAt } = row;
    const run = escaped(row.id);
    const [before, last] = [entries[0]!.seq - 1, entries.at(-1)!.seq];
    // Tells this commit from an equal one by somebody else.
    const token = randomInt(2 ** 48 - 1);
    const values: unknown[] = [run, last, bucket, row.updatedAt, wakeAt, row.inboxRank, row.noticeSeq];
    values.push(row.open?.count ?? 0, row.open?.since, token, JSON.stringify(entries));
    values.push(before > 0 ? before : key === undefined ? null : keyHash(process, key), timerAt);
    const claimant = entries.findLast((entry) => entry.type === 'attempted')?.worker;
    values.push(claimant && escaped(claimant), row.correlation, storedParties(row));
    if (concernsMessages(commit)) values.push(messageParameter(commit));
    if (before === 0) values.push(commit.announced ?? 0);
    if (commit.decisions) values.push(JSON.stringify(commit.decisions));
    if (index) values.push([...index.keys()], [...index.values()]);
    if (snapshot) values.push(snapshot.seq, snapshot.state);

    const database = this.#database;
    const sql = this.#sqlFor(commitForm(commit, index !== undefined));
    let isInDoubt = false;
    try {
      if ((await database.query(sql, values, () => (isInDoubt = true))).length > 0) return true;
      if (!isInDoubt) return false;
      // The retry has waited for the row lock, so the first try, whose result never arrived, has ended by now.
      const own = `SELECT FROM ${database.address.schema}.commits WHERE run = $1 AND seq = $2 AND token = $3`;
      return (await database.query(own, [run, last, token])).length > 0;
    } catch (error) {
      if (!isInDoubt || !(error instanceof ParleyError)) throw error;
      const doubt = 'The move may have been stored all the same; a call with a key can safely be repeated.';
      throw new ParleyError(error.code, `${error.message} ${doubt}`, { run: row.id });
    }
  }

  async load(run: string): Promise<StoredRun<StoredEntry> | undefined> {
    type Row = StoredPage & { readonly seq: number | null; readonly state: string };
    const [found] = await this.#database.query<Row>(this.#loadSql, [escaped(run)]);
    if (found === undefined) return undefined;
    const { seq, state } = found;
    const page = this.#unpack(run, found, seq ?? 0);
    return seq === null ? page : { snapshot: { seq, state }, ...page };
  }

  async page(run: string, after: number, until = Infinity): Promise<JournalPage<StoredEntry> | undefined> {
    const [found] = await (until === Infinity
      ? this.#database.query<StoredPage>(this.#pageSql, [escaped(run), after])
      : this.#database.query<StoredPage>(this.#partSql, [escaped(run), after, until]));
    return found && this.#unpack(run, found, after);
  }

  async lookUp(run: string, names: readonly string[]): Promise<readonly number[]> {
    const { schema } = this.#database.address;
    const sql = `SELECT seq FROM ${schema}.journal_index WHERE run = $1 AND name = ANY ($2::text[])`;
    return (await this.#database.query<{ seq: number }>(sql, [escaped(run), names])).map(({ seq }) => seq);
  }

  async stretch(run: string, { after, until, size }: Stretch): Promise<StoredEntry[][] | undefined> {
    const { schema } = this.#database.address;
    // No commit is smaller than 50 bytes, which bounds the search. A run with none gives one row of null.
    const sql = `SELECT entries FROM ${schema}.runs LEFT JOIN (
        SELECT seq, entries, sum(octet_length(entries)) OVER (ORDER BY seq DESC ROWS UNBOUNDED PRECEDING) AS size
        FROM ${schema}.commits WHERE run = $1 AND seq > $2
          AND seq <= (SELECT min(seq) FROM ${schema}.commits WHERE run = $1 AND seq >= $3)
        ORDER BY seq DESC LIMIT $4::bigint / 50
      ) sized ON size <= $4::bigint AND octet_length(entries) <= ${longestText}
      WHERE id = $1 ORDER BY sized.seq`;
    const rows = await this.#database.query<{ entries: string | null }>(sql, [
      escaped(run),
      after,
      until,
      size,
    ]);
    if (rows.length === 0) return undefined;
    return rows.flatMap(({ entries }) => (entries === null ? [] : [this.#entriesIn(run, entries, 0)]));
  }

  async head(run: string): Promise<RunHead | undefined> {
    const { schema } = this.#database.address;
    const sql = `
      SELECT concat('"', process, '"')::json AS process, status, updated_at AS "updatedAt", seq AS last
      FROM ${schema}.runs JOIN ${schema}.buckets USING (bucket) WHERE id = $1`;
    return (await this.#database.query<RunHead>(sql, [escaped(run)]))[0];
  }

  async findByKey(process: string, key: string): Promise<string | undefined> {
    const sql = `SELECT id FROM ${this.#database.address.schema}.runs WHERE start_key = $1`;
    return (await this.#database.query<{ id: string }>(sql, [keyHash(process, key)]))[0]?.id;
  }

  #unpack(run: string, { last, commits }: StoredPage, after: number): JournalPage<StoredEntry> {
    const entries = this.#entriesIn(run, commits, after);
    if (!isSound({ entries, last }, after)) throw this.damage(run);
    return { entries, last };
  }

  /** Of one commit, or of a list of them. */
  #entriesIn(run: string, json: string, after: number): StoredEntry[] {
    try {
      return (JSON.parse(json) as StoredEntry[][]).flat().filter(({ seq }) => seq > after);
    } catch {
      throw this.damage(run);
    }
  }

  damage(run: string): ParleyError {
    const problem = `the journal of run ${run} is damaged, and was left as it is. Restore the store from a backup.`;
    return storeError('STORE_DAMAGED', this.#database.address, problem, run);
  }

  #sqlFor(form: CommitForm): string {
    const key = Object.values(form).join();
    let sql = this.#commitSql.get(key);
    if (sql === undefined) this.#commitSql.set(key, (sql = commitSql(this.#database.address, form)));
    return sql;
  }
}

/** A key may be longer than an index entry can be. */
function keyHash(process: string, key: string): Buffer {
  return createHash('sha256').update(startKey(process, key)).digest();
}
