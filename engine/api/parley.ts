import type { Logger } from 'pino';
import type { JsonSchema } from '../values/json.ts';
import type { Limits } from '../values/limits.ts';
import type { Party } from '../values/party.ts';
import type { Reply } from '../values/reply.ts';
import type { Accounts, Authorize } from './access.ts';
import type { Bindings, Choice, Context, Policy } from './bindings.ts';
import type { DecisionFilter, DecisionPage, RememberedDecision } from './decisions.ts';
import type { Entry } from './entry.ts';
import type { NoticeHook, NoticeKind, UsualNoticeKind } from './notice.ts';
import type { Precondition, Run, RunStatus } from './run.ts';

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
}

export interface ParleyOptions extends Bindings {
  /** Files or folders. The bundled processes are always there; one of yours with the same id replaces it. */
  readonly diagrams?: readonly string[];
  /** A SQLite file or a `postgres://` URL; left out, memory. */
  readonly store?: string;
  readonly clock?: Clock;
  /** The parent of every handler's `log`; by default, it writes to standard error. */
  readonly logger?: Logger;
  /** For handlers and judges that have no policy of their own. */
  readonly policy?: Policy;
  readonly limits?: Partial<Limits>;
  /** With `wait`, a step whose callee or decision is not loaded waits as a plain task or choice. */
  readonly missingCalls?: 'error' | 'wait';
  /** With `once`, a cycle that is overdue by several repetitions fires once for them all. `each` by default. */
  readonly missedCycles?: 'each' | 'once';
  /** Has `tick` and `work` start runs at timer start events: those of all processes, or of these. */
  readonly schedules?: boolean | readonly string[];
  /** The folder in which `file-exists` preconditions look; the working directory by default. */
  readonly workspace?: string;
  /** Folders, files and store URLs outside the workspace that a run with input from HTTP or MCP may name. */
  readonly allowedPaths?: readonly string[];
  /** False has bpmn-engine compute every move afresh. Only speed depends on it. */
  readonly rememberMoves?: boolean;
  /** Who holds each role, lane or candidate group: people's ids, and `agent:ID`. Left out, nobody is limited by one. */
  readonly roles?: Readonly<Record<string, readonly string[]>>;
  /** Asked about each call that names its caller, after `roles` have allowed it. Anything but true gives `FORBIDDEN`. */
  readonly authorize?: Authorize;
  /** Each person's accounts, by their id. */
  readonly people?: Readonly<Record<string, Accounts>>;
}

export interface CallOptions {
  /** Whose word it is. Parley trusts its caller; the channels set it from a credential. */
  readonly by?: Party;
  /**
   * Makes repeating the call harmless, also after a migration. Other content under the same key is refused.
   */
  readonly key?: string;
  /**
   * False resolves as soon as the move is stored, not when the run rests. A handler that calls on its own run
   * has to pass false.
   */
  readonly wait?: boolean;
}

export interface StartOptions extends CallOptions {
  readonly input?: object;
  /** The start event, where the process has several. */
  readonly startAt?: string;
  /** Kept in the journal and handed to hooks. It is no part of the data. */
  readonly metadata?: object;
}

export interface CompleteOptions extends CallOptions {
  /** A task's output, or the facts for a decision table. */
  readonly output?: object;
  readonly choice?: Choice;
  /** Ends the task with a BPMN error. */
  readonly error?: { readonly code: string; readonly message?: string; readonly data?: object };
  /** A remark that the journal keeps. */
  readonly reason?: string;
  /** Kept in the journal and handed to hooks. It is no part of the data. */
  readonly metadata?: object;
}

export interface AnswerOptions extends CallOptions {
  /** Needed when several questions are open to `by`. */
  readonly request?: string;
}

export interface SendOptions extends CallOptions {
  readonly message?: string;
  readonly signal?: string;
  /** For a message: which catch it is for. A number is the same key as its text. */
  readonly correlationKey?: string | number;
  /** It enters the data as a step's output does. */
  readonly payload?: object;
  /** For a message: how long to store it if nothing waits for it yet, as an ISO 8601 duration. */
  readonly keep?: string;
}

/** What came of `publish`, with the ids of runs. */
export interface Published {
  /** Those that were waiting for it: at most one for a message. */
  readonly reached: readonly string[];
  readonly started: readonly string[];
  /** Set if nothing waits for the message yet. */
  readonly keptUntil?: string;
}

export interface PassOptions extends Omit<CallOptions, 'key'> {
  /** Who is to have it. It needs an `id`. */
  readonly to: Party;
  /** A request's id or its element. Needed when several are open to `by`. */
  readonly request?: string;
  readonly reason?: string;
}

