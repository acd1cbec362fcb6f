import { BoundedMap } from '../../values/collections.ts';
import { ParleyError } from '../../values/errors.ts';
import { own, type Json, type JsonObject } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import { Fault } from './fault.ts';
import { signaturesOf } from './functions.ts';
import { truthOf, valueOf } from './interpreter.ts';
import { Evaluation, withinLimits } from './limits.ts';
import { functionsCalled } from './names.ts';
import { withOptionalReads } from './optional-reads.ts';
import type { Scope } from './scope.ts';
import { parseFeel, type Feel, type Syntax } from './syntax.ts';
import { jsonOf } from './values.ts';

/** Why it does not parse, or which function it calls that there is not. */
export function feelSyntaxProblem(text: string): string | undefined {
  try {
    functionsCalled(parsed(text, {}).syntax).forEach(signaturesOf);
    return undefined;
  } catch (thrown) {
    if (!(thrown instanceof Fault)) throw thrown;
    return thrown.explain(`${show(text)} to be FEEL`);
  }
}

/** Dates, times and durations come back as ISO 8601 text. */
export function evaluateFeel(text: string, data: JsonObject, now: number): Json {
  return evaluate(text, data, now, (syntax) => syntax);
}

/** As `evaluateFeel`, but data that is missing gives null where nothing is computed from it. */
export function evaluateMapping(text: string, data: JsonObject, now: number): Json {
  return evaluate(text, data, now, withOptionalReads);
}

function evaluate(text: string, data: JsonObject, now: number, prepared: (syntax: Syntax) => Syntax): Json {
  try {
    return run(text, data, now, (syntax, scope) => jsonOf(valueOf(prepared(syntax), scope)));
  } catch (thrown) {
    throw failure(thrown, `${show(text)} to give a value`);
  }
}

/** `unset` says what comes of data that the result depends on, and that is missing or null. */
export function feelHolds(text: string, data: JsonObject, now: number, unset: 'error' | 'false'): boolean {
  try {
    return run(text, data, now, truthOf);
  } catch (thrown) {
    if (unset === 'false' && thrown instanceof Fault && thrown.kind === 'unset') return false;
    throw failure(thrown, `${show(text)} to give true or false`);
  }
}

function run<T>(text: string, data: JsonObject, now: number, read: (syntax: Syntax, scope: Scope) => T): T {
  const { syntax, isCostly } = parsed(text, data);
  return withinLimits(isCostly, () => read(syntax, { names: data, evaluation: new Evaluation(now) }));
}

function failure(thrown: unknown, expected: string): unknown {
  if (!(thrown instanceof Fault)) return thrown;
  return new ParleyError(thrown.codeOr('EXPRESSION_FAILED'), thrown.explain(expected));
}

interface Readings {
  /** Words such as `retry-count`: a name if the data has that key, else a subtraction. */
  readonly hyphenated: readonly string[];
  readonly byNames: Map<string, Feel>;
}

const remembered = new BoundedMap<string, Readings>(20_000);

function parsed(text: string, data: JsonObject): Feel {
  let readings = remembered.get(text);
  if (readings === undefined) {
    const words = text.match(/[\p{L}\p{N}_-]+/gu) ?? [];
    readings = { hyphenated: words.filter((word) => /^[\p{L}_].*-[^-]/u.test(word)), byNames: new Map() };
    remembered.set(text, readings);
  }
  const known = readings.hyphenated.filter((word) => own(data, word) !== undefined);
  let feel = readings.byNames.get(known.join());
  if (feel === undefined) {
    feel = parseFeel(text.trim().replace(/^=/, ''), 'expression', known);
    readings.byNames.set(known.join(), feel);
  }
  return feel;
}
