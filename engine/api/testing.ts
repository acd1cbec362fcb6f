import type { Json, JsonObject } from '../values/json.ts';
import type { Entry } from './entry.ts';
import type { RunStatus } from './run.ts';

/** A run at rest, somewhere on a path. What an invariant does not read, exploring may treat as equal. */
export interface PathState {
  readonly status: RunStatus;
  /** The end event, once it has ended. */
  readonly end: string | undefined;
  /** The elements of the open requests. */
  readonly open: readonly string[];
  /** Whether a token has reached this element or taken this flow. */
  readonly passed: (id: string) => boolean;
  /** The data of the process that was started. */
  readonly data: JsonObject;
  /** The record, once it has ended. */
  readonly output: Json | undefined;
  readonly journal: readonly Entry[];
}

/** By name. One is broken where it returns false or throws. */
export type Invariants = Readonly<Record<string, (state: PathState) => boolean | void>>;
