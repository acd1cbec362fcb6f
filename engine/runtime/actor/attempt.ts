import type { Logger } from 'pino';
import type { Context, Ruling } from '../../api/bindings.ts';
import type { BundledContext } from '../../api/bundle.ts';
import type { Move, Resolution } from '../../api/entry.ts';
import type { Rules } from '../../api/rules.ts';
import type { Caller, OpenRequest } from '../../api/run.ts';
import { pathOfCall } from '../../journal/request-id.ts';
import { iterationOf, type Request } from '../../machine/state.ts';
import { isBpmnError, messageOf, ParleyError, type BpmnError } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { deepFreeze, isObject, toJson, type Json, type JsonObject } from '../../values/json.ts';
import { isLayered, plainData } from '../../values/layered-data.ts';
import { questionIn } from '../../values/question.ts';
import { asJsonSchema } from '../../values/standard-schema.ts';
import { clipped, show } from '../../values/wording.ts';
import type { Binding, Deployment } from '../deployment/deployment.ts';
import { answerSchemaIn, inputAsJson } from '../deployment/schema-code.ts';
import { acceptChoice, asObject } from './acceptance.ts';
import { faultOf } from './incident.ts';
import { purposes } from './purposes.ts';
import { acceptQuestion, attachAnswerCode } from './question.ts';
import { viewRequest } from './request-view.ts';

const longestBackoff = 3_600_000;

/** One call of a handler or judge, and the context that it is given. Fields that are seldom read are getters. */
export class Attempt implements BundledContext {
  readonly runId: string;
  readonly attempt: number;
  readonly now: number;
  readonly #deployment: Deployment;
  readonly #request: Request;
  readonly #binding: Binding;
  readonly #tell: (note: Move) => void;
  /** The data of the request, or what a guard shows instead. */
  #data: JsonObject;
  #view: OpenRequest | undefined;
  #controller: AbortController | undefined;
  #log: Logger | undefined;

  constructor(
    deployment: Deployment,
    runId: string,
    request: Request,
    binding: Binding,
    attempt: number,
    now: number,
    tell: (note: Move) => void,
  ) {
    this.#data = request.data;
    this.runId = runId;
    this.attempt = attempt;
    this.now = now;
    this.#deployment = deployment;
    this.#request = request;
    this.#binding = binding;
    this.#tell = tell;
    attachAnswerCode(deployment, runId, request);
  }

