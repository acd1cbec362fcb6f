import type { Logger } from 'pino';
import type { Json, JsonObject, JsonSchema } from '../values/json.ts';
import type { Caller, OpenRequest } from './run.ts';

/** What a handler, a judge or a guard is given. */
export interface Context<Data = JsonObject> {
  /** The instance's data as it was when the request opened; deeply frozen. */
  readonly data: Data;
  readonly request: OpenRequest;
  readonly runId: string;
  /** The call activities that led here, outermost first. */
  readonly callers: readonly Caller[];
  /** The same on every attempt at this request, and different for every other. */
  readonly idempotencyKey: string;
  /** From 1. */
  readonly attempt: number;
  /** When the attempt began, in milliseconds by Parley's clock. */
  readonly now: number;
  /** Aborts when the request is withdrawn, the attempt times out or Parley closes. */
  readonly signal: AbortSignal;
  /** It carries the run and the element. */
  readonly log: Logger;
  /** Tells the person something. It is journalled. */
  readonly notify: (text: string) => void;
  /** In a multi-instance activity. */
  readonly item?: Json;
  readonly index?: number;
}

// Declared as a method so that a function which names the type of its data fits a table of bindings.
type Step<Data, Result> = { step(context: Context<Data>): Result | Promise<Result> }['step'];

/** Returns the task's output, an end event's record, `wait(…)` or nothing. */
export type Handler<Data = JsonObject, Result = object | void> = Step<Data, Result>;

/** A flow's name in any case or spacing, its id, or its target's id. An inclusive gateway takes a list. */
export type Choice<Name extends string = string> = Name | readonly Name[];

export interface Ruling<Name extends string = string> {
  readonly choice: Choice<Name>;
  readonly output?: object;
  readonly reason?: string;
}

export type Judge<Data = JsonObject, Name extends string = string> = Step<Data, Choice<Name> | Ruling<Name>>;

export interface Policy {
  /** Attempts before a throw becomes an incident; 1 by default. */
  readonly attempts?: number;
  /** Milliseconds before the second attempt, doubled for each later one up to an hour; 1,000 by default. */
  readonly backoff?: number;
  /** Milliseconds of real time that one attempt may take; no limit by default. */
  readonly timeout?: number;
}

export interface StepOptions extends Policy {
  /**
   * The function is synchronous and quick, and touches nothing but its context. It may then run more
   * than once, and the store is not written around it.
   */
  readonly pure?: boolean;
}

/** What a step can be bound to in place of a function. */
export interface HandlerBinding<
  Data = JsonObject,
  Result = object | void,
  Input = object,
> extends StepOptions {
  readonly handler?: Handler<Data, Result>;
  /** On a call activity: the callee's input. */
  readonly input?: Step<Data, Input>;
  /** On a multi-instance activity: its items. */
  readonly items?: Step<Data, readonly unknown[]>;
}

export interface JudgeBinding<Data = JsonObject, Name extends string = string> extends StepOptions {
  readonly judge: Judge<Data, Name>;
}

/** Rules that hold around a step whoever is bound to it. Each is synchronous and pure. */
export interface Guard<Data = JsonObject> {
  /** A result that makes asking the handler or judge needless, or `undefined` to ask it. */
  instead?(context: Context<Data>): unknown;
  /** The data that the handler or judge is shown. */
  show?(context: Context<Data>): object;
  /** The result that counts. If a judge's choice is changed, the journal keeps both rulings. */
  review?(result: unknown, context: Context<Data>): unknown;
}

/** Each schema is a JSON Schema, or a Standard Schema such as zod's. */
export interface ProcessSchemas {
  readonly input?: JsonSchema;
  /** What a schema cannot say about input that conforms to it: one sentence for each problem. */
  checkInput?(input: JsonObject): readonly string[];
  /** By task id. */
  readonly outputs?: Readonly<Record<string, JsonSchema>>;
  /** By end event id. */
  readonly records?: Readonly<Record<string, JsonSchema>>;
}

/** By process id, then by element id. */
export type ByElement<T> = Readonly<Record<string, Readonly<Record<string, T | undefined>> | undefined>>;

/**
 * A function that names its data's type, where that is not provably JSON: an interface, or the AI SDK's messages.
 * Overloads that differ in their type parameters give a function no types for its parameters, so one that names
 * none still gets them from the other side of a union.
 */
type WithOwnData<Result> = {
  step(context: Context<object>): Result;
  step<_>(context: Context<object>): Result;
}['step'];

type AnyStep<Result> = Step<JsonObject, Result> | WithOwnData<Result | Promise<Result>>;

interface AnyHandlerBinding extends StepOptions {
  readonly handler?: AnyStep<object | void>;
  readonly input?: AnyStep<object>;
  readonly items?: AnyStep<readonly unknown[]>;
}

interface AnyJudgeBinding extends StepOptions {
  readonly judge: AnyStep<Choice | Ruling>;
}

/** As `WithOwnData`. */
interface GuardWithOwnData {
  instead?: WithOwnData<unknown>;
  show?: WithOwnData<object>;
  review?(result: unknown, context: Context<object>): unknown;
  review?<_>(result: unknown, context: Context<object>): unknown;
}

/** What a handlers module exports. */
export interface Bindings {
  readonly handlers?: ByElement<AnyStep<object | void> | AnyHandlerBinding>;
  readonly judges?: ByElement<AnyStep<Choice | Ruling> | AnyJudgeBinding>;
  readonly guards?: ByElement<Guard | GuardWithOwnData>;
  readonly schemas?: Readonly<Record<string, ProcessSchemas | undefined>>;
}
