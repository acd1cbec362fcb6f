import type { Json, JsonObject } from '../values/json.ts';
import type { Party } from '../values/party.ts';
import type { Question } from '../values/question.ts';
import type { FinalStatus, Passing, RequestKind, RunError } from './run.ts';

/** A file that a run depends on. The store keeps its text under the hash (SHA-256, in hex). */
export type SourceRef = {
  readonly kind: 'diagram' | 'decision' | 'schemas';
  readonly file: string;
  readonly hash: string;
};

/** The parts of a step that can be bound. */
export type Slot = 'handler' | 'judge' | 'input' | 'items' | 'guard';

/** What the user had bound: process id, then slot, then element ids. */
export type Bound = Readonly<Record<string, Partial<Record<Slot, readonly string[]>>>>;

/** `engine` is Parley itself: a condition, a decision table, a call, a precondition, an unbound end. */
export type Resolver = 'handler' | 'judge' | 'outside' | 'clock' | 'engine';

/** What a request is for. The public kinds are all that a diagram of tasks, gateways and events opens. */
export type Purpose =
  | RequestKind
  /** Enter a called process. */
  | 'call'
  /** Write the record of an end event. */
  | 'record'
  /** List the items of a multi-instance activity. */
  | 'items'
  /** Say whether a loop goes on (`yes` or `no`). */
  | 'repeat'
  /** Say whether a multi-instance activity has done enough (`yes` or `no`). */
  | 'enough'
  /** Choose steps of an ad-hoc sub-process. */
  | 'activities'
  /** Say whether its completion condition holds (`yes` or `no`). */
  | 'completion'
  /** See a condition turn false, or the data change for a judge, so that the event can fire again. */
  | 'rearm'
  /** Compute a timer's time. */
  | 'schedule'
  /** Evaluate an element's input mappings, or its output mappings. */
  | 'input'
  | 'output'
  /** Compute what one instance adds to an output collection. */
  | 'collect'
  /** Compute the id of the process to call. */
  | 'callee'
  /** Compute the code of an error or escalation. */
  | 'code'
  /** Compute the correlation key, or the name, of the message that a catch is to wait for. */
  | 'subscribe'
  /** Compute the same for a message that was thrown within the run, from its sender's data. */
  | 'correlate'
  /** Enforce preconditions. */
  | 'check'
  /** Look in the store for an earlier decision. */
  | 'recall'
  /** Go on after a long stretch in which nothing was asked. */
  | 'resume';

type MaybeRemote = {
  /** Set if it came over HTTP or MCP. */
  readonly remote?: true;
};

/** The header, which is always the first entry. */
export type Started = MaybeRemote & {
  readonly type: 'started';
  readonly format: number;
  readonly run: string;
  readonly process: string;
  readonly startAt?: string;
  readonly input: JsonObject;
  readonly metadata?: JsonObject;
  readonly key?: string;
  readonly by?: Party;
  /** Of the published message that started it. */
  readonly correlationKey?: string;
  /** If a schedule started it: the time for which it did. */
  readonly due?: string;
  /** The texts that the run depends on. */
  readonly sources: readonly SourceRef[];
  /** The steps that the user had bound. */
  readonly bound: Bound;
  /** With OpenTelemetry: the span in which the run began, as W3C Trace Context writes it. */
  readonly traceparent?: string;
  /** The run, and the request in it, from which this one was forked. */
  readonly forkedFrom?: { readonly run: string; readonly request: string };
  /** The fields whose values were taken out of this copy of the journal. */
  readonly redacted?: readonly string[];
};

export type Resolution = {
  /**
   * A task's output, a message's payload, a callee's input, mapped variables, a record, or one of `{ items }`,
   * `{ time }`, `{ item }`, `{ process }`, `{ code }` and `{ message, correlationKey }`. For a call or a record,
   * none means the instance's whole data; a callee also gets the names of the loops around it.
   */
  readonly output?: Json;
  /** The ids of flows, or of an ad-hoc sub-process's steps. */
  readonly choice?: readonly string[];
  /** What those flows were called, where a judge or somebody outside chose by name. */
  readonly names?: readonly string[];
  readonly error?: { readonly code: string; readonly message: string; readonly data?: JsonObject };
  /** What a decision table, or a call that waited, was given from outside. Facts do not enter the caller's data. */
  readonly facts?: JsonObject;
  readonly reason?: string;
  /** The judge's own ruling, where a guard changed it. */
  readonly overruled?: {
    readonly choice: readonly string[];
    readonly output?: Json;
    readonly reason?: string;
  };
};

/** A request got its result. */
export type Resolved = Resolution & {
  readonly type: 'resolved';
  readonly request: string;
  readonly resolver: Resolver;
  /** A cycle fired once for this repetition and for all the others that were due by then. */
  readonly skipsMissed?: true;
  /** The code of the question's Standard Schema was not at hand, so its JSON Schema alone checked the answer. */
  readonly unrefined?: true;
  readonly metadata?: JsonObject;
  /** The one that `send` was given. */
  readonly correlationKey?: string;
  /** The `number` of the kept message that it delivers. */
  readonly kept?: number;
  readonly by?: Party;
  readonly key?: string;
} & MaybeRemote;

/** A message that `send` left with the run, since nothing waited for it yet. */
export type Kept = {
  readonly type: 'kept';
  /** Counts from 1 in each run. */
  readonly number: number;
  readonly message: string;
  readonly correlationKey?: string;
  readonly payload?: JsonObject;
  readonly until: string;
  readonly by?: Party;
  readonly key?: string;
} & MaybeRemote;

