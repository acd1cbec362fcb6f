import type { Readable, Writable } from 'node:stream';
import type { Party } from '../values/party.ts';
import type { Engine } from './engine.ts';
import type { OpenRequest, Run } from './run.ts';

/** Under the minute after which most clients give a call up. */
export const defaultPatience = 45_000;

export interface McpOptions {
  readonly version: string;
  readonly stop: AbortSignal;
  /** Milliseconds that one call may spend waiting, for a person or for a handler. */
  readonly patience: number;
  /** Left out, no picker is shown. */
  readonly picker?: PickerOptions;
  /** Where the runs are, as the agent may be told. */
  readonly store?: string;
  /** How a person can answer this question outside the client. */
  readonly waysToAnswer: (
    run: Run,
    question: OpenRequest,
  ) => { readonly command?: string; readonly page: string };
  readonly onError: (error: unknown) => void;
}

export interface PickerOptions {
  /**
   * Whether a declined picker is a decline, and a cancelled one silence. Otherwise they leave the question open,
   * since some clients do either without showing it.
   */
  readonly isTrusted: boolean;
  /** Signs what a call remembers between rounds. Called only when there is something to sign or check. */
  readonly secret: () => string;
}

/** Answers one request of Streamable HTTP, whose sender is known to be this agent. */
export type McpEndpoint = (request: Request, agent: Party) => Promise<Response>;

/** What the command line knows of the MCP channel. */
export interface McpChannel {
  /** Resolves when the client leaves, or at `stop`. */
  serveStreams(
    this: void,
    engine: Engine,
    options: McpOptions & { readonly input: Readable; readonly output: Writable; readonly agent?: Party },
  ): Promise<void>;
  /** It has no pickers: an agent that holds the token could fill one in itself. */
  endpoint(this: void, engine: Engine, options: Omit<McpOptions, 'picker'>): McpEndpoint;
}
