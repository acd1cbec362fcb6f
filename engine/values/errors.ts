import { inspect } from 'node:util';

/** Every code that a `ParleyError`, an incident or a failed run can carry; see docs/errors.md. */
export type ErrorCode =
  // Loading
  | 'INVALID_OPTION'
  | 'UNREADABLE_FILE'
  | 'UNWRITABLE_FILE'
  | 'INVALID_DIAGRAM'
  | 'UNSUPPORTED_ELEMENT'
  | 'MISSING_CALLEE'
  | 'INVALID_BINDING'
  | 'INVALID_SCHEMA'
  // Rejected calls
  | 'UNKNOWN_PROCESS'
  | 'UNKNOWN_RUN'
  | 'UNKNOWN_REQUEST'
  | 'UNKNOWN_DECISION'
  | 'INVALID_START'
  | 'INVALID_INPUT'
  | 'INVALID_OUTPUT'
  | 'INVALID_CHOICE'
  | 'KEY_REUSED'
  | 'NOT_OPEN'
  | 'ALREADY_ANSWERED'
  | 'TOO_LATE'
  | 'WRONG_ANSWERER'
  | 'FORBIDDEN'
  | 'NOTHING_WAITS'
  | 'NOTHING_TO_RETRY'
  | 'RUN_FINISHED'
  | 'LIMIT_EXCEEDED'
  | 'CLOSED'
  // Incidents and stops
  | 'HANDLER_FAILED'
  | 'HANDLER_TIMED_OUT'
  | 'HANDLER_CRASHED'
  | 'ENGINE_FAILED'
  | 'INVALID_RECORD'
  | 'EXPRESSION_FAILED'
  | 'DECISION_FAILED'
  | 'PRECONDITION_FAILED'
  | 'STUCK'
  // Stores and journals
  | 'STORE_UNAVAILABLE'
  | 'STORE_FULL'
  | 'STORE_READ_ONLY'
  | 'STORE_DAMAGED'
  | 'NEWER_FORMAT'
  | 'INVALID_JOURNAL'
  | 'DOES_NOT_REPLAY'
  // Channels
  | 'CHANNEL_FAILED'
  // Moves files
  | 'UNEXPECTED_STATE';

/** What is needed to find the place that an error is about. */
export interface ErrorDetails {
  readonly run?: string;
  readonly request?: string;
  readonly process?: string;
  readonly element?: string;
  readonly file?: string;
  readonly line?: number;
  /** With `ALREADY_ANSWERED`: who answered, and when. */
  readonly by?: { readonly kind: 'person' | 'agent'; readonly id?: string };
  readonly at?: string;
}

export class ParleyError extends Error {
  override readonly name = 'ParleyError';
  readonly code: ErrorCode;
  readonly details: ErrorDetails;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.details = details;
  }
}

const storeFailures: readonly ErrorCode[] = ['STORE_UNAVAILABLE', 'STORE_FULL', 'STORE_READ_ONLY', 'CLOSED'];

/** Whether other runs would fail in the same way. Work on many runs stops at these, and goes on after any other. */
export function affectsAllRuns(thrown: unknown): boolean {
  return thrown instanceof ParleyError && storeFailures.includes(thrown.code);
}

// A handlers module may load its own copy of Parley, which `instanceof` would not recognise.
const bpmnErrorBrand = Symbol.for('parley.BpmnError');

/** Thrown by a handler to reach the error events that the diagram draws. */
export class BpmnError extends Error {
  override readonly name = 'BpmnError';
  readonly code: string;
  /** The error's path finds it in `data[eventId].data`. */
  readonly data?: object | undefined;

  constructor(code: string, message: string = code, data?: object) {
    super(message);
    this.code = code;
    this.data = data;
    Object.defineProperty(this, bpmnErrorBrand, { value: true });
  }
}

export function isBpmnError(thrown: unknown): thrown is BpmnError {
  return typeof thrown === 'object' && thrown !== null && bpmnErrorBrand in thrown;
}

export function messageOf(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message;
  return typeof thrown === 'string' ? thrown : inspect(thrown, { breakLength: Infinity });
}
