import type { Assignment } from '../values/audience.ts';
import type { Branch } from '../values/branch.ts';
import type { Json, JsonObject, JsonSchema } from '../values/json.ts';
import type { Party } from '../values/party.ts';
import type { Card, Option, PostTo } from '../values/question.ts';
import type { Reply } from '../values/reply.ts';

export type RunStatus = 'running' | 'waiting' | 'incident' | FinalStatus;
/** `failed` is an uncaught BPMN error, and `stuck` leaves tokens that nothing can move. */
export type FinalStatus = 'ended' | 'failed' | 'cancelled' | 'stuck';

export const unfinishedStatuses: readonly RunStatus[] = ['running', 'waiting', 'incident'];
export const finalStatuses: readonly FinalStatus[] = ['ended', 'failed', 'cancelled', 'stuck'];

export function isFinal(status: RunStatus): boolean {
  return !unfinishedStatuses.includes(status);
}

/** A run at one moment, as plain JSON. All times are ISO 8601, in UTC. */
export type Run = {
  readonly id: string;
  readonly process: string;
  /** As the diagram that the run is on has it. */
  readonly processName?: string;
  /**
   * What it is about, in one line for people: the input's `subject`, `title` or `question`, its key, or a few input
   * values. The choice and wording of those values may change between releases.
   */
  readonly subject?: string;
  readonly status: RunStatus;
  readonly key?: string;
  readonly startedAt: string;
  readonly updatedAt: string;
  /** What somebody outside can resolve, and the timers; oldest first. */
  readonly open: readonly OpenRequest[];
  /** Steps in the hands of a handler or judge, if there are any. */
  readonly pending?: readonly PendingStep[];
  /** What the diagram states about the start of the process. */
  readonly preconditions?: readonly Precondition[];
  /** Of several incidents, the first. Each step in `pending` has its own. */
  readonly error?: RunError;
  /** The end event's id. */
  readonly end?: string;
  readonly endName?: string;
  /** The record. It is frozen. */
  readonly output?: Json;
  /** Only where it is asked for: the data of the process that was started. */
  readonly data?: JsonObject;
};

export type RunError = {
  readonly code: string;
  readonly message: string;
  readonly process: string;
  readonly element: string;
};

export type PendingStep = {
  readonly id: string;
  readonly process: string;
  readonly element: string;
  readonly name: string;
  /** Attempts so far; 0 while it waits for a worker that has its binding. */
  readonly attempts: number;
  readonly retryAt?: string;
  /** The incident that it holds. */
  readonly error?: RunError;
  /** Set while it is due and no program is at work on it. */
  readonly unclaimedSince?: string;
  /** The incident that it held before `retry`, until a program takes it up. */
  readonly lastError?: RunError;
};

export type RequestKind = 'task' | 'choice' | 'timer' | 'message' | 'signal' | 'condition';

/** Something that a run waits for from outside. */
export type OpenRequest = Assignment & {
  /** Call path, element and occurrence, such as `A_Ask:1/A_Answer:2`. */
  readonly id: string;
  readonly kind: RequestKind;
  readonly process: string;
  readonly element: string;
  readonly name: string;
  readonly openedAt: string;
  readonly lane?: string;
  readonly role?: string;
  readonly documentation?: string;
  readonly skills?: readonly string[];
  readonly preconditions?: readonly Precondition[];
  /** The call activities that led here, outermost first; absent in the process that was started. */
  readonly callers?: readonly Caller[];
  /** The last time that it was passed on. `askedOf`, or a step's `assignee`, is then who has it now. */
  readonly passed?: Passing;
  /** In a multi-instance activity. */
  readonly item?: Json;
  readonly index?: number;
  /** What the step's input mappings and data associations give it. */
  readonly inputs?: JsonObject;
  /** The element's extensions, apart from those that have a field of their own or that the engine evaluates. */
  readonly extensions?: readonly Extension[];
  /** Only where the run's data is asked for, and in a called process: the data that the step sees. */
  readonly data?: JsonObject;

  /** A choice: its branches, and whether several may be taken. */
  readonly branches?: readonly Branch[];
  readonly multiple?: boolean;
  /** Its branches are the steps of an ad-hoc sub-process, which the choice `[]` ends. */
  readonly adHoc?: boolean;
  /** A choice that a decision table makes: send these facts as `output`, not a `choice`. */
  readonly facts?: readonly string[];

  /** A timer; absent when the diagram gives no time, and somebody has to complete it. */
  readonly due?: string;
  /** A message or signal: the name to `send`. */
  readonly message?: string;
  readonly signal?: string;
  /** A message whose diagram gives it a key: only one with this key reaches the request. */
  readonly correlationKey?: string;
  /** A conditional event: its text. */
  readonly condition?: string;

  /** A task: what its output must conform to. */
  readonly schema?: JsonSchema;
  /** A task with `adjudication codes`: its output's `outcome` has to be one of these. */
  readonly outcomes?: readonly string[];
  /** A call: the process whose input the output is. */
  readonly callee?: string;
  /** A question: see `Question`. */
  readonly prompt?: string;
  readonly options?: readonly Option[];
  readonly askedOf?: Party;
  readonly deadline?: string;
  readonly form?: JsonSchema;
  readonly card?: Card;
  readonly postTo?: PostTo;
};

export type Passing = {
  readonly to: Party;
  readonly by?: Party;
  readonly reason?: string;
  readonly at: string;
};

/** A child of an element's `extensionElements`. */
export type Extension = {
  /** Its URI. */
  readonly namespace: string;
  /** Without a prefix. */
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly text?: string;
  readonly children?: readonly Extension[];
};

export type Caller = {
  readonly process: string;
  readonly processName: string;
  readonly element: string;
  readonly name: string;
  readonly lane?: string;
};

export type Precondition = {
  readonly id: string;
  readonly kind: 'stated' | 'checkable';
  readonly text: string;
};

/** `by` is the call's, or else `askedOf`; `at` is when the reply came or the deadline passed. */
export type ReceivedReply = Reply & {
  readonly by?: Party;
  readonly at: string;
  /** If the question was passed on: who had it last. */
  readonly passedTo?: Party;
};

/** What followed the reply to a question, or its silence, in the process instance that put it. */
export interface Sequel {
  readonly request: string;
  /** `recorded` claims nothing more: the process does not say what it made of the reply. */
  readonly kind:
    | 'settled'
    | 'unsettled'
    | 'recorded'
    | 'followUp'
    | 'furtherQuestion'
    | 'pending'
    | 'incident'
    | 'stopped';
  /** For the one who was asked. It tells nothing of the rest of the run. */
  readonly text: string;
  /** The latest entry that it rests on. */
  readonly seq: number;
}
