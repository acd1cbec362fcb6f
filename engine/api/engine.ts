// What the channels are handed: a Parley, and the few things of the runtime that are not public.

import type { Logger } from 'pino';
import type { Member } from '../values/audience.ts';
import type { ParleyError } from '../values/errors.ts';
import type { Party } from '../values/party.ts';
import type { Action, People } from './access.ts';
import type { FormProblem } from '../values/form-schema.ts';
import type { Json } from '../values/json.ts';
import type { Bundle } from './bundle.ts';
import type { Entry, Started } from './entry.ts';
import type { NoticeKind } from './notice.ts';
import type { Parley, RunFilter, WorkOptions } from './parley.ts';
import type { OpenRequest, Run } from './run.ts';
import type { Space } from './space.ts';

export interface Engine {
  readonly parley: Parley;
  readonly bundles: readonly Bundle[];
  /** This engine as a caller has it: it reads only what they may see, and moves runs in their name. */
  as(by: Party): Engine;
  readonly people: People;
  /** The party with its roles, as `mayAnswer` takes it. */
  memberOf(party: Party): Member;
  /** Whether `roles` and `authorize` let the party do this to a run. For completing, ask `openTo`. */
  may(party: Party, action: Action, run: string): Promise<boolean>;
  /** The tasks, choices and questions that the party may complete now. */
  openTo(party: Party, run: Run): Promise<readonly OpenRequest[]>;
  /** A run's journal after entry `after`, a few megabytes at a time. Whole, it may not fit in memory. */
  pages(run: string, after?: number): AsyncIterable<readonly Entry[]>;
  /** While it stays the same, so do the first `reach` runs that the store lists for this filter. It reads no run. */
  listingVersion(filter: RunFilter, reach: number): Promise<string>;
  /** While it stays the same, so does what `runs` gives for this filter. None if only reading the runs can tell. */
  pageVersion(filter: RunFilter): Promise<string | undefined>;
  /** The sequence number of the run's last entry. */
  lastSeq(run: string): Promise<number>;
  /** The diagrams that were set aside because they cannot run. Only the MCP server sets any aside. */
  readonly unreadable: readonly UnreadableDiagram[];
  /** The id of the run that this key started. */
  findRun(process: string, key: string): Promise<string | undefined>;
  /** Every element of the diagrams that a run is on. */
  stepsOf(run: string): Promise<readonly DrawnStep[]>;
  /** What an open request's schema or form finds wrong with these values. Nothing is journalled. */
  checkForm(run: string, request: string, data: Json): Promise<readonly FormProblem[]>;
  /** Finds requests in the diagrams that a run is on, which need not be today's. */
  locatorFor(header: Started): Promise<(request: string) => RequestPlace>;
  /** The store's values of this name. The caller vouches for their type. */
  space<Value>(name: string): Space<Value>;
  /** The ids of the runs that have a task or choice open; or of the unfinished ones that have moved since this time. */
  waitingRuns(movedSince?: number): AsyncIterable<string>;
  /** This worker's name in the store. It `isAlive`, to every program on the store, until it closes or dies. */
  worker(): Promise<string>;
  isAlive(worker: string): Promise<boolean>;
  /** By the engine's clock, in milliseconds. */
  now(): number;
  log(): Logger;
  /** One round of `work`: all that is due now, then the notices that are owed. Gives the runs that moved. */
  workOnce(options: Omit<WorkOptions<NoticeKind>, 'signal' | 'grace'>): Promise<readonly Run[]>;
  /**
   * Copies runs, whole, with their diagrams and how far their notices were delivered. A run is copied as
   * far as the other store lacks it, so a copy that was interrupted or has fallen behind can be repeated.
   */
  copyRuns(options: CopyOptions): Promise<CopyCounts>;
}

/**
 * The public `replay` is given a bare Parley, so that carries its own way to read every journal: one that rebuilds
 * no run, and still works once a Parley with a store in memory has been closed.
 */
export const allJournals: unique symbol = Symbol.for('parley.allJournals');

/**
 * An option of `complete`, for a reply that a service has kept since this time, in milliseconds. It goes before any
 * timer or deadline that has come due since and has not fired yet. It is not public, as a caller could claim any time.
 */
export const writtenAt: unique symbol = Symbol('writtenAt');

export interface HasJournals {
  [allJournals](): AsyncIterable<readonly Entry[]>;
}

export interface UnreadableDiagram {
  readonly file: string;
  readonly error: ParleyError;
}

export interface DrawnStep {
  readonly id: string;
  readonly process: { readonly id: string };
  readonly lane: string | undefined;
  readonly role: string | undefined;
  readonly isAdvisory: boolean;
}

interface Named {
  readonly id: string;
  readonly name: string;
}

/** A request's process and element, and the process that the element calls, as far as the diagrams have them. */
export interface RequestPlace {
  readonly process?: Named & {
    readonly nodes: ReadonlyMap<string, Named>;
    readonly flows: ReadonlyMap<string, { readonly name?: string; readonly target: Named }>;
  };
  readonly node?: Named;
  readonly callee?: Named;
  /** The process that called its own. */
  readonly caller?: RequestPlace['process'];
}

export interface CopyOptions {
  /** Left out, the engine's store. */
  readonly from?: { readonly folder: string };
  /** A SQLite file, a `postgres://` URL, or a folder of journals. */
  readonly to: string | { readonly folder: string };
  /** Left out, all. */
  readonly runs?: readonly string[];
  readonly onProgress?: (done: number) => void;
  /** Told of each run that cannot be copied, and the rest go on. Left out, the first is thrown. */
  readonly onRefused?: (run: string, error: ParleyError) => void;
}

export type CopyCounts = Record<'copied' | 'skipped', number>;
