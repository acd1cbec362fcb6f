import { createHash } from 'node:crypto';
import { escaped } from '../contract/escaped.ts';
import type { RunRow } from '../contract/journals.ts';
import { isUnfinished, type Position, type RunQuery, type Tally } from '../contract/listings.ts';
import { soughtParties, storedParties, unknownParties } from '../contract/parties.ts';
import type { Database } from './database.ts';

const runsPerDeletion = 1_000;

/**
 * Runs with the same process, status and lanes share a bucket. A listing picks its buckets and reads one page
 * from each, so that one index serves every filter at a cost that does not grow with the number of runs.
 */
export class Listings {
  readonly #database: Database;
  readonly #schema: string;
  readonly #buckets = new Map<string, string>();

  constructor(database: Database) {
    this.#database = database;
    this.#schema = database.address.schema;
  }

  /** A bucket's number is a hash, so workers agree on it without asking. */
  async bucketOf({ process, status, lanes }: RunRow): Promise<string> {
    const key = JSON.stringify([process, status, lanes.toSorted()]);
    let bucket = this.#buckets.get(key);
    if (bucket !== undefined) return bucket;
    bucket = String(createHash('sha256').update(key).digest().readBigInt64BE());
    await this.#database.query(
      `INSERT INTO ${this.#schema}.buckets VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
      [bucket, escaped(process), status, lanes.map(escaped)],
    );
    this.#buckets.set(key, bucket);
    return bucket;
  }

  async list(query: RunQuery): Promise<Position[]> {
    const { statuses, process, lane, parties, updatedUntil, order, after, limit } = query;
    const schema = this.#schema;
    const [rank, direction, beyond, start] =
      order === 'inbox' ? ['inbox_rank', 'ASC', '>', -Infinity] : ['updated_at', 'DESC', '<', Infinity];
    const isOnPage = `${rank} IS NOT NULL AND (${rank}, id) ${beyond} ($4, $5) AND updated_at <= $6`;
    const ofBuckets = `
      WHERE ($1::text[] IS NULL OR status = ANY ($1))
        AND ($2::text IS NULL OR process = $2)
        AND ($3::text IS NULL OR $3 = ANY (lanes))
      ORDER BY rank ${direction}, id ${direction} LIMIT $7`;
    const values = [
      statuses,
      process && escaped(process),
      lane && escaped(lane),
      after?.rank ?? start,
      after?.id ?? '',
      updatedUntil ?? Infinity,
      limit,
    ];
    if (parties === undefined) {
      return this.#database.query(
        `SELECT id, rank FROM ${schema}.buckets, LATERAL (
           SELECT id, ${rank} AS rank FROM ${schema}.runs WHERE runs.bucket = buckets.bucket AND ${isOnPage}
           ORDER BY ${rank} ${direction}, id ${direction} LIMIT $7
         ) page ${ofBuckets}`,
        values,
      );
    }
    // Materialized, or the planner may walk everybody's runs in order, in the hope of an early match.
    const found = await this.#database.query<Position & { lacks: boolean }>(
      `WITH own AS MATERIALIZED (
         SELECT id, bucket, inbox_rank, updated_at, parties FROM ${schema}.runs WHERE parties && $8::text[]
       )
       SELECT id, rank, lacks FROM ${schema}.buckets JOIN (
         SELECT id, bucket, ${rank} AS rank, parties = '{${unknownParties}}' AS lacks FROM own WHERE ${isOnPage}
       ) page USING (bucket) ${ofBuckets}`,
      [...values, soughtParties(parties)],
    );
    return found.map(({ lacks, ...position }) => (lacks ? { ...position, lacksParties: true } : position));
  }

  async setParties(row: RunRow, seq: number): Promise<void> {
    const set = `UPDATE ${this.#schema}.runs SET parties = $3 WHERE id = $1 AND seq = $2`;
    await this.#database.query(set, [escaped(row.id), seq, storedParties(row)]);
  }

  async countEntries(runs: readonly string[]): Promise<number> {
    const sql = `SELECT coalesce(sum(seq), 0)::float8 AS count FROM ${this.#schema}.runs WHERE id = ANY ($1)`;
    return (await this.#database.query<{ count: number }>(sql, [runs]))[0]!.count;
  }

  countRuns(): Promise<Tally[]> {
    const schema = this.#schema;
    return this.#database.once(`
      SELECT concat('"', process, '"')::json AS process, status, sum(runs)::float8 AS runs,
        sum(open)::float8 AS "openRequests", min(since) AS "openSince"
      FROM (
        SELECT bucket, count(*) AS runs, sum(open_count) AS open, min(open_since) AS since FROM ${schema}.runs
        WHERE bucket = ANY (ARRAY(SELECT bucket FROM ${schema}.buckets WHERE ${isUnfinished}))
        GROUP BY bucket
      ) tallies JOIN ${schema}.buckets USING (bucket) GROUP BY buckets.process, status`);
  }

  async prune(until: number, dryRun: boolean): Promise<number> {
    const schema = this.#schema;
    // The order keeps the planner to the index, however many runs it guesses a bucket to have.
    const old = (limit: number | 'ALL'): string => `
      SELECT id FROM ${schema}.buckets, LATERAL (
        SELECT id FROM ${schema}.runs WHERE runs.bucket = buckets.bucket AND updated_at <= $1
        ORDER BY updated_at LIMIT ${limit}
      ) page WHERE NOT ${isUnfinished} LIMIT ${limit}`;
    const count = async (sql: string): Promise<number> =>
      (await this.#database.once<{ count: number }>(sql, [until]))[0]!.count;
    if (dryRun) return count(`SELECT count(*)::float8 FROM (${old('ALL')}) old`);
    for (let total = 0; ;) {
      const deleted = await count(`
        WITH gone AS (
          DELETE FROM ${schema}.runs WHERE id = ANY (ARRAY(${old(runsPerDeletion)})) RETURNING id
        ),
        journals AS (DELETE FROM ${schema}.commits WHERE run = ANY (ARRAY(TABLE gone))),
        indexed AS (DELETE FROM ${schema}.journal_index WHERE run = ANY (ARRAY(TABLE gone))),
        caches AS (DELETE FROM ${schema}.snapshots WHERE run = ANY (ARRAY(TABLE gone)))
        SELECT count(*)::float8 FROM gone`);
      total += deleted;
      if (deleted === 0) return total;
    }
  }
}
