import type { Kept, Purpose } from '../api/entry.ts';
import type { Caller, FinalStatus, Passing, RunError } from '../api/run.ts';
import type { Flow, Node, Process, Scope } from '../model/model.ts';
import type { Schedule } from '../model/schedule.ts';
import type { Series } from '../model/time/series.ts';
import type { Json, JsonObject } from '../values/json.ts';
import { plainData } from '../values/layered-data.ts';
import type { Question } from '../values/question.ts';
import type { Crashes } from './crashes.ts';

/** Everything about a run that its journal determines. Times are milliseconds. */
export interface State {
  readonly id: string;
  readonly key: string | undefined;
  readonly startedAt: number;
  updatedAt: number;
  /** The process that was started; set by the first move. */
  main: Instance | undefined;
  /** The bodies of instances that nothing called: the main one, and pools that a message started. */
  readonly roots: Set<ScopeInstance>;
  /** How often each pool has been started. */
  readonly pools: Map<Process, number>;
  /** Oldest first. */
  readonly requests: Map<string, Request>;
  /** Subsets of `requests`, so that no move has to search them all. */
  readonly timed: Set<Request>;
  readonly listening: Set<Request>;
  readonly watching: Set<Request>;
  /** For the open questions that have any. */
  reminders?: Map<Request, Reminders>;
  /** Inclusive joins that hold tokens. */
  readonly undecided: Set<Join>;
  bufferedMessages: BufferedMessage[];
  /** The buffered message whose address is being computed, and the request for that. */
  correlating?: { readonly message: BufferedMessage; readonly request: Request };
  /** Those that `send` has left with the run, by their numbers, and the last number. */
  keptMessages?: Map<number, Kept>;
  lastKept?: number;
  /** Of the published message that started the run. */
  correlationKey?: string;
  /** The keys that moves came with. */
  readonly keys: Set<string>;
  /** After a migration that renamed elements: the ids that people may still hold, and what they are now. */
  formerIds?: ReadonlyMap<string, string>;
  /** How many instances the limit on steps allows for: see most-instances.ts. */
  mostInstances?: number;
  outcome: { readonly status: FinalStatus; readonly error: RunError | undefined } | undefined;
}

/** A process that is running. */
export interface Instance {
  readonly process: Process;
  /** What the ids of its requests begin with. */
  readonly path: string;
  readonly caller: Token | undefined;
  readonly callers: readonly Caller[];
  /** Requests opened so far, by element and purpose. */
  readonly counts: Map<string, number>;
  readonly variables: OuterVariables;
  end: string | undefined;
  /** The record, unless that is simply the data. */
  record: Json | undefined;
  /** Whether `end` was reached by a token that is not on a side path. */
  hasMainEnd: boolean;
  /** The times of its latest question that was no follow-up. Follow-ups take that one's place in the inbox. */
  lastAsked?: Pick<Request, 'openedAt' | 'due'>;
}

/** Where outputs go. variables.ts reads and writes them. */
export type VariableScope = OuterVariables | InnerVariables;

interface Variables {
  /** The step that last gave each name. Kept only in a process that `renewsFacts`. */
  givers: Map<string, Node | 'outdated'> | undefined;
}

/** A process instance's. An instance of a multi-instance sub-process may have a copy, and `written` is its result. */
export interface OuterVariables extends Variables {
  readonly parent: undefined;
  data: JsonObject;
  written: JsonObject | undefined;
}

export interface InnerVariables extends Variables {
  readonly parent: VariableScope;
  /**
   * What becomes of a write to one of its names. `local`: it goes no further. `kept`: it goes on outwards too.
   * `instance`: the same, and every name that is written through it becomes one of its own.
   */
  readonly kind: 'local' | 'kept' | 'instance';
  values: JsonObject;
  /** The event whose payload it keeps. */
  readonly event: Node | undefined;
  /** A cache: `values` over the data `around` them. */
  view: { readonly around: JsonObject; readonly data: JsonObject } | undefined;
}

