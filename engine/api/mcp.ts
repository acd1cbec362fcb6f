import type { Readable, Writable } from 'node:stream';
import type { Engine } from './engine.ts';
import type { OpenRequest, Run } from './run.ts';

export interface McpOptions {
  readonly version: string;
  readonly input: Readable;
  readonly output: Writable;
  readonly stop: AbortSignal;
  /** Milliseconds that one call may spend waiting, for a person or for a handler. */
  readonly patience: number;
  /**
   * `on`, if left out: a picker that is declined or cancelled leaves its question open, since some clients do
   * either without showing it. `trusted` takes those as a decline and as silence.
   */
  readonly picker?: 'on' | 'trusted' | 'off';
  /** How a person can answer this question outside the client. */
  readonly waysToAnswer: (
    run: Run,
    question: OpenRequest,
  ) => { readonly command: string; readonly page: string };
  readonly onError: (error: unknown) => void;
}

/** What the command line knows of the MCP channel. It resolves when the client leaves, or at `stop`. */
export type ServeMcp = (engine: Engine, options: McpOptions) => Promise<void>;