export interface UpdateOptions extends Omit<CallOptions, 'key'> {
  /** Merged into the data, as a step's output is. */
  readonly data: object;
  /** An open request, or its element, to mend the data that it sees: that of a called process, or its local variables. */
  readonly request?: string;
  /** A remark that the journal keeps. */
  readonly reason?: string;
}

export interface RunFilter {
  readonly status?: RunStatus | readonly RunStatus[];
  readonly process?: string;
  /** Runs with a task or choice open in the lane of this name. */
  readonly lane?: string;
  /** Runs with a task or choice that this party may complete. */
  readonly openTo?: Party;
  /** Runs that have not moved for this long: an ISO 8601 duration. */
  readonly olderThan?: string;
  /** Only runs with a task or choice open: nearest deadline first, then the longest waiting. */
  readonly inbox?: boolean;
  /**
   * Words that are all in a run's id, key, subject, process, end, errors or open steps. One call looks through
   * 1,000 runs at most, so a page may be short or empty and still have a `next`.
   */
  readonly search?: string;
  /** Only runs that hold an incident, are stuck, have failed, or have a step that no program takes up. Paged as `search` is. */
  readonly needsAttention?: boolean;
  /** 50 by default, 1,000 at most. */
  readonly limit?: number;
  /** The `next` of the page before. */
  readonly after?: string;
}

export interface RunPage {
  /** Latest moved first, except in the inbox. */
  readonly runs: readonly Run[];
  readonly next?: string;
}

export interface WorkOptions<Kind extends NoticeKind = UsualNoticeKind> {
  /** Stops the work. */
  readonly signal?: AbortSignal;
  /** Runs whose handlers are at work at once; 10 by default. Timers and notices do not wait for them. */
  readonly concurrency?: number;
  /** Milliseconds that steps in flight get to finish after `signal`, before they are handed back. */
  readonly grace?: number;
  /**
   * Told of each notice at least once: of several at a time, and of one run's in their order. A notice at which it
   * throws, or takes 30 seconds, is delivered again later. `signal` aborts when Parley stops waiting for it.
   */
  readonly onNotice?: NoticeHook<Kind>;
  /** The kinds that `onNotice` is told of; `question` and `note` by default. */
  readonly notices?: readonly Kind[];
  /** For the hook's `link`: where people reach `parley serve`. PARLEY_URL, or else its own default, if left out. */
  readonly url?: string;
  /**
   * The server's secret, or a function that gives it for each link. Left out, it is found as the server finds
   * it; `link` throws where there is none, as for runs in memory.
   */
  readonly secret?: string | (() => string);
}

export interface ProcessInfo {
  readonly id: string;
  readonly name: string;
  readonly documentation?: string;
  readonly file: string;
  /** Set when Parley ships a process of this id: its name on the command line. */
  readonly bundledAs?: string;
  /** Whether it comes from the `diagrams` option. */
  readonly supplied: boolean;
  /** Whether it is a place to begin: no other process calls it, and it is not the discussion. */
  readonly entry: boolean;
  readonly calls: readonly string[];
  readonly starts: readonly { readonly id: string; readonly name: string }[];
  readonly preconditions: readonly Precondition[];
  readonly input?: JsonSchema;
}

/** One process as a run has it: the diagram that the run is on, and where its tokens have been. */
export interface ProcessTrace {
  readonly process: string;
  readonly name: string;
  readonly xml: string;
  /** All that a token has reached. */
  readonly elements: readonly string[];
  /** Those of them that none has passed: it waits there, or the step failed or was withdrawn. */
  readonly unfinished?: readonly string[];
  readonly flows: readonly string[];
  /** In the trace of one run: each time that the process was started or called, in order. */
  readonly instances?: readonly InstanceTrace[];
}

export interface InstanceTrace {
  /** What the ids of its requests begin with, such as `A_Ask:2/`. Empty for the process that was started. */
  readonly path: string;
  readonly elements: readonly string[];
  /** Those of them that the latest token to reach them has not passed. */
  readonly unfinished: readonly string[];
  readonly flows: readonly string[];
}

/** With none of `reply`, `output`, `choice` and `error`, the fork rests at the request. */
export interface ForkOptions extends Omit<CompleteOptions, 'key' | 'metadata'> {
  /** A request's id, or the element of exactly one request in the journal. */
  readonly at: string;
  /** As for `answer`. */
  readonly reply?: string | null | Reply;
}

