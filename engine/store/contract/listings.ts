import type { RunStatus } from '../../api/run.ts';

export interface RunQuery {
  readonly statuses?: readonly RunStatus[];
  readonly process?: string;
  readonly lane?: string;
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
}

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
  /** In no order. It reads every unfinished run's row. */
  countRuns(): Promise<readonly Tally[]>;
  /** Deletes finished runs last updated at or before `until`, and counts them. */
  prune(until: number, dryRun: boolean): Promise<number>;
}