/** The data was mended, by `update` or by a migration's `transform`. */
export type Updated = MaybeRemote & {
  readonly type: 'updated';
  /** The open request whose data it is. Left out, it is that of the process that was started. */
  readonly seenBy?: string;
  readonly data: JsonObject;
  /** The names that the data no longer has. */
  readonly removed?: readonly string[];
  readonly by?: Party;
  readonly reason?: string;
};

/** Whether other steps were still at work in the worker when a step's trial began. */
export type Trial = 'alone' | 'beside-others';

/** What the world did to a run. A run is rebuilt from these alone. */
export type Move =
  | Started
  | Resolved
  | Kept
  /** A handler or judge is about to run. With `trial`, it is suspected of killing workers. */
  | {
      readonly type: 'attempted';
      readonly request: string;
      readonly attempt: number;
      readonly worker: string;
      /** The step is suspected of killing workers, so no other is begun beside it for a while. */
      readonly trial?: Trial;
    }
  /** The worker has outlived the step's trial, and the attempt goes on. It `isExcused` if another step was at fault. */
  | {
      readonly type: 'cleared';
      readonly request: string;
      /** Another step has been found to kill workers, which explains this one's crashes. */
      readonly isExcused?: true;
    }
  /** A handler returned `wait`; `deadline` is a time by now. */
  | ({ readonly type: 'asked'; readonly request: string } & Question)
  /** A question's `remindEvery` has passed, once or several times, without an answer. */
  | { readonly type: 'reminded'; readonly request: string }
  /** A question, task or choice was given to somebody else. */
  | ({ readonly type: 'passed'; readonly request: string } & Omit<Passing, 'at'> & MaybeRemote)
  /** An attempt went wrong. Without `retryAt` it is an incident. */
  | {
      readonly type: 'faulted';
      readonly request: string;
      readonly attempt: number;
      readonly error: RunError;
      readonly retryAt?: string;
    }
  /** A worker that was stopping gave up its attempt, for another to make. */
  | { readonly type: 'released'; readonly request: string }
  /** Somebody had an incident tried again. */
  | ({ readonly type: 'retried'; readonly request: string; readonly by?: Party } & MaybeRemote)
  | Updated
  /** A handler called `notify`. */
  | { readonly type: 'notified'; readonly request: string; readonly text: string }
  /** An answer was turned away. `sent` keeps it. */
  | {
      readonly type: 'refused';
      readonly request: string;
      readonly code: string;
      readonly message: string;
      readonly by?: Party;
      /** What was sent. */
      readonly sent: JsonObject;
      /** If that was a kept message: its `number`. */
      readonly kept?: number;
    }
  /** The run was cancelled, or was found to be stuck. */
  | ({
      readonly type: 'stopped';
      readonly status: 'cancelled' | 'stuck';
      readonly by?: Party;
      readonly reason?: string;
    } & MaybeRemote);

/** What followed from a move, by the diagram. */
export type Consequence =
  /** The run needs something. `kind` is `task` for a call that a handler stands in for. */
  | {
      readonly type: 'opened';
      readonly request: string;
      readonly kind: Purpose;
      readonly due?: string;
      /** For a record: this end counts only if the main path reaches none. */
      readonly isOnSidePath?: true;
    }
  /** The run no longer needs it. */
  | { readonly type: 'withdrawn'; readonly request: string }
  /** A message or signal thrown inside the run, by the element `from`, resolved the request. */
  | { readonly type: 'caught'; readonly request: string; readonly from: string }
  /** The run is over. */
  | {
      readonly type: 'finished';
      readonly status: FinalStatus;
      readonly end?: string;
      readonly error?: RunError;
    };

export type Timed<What = Move | Consequence> = { readonly at: string } & What;

/** The run was moved to edited diagrams. It is rebuilt from this entry's `history`, and the entries after it. */
export type Migrated = Pick<Started, 'startAt' | 'sources' | 'bound'> & {
  readonly type: 'migrated';
  /** The format whose rules it has from here on. Left out, they are still those of the header. */
  readonly format?: number;
  /** What follows the header on the new diagrams. A number stands for the earlier entry with that `seq`. */
  readonly history: readonly (number | Timed)[];
  /** Earlier ids of requests that were open when their element was renamed, oldest first, and their ids now. */
  readonly formerIds: Readonly<Record<string, string>>;
  /**
   * It was moved by where its tokens stood, with these renames of elements and flows. `history` is then empty: the
   * entries before this one are replayed on their own diagrams. The consequences of the move follow it.
   */
  readonly byPosition?: { readonly rename: Readonly<Record<string, string>> };
};

/** A line of the journal. `seq` counts from 1, which is the `started` header, without gaps. `at` is in UTC. */
export type Entry = { readonly seq: number; readonly at: string } & (Move | Consequence | Migrated);

export function isConsequence(entry: Move | Consequence | Migrated): entry is Consequence {
  return (
    entry.type === 'opened' ||
    entry.type === 'withdrawn' ||
    entry.type === 'caught' ||
    entry.type === 'finished'
  );
}

/** These say only which worker was at work and when, which is no part of what a run did. */
export function isIncidental({ type }: Move | Consequence | Migrated): boolean {
  return type === 'attempted' || type === 'cleared' || type === 'released' || type === 'reminded';
}

/** These are told to people, so a store keeps the latest of them at hand for hooks. */
export function isForPeople({ type }: Move | Consequence | Migrated): boolean {
  return (
    type === 'asked' || type === 'passed' || type === 'updated' || type === 'notified' || type === 'reminded'
  );
}

/** It is written in place of an attempt, and is not the outcome of the one before. */
export function isCrashIncident(entry: Move | Consequence | Migrated): boolean {
  return entry.type === 'faulted' && entry.error.code === 'HANDLER_CRASHED';
}
