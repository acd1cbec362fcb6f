import { inspect } from 'node:util';

/** Every code that a `ParleyError`, an incident or a failed run can carry. */
export type ErrorCode =
  // Loading
  /** An option is misspelt, or of the wrong kind. */
  | 'INVALID_OPTION'
  /** A file or folder is missing, or cannot be read. */
  | 'UNREADABLE_FILE'
  /** A file for output, such as `--out`, cannot be written. */
  | 'UNWRITABLE_FILE'
  /** A BPMN or DMN file cannot be parsed, or draws something that has no meaning. */
  | 'INVALID_DIAGRAM'
  /** The diagram has an element or a setting that Parley refuses to run. */
  | 'UNSUPPORTED_ELEMENT'
  /** A call names a process that is not loaded. */
  | 'MISSING_CALLEE'
  /** A handler, judge, guard or schema names something that the diagram lacks, or does not fit it. */
  | 'INVALID_BINDING'
  /**
   * A schema is neither JSON Schema nor a Standard Schema; or it is a Standard Schema that is asynchronous,
   * throws, or is not in this program.
   */
  | 'INVALID_SCHEMA'
  // Calls
  /** No process of that id is loaded. */
  | 'UNKNOWN_PROCESS'
  /** The store has no run of that id. */
  | 'UNKNOWN_RUN'
  /** The run has no such request, or the name fits several. */
  | 'UNKNOWN_REQUEST'
  /** No remembered decision has that id. */
  | 'UNKNOWN_DECISION'
  /** `startAt` is needed, or names no start event. */
  | 'INVALID_START'
  /**
   * The input is not JSON, or breaks its schema. For a call activity's input this is an incident: `complete`
   * the call, with the callee's input as `output`.
   */
  | 'INVALID_INPUT'
  /** The output is not JSON, or breaks its schema. For a handler's result this is an incident. */
  | 'INVALID_OUTPUT'
  /**
   * The choice names no branch, or branches that cannot be taken together. For a judge this is an incident.
   */
  | 'INVALID_CHOICE'
  /** The key was used for other input, another answer or another message. */
  | 'KEY_REUSED'
  /** The step belongs to a handler, a judge, the clock or the diagram. */
  | 'NOT_OPEN'
  /** Somebody was first. `details.by` and `details.at` say who and when. */
  | 'ALREADY_ANSWERED'
  /** The request was withdrawn, or its deadline passed. */
  | 'TOO_LATE'
  /** The question or step is for somebody else, and stays open. */
  | 'WRONG_ANSWERER'
  /**
   * `roles` or `authorize` do not allow the caller this; or the credential is of the wrong kind for the
   * route.
   */
  | 'FORBIDDEN'
  /** Nothing waits for that message and key, or for a signal that was sent to one run. */
  | 'NOTHING_WAITS'
  /** The run holds no incident. */
  | 'NOTHING_TO_RETRY'
  /** The run is over. */
  | 'RUN_FINISHED'
  /** Something is larger, deeper or longer than its limit. Inside a run this is an incident. */
  | 'LIMIT_EXCEEDED'
  /** What a moves file expects does not hold. */
  | 'UNEXPECTED_STATE'
  /**
   * A service such as GitHub is down or has refused, and the command cannot wait for it. The run is not
   * harmed.
   */
  | 'CHANNEL_FAILED'
  /** The Parley has been closed. */
  | 'CLOSED'
  // Incidents
  /** A handler or judge threw, on its last attempt. */
  | 'HANDLER_FAILED'
  /** It took longer than its `timeout`. */
  | 'HANDLER_TIMED_OUT'
  /** It keeps killing its worker. */
  | 'HANDLER_CRASHED'
  /** Parley could not go on from a step's result. That is a bug: please report it. */
  | 'ENGINE_FAILED'
  /** An end's record breaks its schema. */
  | 'INVALID_RECORD'
  /** FEEL could not be evaluated, or gave a value of the wrong kind. */
  | 'EXPRESSION_FAILED'
  /** A decision table could not decide. */
  | 'DECISION_FAILED'
  /** A file that has to exist does not. */
  | 'PRECONDITION_FAILED'
  /** Tokens remain that nothing can move. Unlike the others, this is final. */
  | 'STUCK'
  // Stores and journals
  /** The store cannot be reached. The call may have been stored: repeat it with the same `key`. */
  | 'STORE_UNAVAILABLE'
  /** The disk is full. Nothing was written. */
  | 'STORE_FULL'
  /** The store cannot be written to. Nothing was written. */
  | 'STORE_READ_ONLY'
  /** The file is damaged, or is not a Parley store. */
  | 'STORE_DAMAGED'
  /** A later Parley wrote it. Upgrade. */
  | 'NEWER_FORMAT'
  /** A journal is torn, has a gap, or does not fit its diagram. */
  | 'INVALID_JOURNAL'
  /**
   * A journal cannot be forked, because today's diagram goes another way before that point. The message says
   * where.
   */
  | 'DOES_NOT_REPLAY';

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
