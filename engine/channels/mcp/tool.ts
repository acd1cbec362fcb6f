import type { Engine } from '../../api/engine.ts';
import type { McpOptions } from '../../api/mcp.ts';
import type { Parley } from '../../api/parley.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Party } from '../../values/party.ts';
import type { NewsReader } from './news.ts';

/** One call of a tool. */
export interface Call {
  /** It reads and moves only what `by` may, so a tool has nothing to check. */
  readonly engine: Engine;
  readonly parley: Parley;
  readonly options: McpOptions;
  /** Whatever comes in a tool's arguments is this agent's word. */
  readonly by: Party & { readonly kind: 'agent' };
  readonly news: NewsReader;
}

/** The arguments that mean the same in every tool. */
export interface Arguments {
  readonly instance?: string;
  readonly actor?: string;
  readonly wait?: boolean;
  readonly data?: boolean;
}

/** `interact` names a run to stay with until it rests, and to report on. */
export type Outcome = { readonly interact: string } | { readonly result: object };

export interface Tool<Given extends Arguments = Arguments> {
  readonly name: string;
  readonly title: string;
  /** The schema of its result, if that is more than a report on a run. */
  readonly result?: JsonObject;
  /** Repeating a call does nothing more. */
  readonly isIdempotent?: boolean;
  /** It sets off none of a process's own steps, apart from those that a worker would do anyway. */
  readonly isAdditive?: boolean;
  readonly description: string;
  readonly properties: JsonObject;
  readonly required?: readonly string[];
  readonly isReadOnly?: boolean;
  /** Its caller may be new to the run, so its result has the earlier notes. */
  readonly resumes?: boolean;
  act(given: Given, call: Call): Promise<Outcome>;
}

export const text = (description: string): JsonObject => ({ type: 'string', minLength: 1, description });

export const instance = text('The `instance` that an earlier result gave.');

export const actor = text(
  "Your name for the journal, or the lane or role that you act in. Another lane's step is then refused.",
);

export const wait = {
  type: 'boolean',
  description: 'Wait a while (under a minute) for a person or a timer, if there is nothing else to do.',
};