/** What a token holds for the element that it is at, until it departs. */
export interface LocalData {
  /** With the element's local variables. */
  variables?: VariableScope | undefined;
  /** What its input mappings and data associations gave. */
  inputs?: JsonObject | undefined;
  /** What its work or its event gave; once they are evaluated, what its output mappings made of that. */
  output?: JsonObject | undefined;
  /** What a multi-instance activity collects under its id. */
  result?: Json | undefined;
  /** The variables that its output mappings computed from their earlier values, as in `total + price`. */
  totals?: readonly string[];
  /** The process that its expression named. */
  callee?: Process;
}

/** A scope that is running. */
export interface ScopeInstance {
  readonly scope: Scope;
  readonly instance: Instance;
  /** The token at the call activity or sub-process. */
  readonly owner: Token | undefined;
  variables: VariableScope;
  readonly iteration: Iteration | undefined;
  readonly tokens: Set<Token>;
  /** The triggers of its event sub-processes. */
  readonly requests: Request[];
  /** Of their parallel multiple events, the triggers that have come. */
  occurred: readonly Occurrence[] | undefined;
  joins: Map<Node, Join> | undefined;
  /** Completed activities that can be compensated, in order. */
  compensations: CompensationSubscription[];
  /** For an ad-hoc sub-process. */
  adHoc: AdHocState | undefined;
  isInterrupted: boolean;
  isGone: boolean;
}

export interface AdHocState {
  readonly chooser: Token;
  /**
   * `listing`: FEEL is making the first choice. `finishing`: it ends with the steps that have been chosen.
   * `fulfilled`: its condition has held, and it ends with those that are under way.
   */
  stage: 'listing' | 'choosing' | 'finishing' | 'fulfilled';
  /** For an output collection: the data when it began. */
  readonly dataBefore: JsonObject | undefined;
  /** By id, so that an edit can remove a step that was chosen. */
  readonly timesChosen: Map<string, number>;
  /** Tokens that have yet to enter their nodes: chosen for a later turn, or held until the condition is tested. */
  readonly queued: Set<Token>;
  readonly held: Token[];
  isTestDue: boolean;
  /** Output elements not yet evaluated. */
  collecting: number;
}

export interface Token {
  readonly node: Node;
  readonly flowScope: ScopeInstance;
  readonly via: Flow | undefined;
  /** Set for one turn of a loop or one compensation, while the parent waits. Such a token follows no flow. */
  readonly parent: Token | undefined;
  readonly iteration: Iteration | undefined;
  /** Its scope's, or those that its path or its turn has of its own. */
  variables: VariableScope;
  local: LocalData | undefined;
  readonly requests: Request[];
  /** Of the parallel multiple events that it waits for, the triggers that have come. */
  occurred: readonly Occurrence[] | undefined;
  children: Set<Token> | undefined;
  body: ScopeInstance | undefined;
  loop: LoopState | undefined;
  /** At a compensation throw: the activities still to run, last first. */
  compensating: CompensationHandler[] | undefined;
  /** It runs the compensation for a throw that did not wait, and follows no flow afterwards. */
  isDetached: boolean;
  /** It stems only from non-interrupting events of its own scope, and from none of that scope's first tokens. */
  isOnSidePath: boolean;
  isGone: boolean;
}

/** What an open request belongs to: a token, or a scope for the trigger of an event sub-process. */
export type Holder = Token | ScopeInstance;

export interface Occurrence {
  readonly part: Node;
  readonly payload: JsonObject | undefined;
  /** The closed request that waited for it. None if it started the process. */
  readonly request: Request | undefined;
}

export interface Iteration {
  readonly index: number;
  readonly item: Json | undefined;
  readonly itemName: string | undefined;
  /** Of `item` and `index`, those that the loop leaves alone because they already mean something else. */
  readonly takenNames?: readonly string[];
}

export interface LoopState {
  started: number;
  finished: number;
  /** A count or a list. */
  items: number | readonly Json[];
  readonly results: Json[];
  /** Its output collection. */
  collected: Json[] | undefined;
  /** Completion conditions not yet answered. */
  asking: number;
}

export interface Join {
  readonly node: Node;
  readonly flowScope: ScopeInstance;
  /** Only flows that hold a token are listed. An activity counts all its tokens together, under no flow. */
  readonly held: Map<Flow | undefined, Token[]>;
}

