import { constants } from 'node:buffer';
import type { Entry } from '../../api/entry.ts';
import type { RunStatus } from '../../api/run.ts';
import type { DecisionRow } from './decisions.ts';
import type { MessageChange, SubscriptionChanges } from './messages.ts';
import type { ValueChange } from './values.ts';

/** What a store needs to find a run without reading its journal. Times are milliseconds. */
export interface RunRow {
  readonly id: string;
  readonly process: string;
  /** The start key, unique within the process. That of the run's first commit stands. */
  readonly key: string | undefined;
  /** Stands for the process and the correlation key of the message that started it. Unique, and none once finished. */
  readonly correlation?: string;
  readonly status: RunStatus;
  readonly updatedAt: number;
  /** When the earliest timer, deadline or reminder is due. */
  readonly timerAt: number | undefined;
  /** When a step next needs a worker: the earliest retry, or 0 while one is runnable or claimed. */
  readonly wakeAt: number | undefined;
  /** Set when `wakeAt` is 0 only for claimed steps: another worker is needed only if theirs dies. */
  readonly isClaimed?: boolean;
  /** Folded names of the lanes that have a task or choice open. */
  readonly lanes: readonly string[];
  /** The keys of those whom a request is open to, or who have a part in the run: see values/audience.ts. */
  readonly parties?: readonly string[];
  /** The run's place in the inbox, lowest first (a safe integer); none when nothing is open to people. */
  readonly inboxRank: number | undefined;
  /** How many requests the run's `open` lists, and when the oldest of them opened. */
  readonly open?: { readonly count: number; readonly since: number };
  /** The sequence number of the latest entry that `isForPeople`; 0 if there is none, or `noNotices`. */
  readonly noticeSeq: number;
}

/** A run's key as one text, which is unique within the store. */
export function startKey(process: string, key: string | undefined): string {
  return JSON.stringify([process, key]);
}

/** A cache of the run's state after entry `seq`. Deleting it loses nothing. */
export interface Snapshot {
  readonly seq: number;
  readonly state: string;
}

export interface Commit<Item = Entry> {
  readonly row: RunRow;
  /** At least one, with consecutive sequence numbers. From 1, the commit creates the run. */
  readonly entries: readonly Item[];
  /** Replaces the one stored. */
  readonly snapshot?: Snapshot;
  readonly subscriptions?: SubscriptionChanges;
  /** The kept messages that its entries deliver. */
  readonly taken?: readonly MessageChange[];
  /** What its entries leave to be remembered, oldest first. */
  readonly decisions?: readonly DecisionRow[];
  /** For a new run that is a fork or a copy: its first mark in the outbox. */
  readonly announced?: number;
  /** For a run that a schedule starts. */
  readonly mark?: ValueChange;
}

/** Node cannot make a string of more bytes than this, and a driver that tries may end the process. */
export const longestText = constants.MAX_STRING_LENGTH;

/** A page ends with the commit that brings it to about so many bytes. */
export const pageSize = 4 * 1024 * 1024;

/** A part of a journal that ends where a move's consequences do. It is empty only if nothing follows. */
export interface JournalPage<Item = Entry> {
  readonly entries: readonly Item[];
  /** The `seq` of the journal's last entry, which may be on a later page. */
  readonly last: number;
}

/** The page is the one after the snapshot, or the first. */
export interface StoredRun<Item = Entry> extends JournalPage<Item> {
  readonly snapshot?: Snapshot;
}

/** What is known of a run whatever the state of its journal. */
export interface RunHead extends Pick<RunRow, 'process' | 'status' | 'updatedAt'> {
  readonly last: number;
}

/** Each run's journal. This is the only truth: the other parts of a store follow from what is committed here. */
export interface JournalStore {
  /**
   * Appends atomically and durably. False, with nothing written, if the run's last entry is not the one
   * before `entries[0]`, if a new run's id, key or correlation is taken, if a message to be taken is not kept, or
   * if the mark has changed.
   */
  commit(commit: Commit): Promise<boolean>;
  load(run: string): Promise<StoredRun | undefined>;
  /**
   * The page after sequence number `after`, or `undefined` if there is no such run. It goes no further than the
   * commit that has the entry `until`.
   */
  page(run: string, after: number, until?: number): Promise<JournalPage | undefined>;
  /** The sequence numbers that the journal's index has for these names, in any order: see journal-index.ts. */
  lookUp(run: string, names: readonly string[]): Promise<readonly number[]>;
  head(run: string): Promise<RunHead | undefined>;
  findByKey(process: string, key: string): Promise<string | undefined>;
}

/** The diagrams, decisions and schemas that runs began on. */
export interface SourceStore {
  /** Keeps texts by their hashes. Keeping one twice is harmless. */
  keepSources(texts: ReadonlyMap<string, string>): Promise<void>;
  source(hash: string): Promise<string | undefined>;
}
