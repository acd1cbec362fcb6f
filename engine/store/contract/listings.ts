import { unfinishedStatuses, type RunStatus } from '../../api/run.ts';
import type { RunRow } from './journals.ts';

export interface RunQuery {
  readonly statuses?: readonly RunStatus[];
  readonly process?: string;
  readonly lane?: string;
  /** Runs whose row has one of these keys. Others may be listed too, such as those whose keys are unknown. */
  readonly parties?: readonly string[];
  /** Inclusive. */
  readonly updatedUntil?: number;
  /** `latest`: by `updatedAt`, then id, descending. `inbox`: runs with an `inboxRank`, by it, then id. */
  readonly order: 'latest' | 'inbox';
  readonly after?: Position;
  readonly limit: number;
}

/** A run's place in a listing: its id, and the value by which the listing is ordered. */
export interface Position {
  readonly id: string;
  readonly rank: number;
  /** Set in a listing by `parties`, for a run of format 1 that has none stored yet. */
  readonly lacksParties?: true;
}

export function inOrder(order: RunQuery['order']): (one: Position, other: Position) => number {
  const direction = order === 'inbox' ? 1 : -1;
  return (one, other) =>
    direction * (one.rank - other.rank || (one.id < other.id ? -1 : one.id > other.id ? 1 : 0));
}

/** The SQL condition on a bucket whose runs are unfinished. */
export const isUnfinished = `status IN ('${unfinishedStatuses.join("', '")}')`;

/** The unfinished runs of one process that have one status. */
export interface Tally {
  readonly process: string;
  readonly status: RunStatus;
  readonly runs: number;
  readonly openRequests: number;
  /** When the oldest of those opened, if there are any. */
  readonly openSince: number | null;
}

/** Finds runs by the rows that came with their last commits. */
export interface RunListings {
  list(query: RunQuery): Promise<readonly Position[]>;
  /** Stores the row's `parties`, unless the run has moved on from entry `seq`. */
  setParties(row: RunRow, seq: number): Promise<void>;
  /** How many entries the journals of these runs have together. It rises whenever one of them moves. */
  countEntries(runs: readonly string[]): Promise<number>;
  /** In no order. It reads every unfinished run's row. */
  countRuns(): Promise<readonly Tally[]>;
  /** Deletes finished runs last updated at or before `until`, and counts them. */
  prune(until: number, dryRun: boolean): Promise<number>;
}
