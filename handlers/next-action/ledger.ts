import type { ReadRuns } from '../../engine/api/run-reader.ts';
import type { JsonObject } from '../../engine/index.ts';
import { fileReads } from '../../engine/values/read-file.ts';
import { isPostgres } from '../../engine/values/store-address.ts';

export const statuses = ['PENDING', 'RUNNING', 'COMPLETED', 'FAILED', 'CANCELLED'] as const;

export function statusIn(written: unknown): Line['status'] | undefined {
  const spelt = typeof written === 'string' ? written.trim().toUpperCase() : '';
  return statuses.find((status) => status === spelt);
}

/** What a ledger says of a task. */
export interface Line {
  /** For people, such as "line 12 of the ledger". */
  readonly place: string;
  readonly status: (typeof statuses)[number];
  /** Every binding field, with null for those that the line lacks. */
  readonly binding: JsonObject;
  readonly fallback_status: string | null;
  /** The end event that a stored run reached. */
  readonly end?: string;
}

/** How far a file has been read, and what shows that it is still the same file. */
interface Cursor {
  readonly offset: number;
  readonly lines: number;
  readonly encoding: string;
  readonly inode: string;
  readonly size: number;
  readonly modified: string;
  /** A hash of the file's first bytes, and of those just before `offset`. */
  readonly seam: string;
}

/** All that is needed to read on, as JSON, so that a watch can be carried on by another program. */
export interface Reading {
  /** For each task that was asked about, in that order, the line that stands. */
  readonly lines: readonly (Line | null)[];
  readonly cursor?: Cursor;
  /** What follows the last line break, if anything does. `lines` leaves it out, as it is read again. */
  readonly tail?: {
    readonly number: number;
    readonly isWhole: boolean;
    /** Set if it is whole, and about one of the tasks. `lines` then has none for that task. */
    readonly task?: string;
    readonly line?: Line | null;
  };
}

export interface Ledger {
  /** `undefined` while there is no ledger. */
  read(before: Reading | undefined, signal: AbortSignal): Promise<Reading | undefined>;
  close(): Promise<void>;
}

/** By its name alone: opening a SQLite file to look would drop the locks that this program holds on it. */
export function isStore(ledger: string): boolean {
  return isPostgres(ledger) || /\.(?:db|sqlite3?)$/i.test(ledger);
}

export async function openLedger(
  ledger: string,
  tasks: readonly string[],
  readRuns: ReadRuns,
): Promise<Ledger> {
  fileReads.publish(ledger);
  return isStore(ledger)
    ? (await import('./store-ledger.ts')).storeLedger(ledger, tasks, readRuns)
    : (await import('./file-ledger.ts')).fileLedger(ledger, tasks);
}