export interface MigrateOptions {
  /** Left out, every unfinished run of a process that is loaded. */
  readonly runs?: readonly string[];
  readonly process?: string;
  /** Elements and flows: the old id, and the new one. */
  readonly rename?: Readonly<Record<string, string>>;
  /** Moves each run by where its tokens stand, whatever way they came. It cannot be replayed or forked afterwards. */
  readonly byPosition?: boolean;
  /** Gives the data that a run is to have on today's diagram. It is called for the process that was started. */
  transform?(
    this: void,
    data: Context['data'],
    about: Pick<Migration, 'run' | 'process'>,
  ): object | Promise<object>;
  readonly dryRun?: boolean;
  readonly onProgress?: (done: number) => void;
}

export interface Migration {
  readonly run: string;
  readonly process: string;
  /** `current`: it is on today's diagrams already. In a dry run, `migrated` is what would happen. */
  readonly outcome: 'migrated' | 'current' | 'left';
  /** Why it was left, such as where its journal and the diagram part. */
  readonly reason?: string;
}

/**
 * A call that moves a run first fires its overdue timers. One that is rejected throws a `ParleyError` and
 * moves no token, and a refused answer is journalled. A request's id names one occurrence, while an element
 * names whatever is open there now: so name the request, or give a `key`, in a call that may be repeated.
 */
export interface Parley {
  /** With a `key`, starting twice gives the same run. */
  start(process: string, options?: StartOptions): Promise<Run>;
  /** `request` is a request's id, or the element of exactly one open request. */
  complete(run: string, request: string, options?: CompleteOptions): Promise<Run>;
  /** Replies to the question that is open to `by`. A string is `{ text }`, and `null` is silence. */
  answer(run: string, reply: string | null | Reply, options?: AnswerOptions): Promise<Run>;
  /** Sends this run a message or a signal, by its name or id. */
  send(run: string, options: SendOptions): Promise<Run>;
  /** A message goes to the one run that waits for it, or starts those that begin with it. A signal does both, for all. */
  publish(options: SendOptions): Promise<Published>;
  // Two signatures, so that `ids.map(parley.get)` compiles.
  /** The run as it is stored. It moves nothing. */
  get(run: string): Promise<Run>;
  /** With `data`, also the run's data. */
  get(run: string, options?: { readonly data?: boolean }): Promise<Run>;
  /** The run after its overdue timers have fired and its interrupted steps have been carried on. */
  next(run: string): Promise<Run>;
  /** A page of runs. Pass its `next` as `after` for the following one. */
  runs(filter?: RunFilter): Promise<RunPage>;
  /** Withdraws all that is open, for good. */
  cancel(run: string, options?: { readonly by?: Party; readonly reason?: string }): Promise<Run>;
  /** Passes an open question, task or choice to somebody else, who alone may then answer it. */
  pass(run: string, options: PassOptions): Promise<Run>;
  /** Tries the steps that hold an incident again. */
  retry(run: string, options?: Omit<CallOptions, 'key'>): Promise<Run>;
  /** Mends a run's data. It cannot write somebody's word, and retries nothing. */
  update(run: string, options: UpdateOptions): Promise<Run>;
  /** A new run that has the steps before a request as they were, and another answer to it. */
  fork(from: string | readonly Entry[], options: ForkOptions): Promise<Run>;
  /** Moves unfinished runs to today's diagrams, where their journals replay on them, or `byPosition`. */
  migrate(options?: MigrateOptions): Promise<readonly Migration[]>;
  /** Starts what is scheduled, does `next` for every run that is due, and gives those that moved. */
  tick(): Promise<readonly Run[]>;
  /** Keeps firing timers and carrying on runs, until `signal` aborts or Parley closes. */
  work<Kind extends NoticeKind = UsualNoticeKind>(options?: WorkOptions<Kind>): Promise<void>;
  /** The entries after sequence number `after` (0 by default). */
  journal(run: string, options?: { readonly after?: number }): Promise<readonly Entry[]>;
  /**
   * Hands over each entry after sequence number `after`, whichever program wrote it, until the run finishes.
   * Returns a function that stops it.
   */
  subscribe(run: string, listener: (entry: Entry) => void, options?: { readonly after?: number }): () => void;
  /** Deletes finished runs that have not moved for this long (an ISO 8601 duration), and counts them. */
  prune(options: { readonly olderThan: string; readonly dryRun?: boolean }): Promise<number>;
  /** The answers to questions that were asked with `remember`. */
  decisions(filter?: DecisionFilter): Promise<DecisionPage>;
  /** Has the question asked again. Runs that have used the decision keep it. */
  withdrawDecision(
    id: string,
    options?: { readonly by?: Party; readonly reason?: string },
  ): Promise<RememberedDecision>;
  /** What is loaded. */
  processes(): readonly ProcessInfo[];
  /** The process that was started, then each that it can reach. */
  trace(run: string): Promise<readonly ProcessTrace[]>;
  /** Aborts the handlers in flight, leaves their steps to another program, and closes the store. */
  close(): Promise<void>;
}
