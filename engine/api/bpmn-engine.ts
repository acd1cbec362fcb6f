import type { ParleyError } from '../values/errors.ts';
import type { Party } from '../values/party.ts';
import type { Reply } from '../values/reply.ts';
import type { ParleyOptions } from './parley.ts';
import type { OpenRequest } from './run.ts';

type Answer = string | null | (Reply & { readonly by?: Party });

/** Gets the reply to a question; `null` is silence. `signal` aborts once a reply would no longer count. */
export type Ask = (
  request: OpenRequest,
  context: {
    readonly signal: AbortSignal;
    /** Why the last reply was not taken, when the same question is asked again. */
    readonly refused?: ParleyError;
  },
) => Answer | Promise<Answer>;

/** Where a discussion begins in bpmn-engine. */
export interface Call {
  /** The call activity's id; none if the discussion is the process that was executed. */
  readonly element?: string;
  /** Those of bpmn-engine's environment at that place. */
  readonly variables: Readonly<Record<string, unknown>>;
  readonly output: Readonly<Record<string, unknown>>;
  /** In a multi-instance call. */
  readonly item?: unknown;
  readonly index?: number;
}

export interface AdapterOptions extends Pick<
  ParleyOptions,
  | 'diagrams'
  | 'handlers'
  | 'judges'
  | 'guards'
  | 'schemas'
  | 'clock'
  | 'logger'
  | 'policy'
  | 'limits'
  | 'missingCalls'
> {
  /** The XML of the discussion, or of a process that calls it; left out, the bundled discussion. */
  readonly source?: string | Uint8Array;
  /** The discussion's input, or a function that gives it for each call. */
  readonly input: ((call: Call) => object | Promise<object>) | object;
  /** Needed unless `A_Answer` has a handler that fetches the reply. */
  readonly ask?: Ask;
}

/** For bpmn-engine's constructor. Options of your own can go beside these. */
export interface EngineOptions {
  readonly source?: string;
  readonly elements: Readonly<Record<string, unknown>>;
  readonly expressions: {
    resolveExpression(text: string, context?: unknown, functionContext?: unknown): unknown;
  };
  readonly [option: string]: unknown;
}