export interface CompensationSubscription {
  readonly activity: Node;
  readonly handlers: readonly CompensationHandler[];
}

/** It runs in the scope where it is drawn, even if that has ended, to have its data and item. */
export interface CompensationHandler {
  readonly handler: Node;
  readonly flowScope: ScopeInstance;
  /** The data when the activity completed. From the throw on, only the part of it that the handler has to be shown. */
  readonly data: JsonObject | undefined;
  /** What the activity wrote. */
  readonly output: JsonObject | undefined;
}

/** A message on its way to whichever of `to` waits for it first. */
export interface BufferedMessage {
  readonly from: Node;
  readonly to: readonly Node[];
  readonly payload: JsonObject | undefined;
  /** The sender's data, with which a pool begins. */
  readonly data: JsonObject;
  /** If one of `to` has an address: the data with the names of the sender's loops, and what that gives for each. */
  readonly visible?: JsonObject;
  addresses?: Map<Node, Address>;
}

/** What the diagram's expressions have given for a message. */
export interface Address {
  readonly message?: string;
  readonly correlationKey?: string;
}

export interface Request {
  readonly id: string;
  /** The id under which it opened, if a migration has changed that. */
  firstId?: string;
  readonly purpose: Purpose;
  /** The element that it is about: for a trigger, the event, not the node where the token is. */
  readonly node: Node;
  readonly flowScope: ScopeInstance;
  /** None for the trigger of an event sub-process. */
  readonly token: Token | undefined;
  /** As it was when the request opened, unless somebody has updated it since. */
  data: JsonObject;
  readonly openedAt: number;
  /** Earlier than `openedAt` if an overdue timer opened it. */
  readonly since: number;
  readonly schedule: Schedule | undefined;
  /** For a catch of a message, if the diagram computes one. */
  address?: Address;
  /** A timer's time, or a question's deadline. */
  due: number | undefined;
  question: Question | undefined;
  /** The last time that it was passed on. */
  passed?: Passing;
  /** The sequence number of the last update that assigned it to somebody else. */
  reassignedBy?: number;
  attempts: number;
  /** Attempts that threw since the last `retry`. */
  failures: number;
  /** The worker that is making an attempt. */
  worker: string | undefined;
  /** None unless a worker has died during an attempt since the last outcome. */
  crashes?: Crashes;
  retryAt: number | undefined;
  incident: RunError | undefined;
  /** Set from a `released` or `retried` move until the next attempt, with the incident that was retried. */
  requeued?: { readonly at: number; readonly incident: RunError | undefined };
  /** For a conditional event: it has fired, and its judge has not said `no` since. */
  wasTrue: boolean;
  /** For an event: it held an incident when its activity or scope was done, which now waits for it. */
  blocksCompletion: boolean;
  isOpen: boolean;
}

/** Of a question that has `remindEvery`. They are no timers: they open no request and move no token. */
export interface Reminders {
  /** Those to come, counted from when the question was put. */
  readonly times: Series;
  readonly lastAt?: number;
}

export function emptyState(id: string, key: string | undefined, at: number): State {
  return {
    id,
    key,
    startedAt: at,
    updatedAt: at,
    main: undefined,
    roots: new Set(),
    pools: new Map(),
    requests: new Map(),
    timed: new Set(),
    listening: new Set(),
    watching: new Set(),
    undecided: new Set(),
    bufferedMessages: [],
    keys: new Set(),
    outcome: undefined,
  };
}

export function recordOf({ record, variables }: Instance): Json {
  return record === undefined ? plainData(variables.data) : record;
}

export function holderOf({ token, flowScope }: Request): Holder {
  return token ?? flowScope;
}

export function iterationOf({ token, flowScope }: Request): Iteration | undefined {
  return token?.iteration ?? flowScope.iteration;
}

/** What a request is called now, whatever it was called before a migration. */
export function currentId<Id extends string | undefined>({ formerIds }: State, id: Id): Id | string {
  return (id !== undefined && formerIds?.get(id)) || id;
}

/** When its retry is due, or else its timer or deadline. */
export function wakeOf({ retryAt, due }: Request): number {
  return retryAt ?? due ?? Infinity;
}
