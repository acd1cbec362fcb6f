import type { JsonObject } from '../values/json.ts';
import type { Ruling } from './bindings.ts';

/** A language model of the AI SDK: what a provider returns for a model's name. */
export interface JudgeModel {
  // The options are typed `never` so that the models of each version of the SDK fit.
  doGenerate(options: never): PromiseLike<{
    readonly content: readonly { readonly type: string; readonly text?: string }[];
  }>;
}

export interface ModelJudgeOptions {
  /** Added to the system message, such as your policy or the terms of your trade. */
  readonly instructions?: string;
  /** Calls to the model before the judge gives up; 3 by default. */
  readonly attempts?: number;
  /** Milliseconds of real time that one call may take; 60,000 by default. */
  readonly timeout?: number;
  /** Passed to the model as they are, by the provider's name. */
  readonly providerOptions?: Readonly<Record<string, object>>;
}

/** What a model is asked for one ruling, and how its verdict is read. */
export interface ModelPrompt {
  /** The system message. It holds nothing from a run's data. */
  readonly instructions: string;
  /** The user message, which is sent as JSON. */
  readonly material: object;
  /** The JSON Schema of each field of the verdict, besides `reason`. */
  readonly fields: JsonObject;
  /** The ruling to give if the material is too large to send. Without one, that is an incident. */
  readonly ifTooLarge?: Ruling;
  /** A `problem` is told to the model, which is asked again. A throw is an incident at once. */
  read(verdict: JsonObject): Ruling | { readonly problem: string };
}