  get data(): JsonObject {
    return this.#binding.isBundled ? this.#data : handedOut(this.#data);
  }
  get request(): OpenRequest {
    return (this.#view ??= viewRequest(this.#deployment, this.#request));
  }
  get callers(): readonly Caller[] {
    return this.#request.flowScope.instance.callers;
  }
  get rules(): Rules {
    return this.#deployment.rules;
  }
  get idempotencyKey(): string {
    return `${this.runId}/${this.#request.firstId ?? this.#request.id}`;
  }
  get item(): Json | undefined {
    return deepFreeze(iterationOf(this.#request)?.item);
  }
  get index(): number | undefined {
    return iterationOf(this.#request)?.index;
  }
  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }
  get log(): Logger {
    const { id, process } = this.#request.node;
    return (this.#log ??= this.#deployment.settings
      .logger()
      .child({ run: this.runId, process: process.id, element: id }));
  }
  get notify(): Context['notify'] {
    return (text) =>
      this.#tell({ type: 'notified', request: this.#request.id, text: clipped(messageOf(text)) });
  }

  abort(reason: Error): void {
    (this.#controller ??= new AbortController()).abort(reason);
  }

  /** Calls the guards and the function, and returns the move that results. It neither throws nor rejects. */
  run(): Move | Promise<Move> {
    const { guards, call, pure } = this.#binding;
    const original = this.#data;
    try {
      for (let depth = 0; depth < guards.length; depth++) {
        const guard = guards[depth]!;
        const result = guard.instead?.(this);
        if (result !== undefined) return this.#conclude(result, depth, original);
        if (guard.show) this.#data = guard.show(this) as JsonObject;
      }
      const result = call!(pure ? this : this.#plain());
      if (!isPromise(result)) return this.#conclude(result, guards.length, original);
      const outcome = Promise.resolve(result).then(
        (value) => this.#conclude(value, guards.length, original),
        (thrown: unknown) => this.failed(thrown),
      );
      return pure
        ? this.failed(
            new ParleyError(
              'HANDLER_FAILED',
              'expected a pure function to be synchronous, but it returned a promise.',
            ),
          )
        : outcome;
    } catch (thrown) {
      return this.failed(thrown);
    }
  }

  /** A copy with properties of its own, which a user's function can spread or keep. */
  #plain(): Context {
    const { request, runId, callers, idempotencyKey, attempt, now, signal, log, notify, item, index } = this;
    const given = this.#data;
    const data = isLayered(given) ? given : this.data;
    const common = { data, request, runId, callers, idempotencyKey, attempt, now, signal, log, notify };
    const context = index === undefined ? common : { ...common, item, index };
    if (!isLayered(given)) return context;
    // Layered data is copied only for a function that looks at it.
    let copy: JsonObject | undefined;
    return Object.defineProperty(context, 'data', {
      get: () => (copy ??= handedOut(given)),
      set(value: JsonObject) {
        copy = value;
      },
    });
  }

  failed(thrown: unknown): Move {
    const request = this.#request;
    const { slot, attempts = 1, backoff = 1000 } = this.#binding;
    const resolver = slot === 'judge' ? 'judge' : 'handler';
    if (isBpmnError(thrown) && request.token) {
      try {
        return { type: 'resolved', request: request.id, resolver, error: errorIn(thrown) };
      } catch (problem) {
        return this.failed(problem);
      }
    }
    const fault = faultOf(request, this.attempt, thrown, `the ${resolver} threw`);
    if (request.failures + 1 >= attempts) return fault;
    const delay = Math.min(backoff * 2 ** Math.min(request.failures, 32), Math.max(backoff, longestBackoff));
    return { ...fault, retryAt: isoTime(this.#deployment.settings.clock.now() + delay) };
  }

  /** Lets the guards outside `depth` review a result, innermost first, and checks what they leave. */
  #conclude(given: unknown, depth: number, original: JsonObject): Move {
    const { guards, slot } = this.#binding;
    const { id } = this.#request;
    this.#data = original;
    try {
      let result = given;
      for (let index = depth - 1; index >= 0; index--) {
        if (guards[index]!.review) result = guards[index]!.review!(result, this);
      }
      if (slot === 'judge') return resolvedBy('judge', id, this.#ruling(result, given));
      const question = purposes[this.#request.purpose].mayAsk ? questionIn(result) : undefined;
      if (question) {
        const { firstId = id } = this.#request;
        this.#deployment.givenSchemas.remember(this.runId, firstId, asJsonSchema(question.schema));
        const now = this.#binding.pure ? this.now : this.#deployment.settings.clock.now();
        return Object.assign({ type: 'asked' as const, request: id }, acceptQuestion(question, now));
      }
      return resolvedBy('handler', id, this.#output(result));
    } catch (thrown) {
      return this.failed(thrown);
    }
  }

  #output(result: unknown): Resolution {
    const [deployment, request] = [this.#deployment, this.#request];
    if (questionIn(result))
      throw new ParleyError(
        'INVALID_OUTPUT',
        "expected a result, but found wait(…), which only a task's handler can return.",
      );
    const isInput = request.purpose === 'call';
    const read = isInput ? inputAsJson : toJson;
    const value = result === undefined ? undefined : read(result, "the handler's result", 'INVALID_OUTPUT');
    if (isInput) deployment.givenSchemas.remember(this.runId, pathOfCall(request.id), answerSchemaIn(value));
    return purposes[request.purpose].accept!(deployment, request, value);
  }

  /** `result` is the ruling after the guards, and `given` the judge's own. */
  #ruling(result: unknown, given: unknown): Resolution {
    const ruling = this.#readRuling(result);
    if (result === given || choiceIn(result) === choiceIn(given)) return ruling;
    try {
      const own = this.#readRuling(given);
      return own.choice.join() === ruling.choice.join() ? ruling : { ...ruling, overruled: own };
    } catch {
      // The judge's own ruling was not valid, so there is none to record as overruled.
      return ruling;
    }
  }

  #readRuling(result: unknown): NonNullable<Resolution['overruled']> {
    if (!isObject(result)) return { choice: acceptChoice(this.#request, result, 'the judge returned') };
    const { choice, output, reason } = result as Partial<Ruling>;
    const what = "the judge's output";
    const accepted =
      output === undefined
        ? undefined
        : asObject(toJson(output, what, 'INVALID_OUTPUT'), 'INVALID_OUTPUT', what);
    return {
      choice: acceptChoice(this.#request, choice ?? result, 'the judge returned'),
      ...(accepted && { output: accepted }),
      ...(reason !== undefined && { reason: clipped(messageOf(reason)) }),
    };
  }
}

function handedOut(data: JsonObject): JsonObject {
  return deepFreeze(plainData(data));
}

/** V8 takes a slow path for a spread that follows other fields. */
function resolvedBy(resolver: 'handler' | 'judge', request: string, resolution: Resolution): Move {
  return Object.assign({ type: 'resolved' as const, request, resolver }, resolution);
}

function errorIn({ code, message, data: given }: BpmnError): NonNullable<Resolution['error']> {
  const what = `the data of the error ${show(code)}`;
  const data =
    given === undefined ? undefined : asObject(toJson(given, what, 'INVALID_OUTPUT'), 'INVALID_OUTPUT', what);
  return { code: clipped(String(code)), message: clipped(message), ...(data && { data }) };
}

function isPromise(value: unknown): value is Promise<unknown> {
  return typeof (value as Partial<Promise<unknown>> | null | undefined)?.then === 'function';
}

function choiceIn(ruling: unknown): unknown {
  return isObject(ruling) ? ruling.choice : ruling;
}
