import type { Json, JsonObject, JsonSchema } from '../values/json.ts';
import type { Party } from '../values/party.ts';
import type { Reply } from '../values/reply.ts';

export type RunStatus = 'running' | 'waiting' | 'incident' | FinalStatus;
export type FinalStatus = 'ended' | 'failed' | 'cancelled' | 'stuck';

export function isFinal(status: RunStatus): boolean {
  return status !== 'running' && status !== 'waiting' && status !== 'incident';
}

/** A run at one moment, as plain JSON. All times are ISO 8601, in UTC. */
export type Run = {
  readonly id: string;
  readonly process: string;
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
  readonly error?: RunError;
  readonly end?: string;
  readonly output?: Json;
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
};

export type RequestKind = 'task' | 'choice' | 'timer' | 'message' | 'signal' | 'condition';

export type OpenRequest = {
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
  /** In a multi-instance activity. */
  readonly item?: Json;
  readonly index?: number;

  /** A choice: its branches, and whether several may be taken. */
  readonly branches?: readonly Branch[];
  readonly multiple?: boolean;
  /** A choice that a decision table makes: send these facts as `output`, not a `choice`. */
  readonly facts?: readonly string[];

  /** A timer; absent when the diagram gives no time, and somebody has to complete it. */
  readonly due?: string;
  /** A message or signal: the name to `send`. */
  readonly message?: string;
  readonly signal?: string;
  /** A conditional event: its text. */
  readonly condition?: string;

  /** A task: what its output must conform to. */
  readonly schema?: JsonSchema;
  /** A question: see `Question`. */
  readonly prompt?: string;
  readonly options?: readonly Option[];
  readonly askedOf?: Party;
  readonly deadline?: string;
  readonly form?: JsonSchema;
  readonly card?: Card;
};

export type Branch = { readonly id: string; readonly name: string; readonly target: string };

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

export type Option = {
  readonly id: string;
  readonly label?: string;
  readonly cost?: string;
  readonly hardToUndo?: string | boolean;
};

/** The parts of a prompt, for channels that lay a question out. It says nothing that the prompt does not. */
export type Card = {
  readonly question: string;
  readonly where?: string;
  readonly context?: readonly string[];
  readonly known?: readonly { readonly fact: string; readonly source?: string }[];
  /** The sentence about the recommendation, and the id of the option that it names. */
  readonly recommendation?: string;
  readonly recommended?: string;
  readonly silence?: string;
  /** What the asker will do if nothing is settled, where it has said so. */
  readonly ifUnsettled?: string;
  /**
   * Whether an answer outside the options can settle the question. If so, a channel offers "something else",
   * and sends `{ text, other: true }`. If false, it offers none. Left out, it offers one as plain `{ text }`.
   */
  readonly other?: boolean;
  readonly moreQuestions?: number;
  /** It asks again, more narrowly, what this step asked last. A link to that question opens this one too. */
  readonly isFollowUp?: true;
};

/** What a handler hands to `wait`. */
export type Question = {
  readonly prompt: string;
  /** Picking one replies `{ text: option.id }`. */
  readonly options?: readonly Option[];
  /** What the output must conform to. Without one, channels send a `Reply`. */
  readonly schema?: JsonSchema;
  /** An ISO 8601 duration or time. */
  readonly deadline?: string;
  /** The output when the deadline passes; `{ silent: true }` if left out. */
  readonly onDeadline?: JsonObject;
  /** An answer from anybody else is journalled and refused. */
  readonly askedOf?: Party;
  /** Take only a `Reply`, and keep it whole under this key of the data, as a `ReceivedReply`. */
  readonly replyAs?: string;
  /** The shape that a reply's `data` should have, so that channels can offer a form. Not enforced. */
  readonly form?: JsonSchema;
  readonly card?: Card;
};

/** `by` is the call's, or else `askedOf`; `at` is when the reply came or the deadline passed. */
export type ReceivedReply = Reply & { readonly by?: Party; readonly at: string };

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
