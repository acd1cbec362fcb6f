import { escaped } from '../contract/escaped.ts';
import type { RunRow } from '../contract/journals.ts';
import type { RunQuery } from '../contract/listings.ts';
import type { Connection } from './connection.ts';

/**
 * A bucket stands for a process, a status and a set of open lanes. Diagrams decide how many there are, not
 * runs, so a filter picks buckets and one index on runs serves them all, however rare the match.
 */
export class Buckets {
  readonly #connection: Connection;
  /** A bucket is never changed or deleted. */
  readonly #known = new Map<string, number>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Not for use inside a transaction, which could take back a bucket that is remembered. */
  of(row: RunRow): number {
    const label = [escaped(row.process), row.status, JSON.stringify(row.lanes.toSorted())];
    const name = label.join('\n');
    let bucket = this.#known.get(name);
    if (bucket === undefined) {
      this.#connection.run('INSERT OR IGNORE INTO buckets VALUES (NULL, ?, ?, ?)', label);
      const find = 'SELECT bucket FROM buckets WHERE process = ? AND status = ? AND lanes = ?';
      [bucket] = this.#connection.get<[number]>(find, label)!;
      this.#known.set(name, bucket);
    }
    return bucket;
  }
}

/** Selects the buckets that pass a filter, given `bucketFilter` as the first three values. */
export const matchingBuckets = `
  SELECT bucket FROM buckets
  WHERE (?1 IS NULL OR process = ?1)
    AND (?2 IS NULL OR status IN (SELECT value FROM json_each(?2)))
    AND (?3 IS NULL OR EXISTS (SELECT 1 FROM json_each(lanes) AS lane WHERE lanes -> lane.fullkey = ?3))`;

export function bucketFilter(filter: Pick<RunQuery, 'process' | 'statuses' | 'lane'>): (string | null)[] {
  return [
    filter.process === undefined ? null : escaped(filter.process),
    filter.statuses === undefined ? null : JSON.stringify(filter.statuses),
    filter.lane === undefined ? null : JSON.stringify(filter.lane),
  ];
}
