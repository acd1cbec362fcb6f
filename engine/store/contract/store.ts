import type { Entry } from '../../api/entry.ts';
import type { RunStatus } from '../../api/run.ts';

/** What a store needs to find a run without reading its journal. Times are milliseconds. */
export interface RunRow {
  readonly id: string;
  readonly process: string;
  /** The start key, unique within the process. */
  readonly key: string | undefined;
  readonly status: RunStatus;
  readonly updatedAt: number;
  /** When a worker should next look: a timer, a retry, or 0 while a step is runnable or in flight. */
  readonly wakeAt: number | undefined;
  /** Set when `wakeAt` is 0 only for steps in flight: another worker is needed only if theirs dies. */
  readonly isClaimed?: boolean;
  /** Folded names of the lanes that have a task or choice open. */
  readonly lanes: readonly string[];
  /** The run's place in the inbox, lowest first (a safe integer); none when nothing is open to people. */
  readonly inboxRank: number | undefined;
  /** How many requests the run's `open` lists, and when the oldest of them opened. */
  readonly open?: { readonly count: number; readonly since: number };
  /** The sequence number of the latest entry that people should hear of, or 0. */
  readonly noticeSeq: number;
}

/** A cache of the run's state after entry `seq`. Deleting it loses nothing. */
export interface Snapshot {
  readonly seq: number;
  readonly state: string;
}

export interface Commit {
  readonly row: RunRow;
  /** At least one, with consecutive sequence numbers. From 1, the commit creates the run. */
  readonly entries: readonly Entry[];
  /** Replaces the one stored. */
  readonly snapshot?: Snapshot;
}

export interface StoredRun {
  readonly snapshot?: Snapshot;
  /** Those after the snapshot, or all. */
  readonly entries: readonly Entry[];
}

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

/** What came of waking a run. */
export type Woken =
  /** Nothing is left to do before the `wakeAt` last committed. */
  | 'done'
  /** A step is in flight elsewhere, or needs a binding that this program lacks: wake it again later. */
  | 'left';

export interface Work {
  readonly concurrency: number;
  readonly signal: AbortSignal;
  readonly now: () => number;
  /** Carries a run on until it rests. It never rejects, and waking a run that is not due is harmless. */
  readonly wake: (run: string) => Promise<Woken>;
  /** A failure that the store will try to get past by itself. */
  readonly onError: (error: unknown) => void;
}

/** Where journals live. Failures are `ParleyError`s with a `STORE_…` or `NEWER_FORMAT` code. */
export interface Store {
  /**
   * Appends atomically and durably. False, with nothing written, if the run's last entry is not the one
   * before `entries[0]`, or if a new run's id or key is taken.
   */
  commit(commit: Commit): Promise<boolean>;
  load(run: string): Promise<StoredRun | undefined>;
  /** The entries after sequence number `after`, or `undefined` if there is no such run. */
  entries(run: string, after: number): Promise<readonly Entry[] | undefined>;
  findByKey(process: string, key: string): Promise<string | undefined>;
  list(query: RunQuery): Promise<readonly Position[]>;
  /** Runs whose `wakeAt` is at or before `now`, earliest first. */
  due(now: number): Promise<readonly string[]>;
  /** In no order. It reads every unfinished run's row. */
  countRuns(): Promise<readonly Tally[]>;
  /** Deletes finished runs last updated at or before `until`, and counts them. */
  prune(until: number, dryRun: boolean): Promise<number>;

  /** Keeps texts by their hashes. Keeping one twice is harmless. */
  keepSources(texts: ReadonlyMap<string, string>): Promise<void>;
  source(hash: string): Promise<string | undefined>;

  /** This program's name as a runner of handlers. `isAlive` holds for it until it closes or dies. */
  registerWorker(): Promise<string>;
  isAlive(worker: string): Promise<boolean>;
  /** Wakes runs as they fall due. Resolves after `signal` aborts, once every `wake` has returned. */
  work(work: Work): Promise<void>;

  /** Runs, in order of id and after the id `after`, whose `noticeSeq` is past what was `announced`. */
  unannounced(
    after: string,
    limit: number,
  ): Promise<readonly { readonly run: string; readonly announced: number }[]>;
  /** The run's mark; 0 if there is no such run. */
  announced(run: string): Promise<number>;
  /** Never lowers the mark. */
  markAnnounced(run: string, seq: number): Promise<void>;
  /** In a store for many workers: whether this is the one that announces, for as long as it keeps asking. */
  isAnnouncer?(): Promise<boolean>;

  close(): Promise<void>;
}

export function isFinal(status: RunStatus): boolean {
  return status !== 'running' && status !== 'waiting' && status !== 'incident';
}
