import type { Entry } from '../journal/entry.ts';
import type { Json, JsonObject } from '../values/json.ts';
import type { Judge } from './bindings.ts';
import type { Party, Reply, RunStatus } from './run.ts';

/** What a bundled process makes of a record that comes without a journal. */
export interface Recovery {
  readonly input: JsonObject;
  /** One for each question, in order. */
  readonly replies: readonly { readonly reply: Reply; readonly by?: Party; readonly at?: string }[];
  /** By gateway: the rulings that the record shows, to stand in for the judges. */
  readonly rulings: Readonly<Record<string, Judge>>;
  /** The part of a record that has to be the same. `isLive`: today's handlers and judges ran on the user's input. */
  comparable(record: Json, isLive: boolean, hasTodaysWording: boolean): Json;
  /** One sentence for each thing that the record does not show. */
  unchecked(isLive: boolean): readonly string[];
}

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
