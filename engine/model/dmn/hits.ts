import { listOf, show } from '../../values/wording.ts';
import { Fault } from '../feel/fault.ts';
import { callBuiltIn } from '../feel/functions.ts';
import { orNull, passes, valueOf } from '../feel/interpreter.ts';
import { settle } from '../feel/operators.ts';
import { within, type Scope } from '../feel/scope.ts';
import type { Feel } from '../feel/syntax.ts';
import { converted, notAllowed, withTemporals, type Type } from '../feel/types.ts';
import { isList, same, type Context, type Value } from '../feel/values.ts';
import { matches, testsOf } from './cells.ts';
import type { Element } from './element.ts';
import type { DmnFile } from './file.ts';
import { isSingleHit, type Input, type Output, type Rule, type Table } from './table.ts';

export interface Outcome {
  readonly result: Value;
  readonly outputs: Context;
  readonly rules: readonly string[];
}

interface Hit {
  readonly rule: Rule;
  readonly values: readonly Value[];
}

/** Turns a fault in `work` into an error that names its place in the file. */
export function placing<T>(dmn: DmnFile, element: Element, expected: () => string, work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    if (!(thrown instanceof Fault)) throw thrown;
    throw dmn.error(element, thrown.codeOr('DECISION_FAILED'), thrown.explain(expected()));
  }
}

/** A result as its `typeRef` has it. */
export function asDeclared(value: Value, type: Type, scope: Scope): Value {
  return converted(withTemporals(value, type), type, scope);
}

export function decide(table: Table, scope: Scope, dmn: DmnFile): Outcome {
  const { hitPolicy, aggregation, outputs } = table;
  const found = hitsOf(table, scope, dmn);
  const hits =
    hitPolicy === 'PRIORITY' || hitPolicy === 'OUTPUT ORDER' ? byPriority(found, table, scope) : found;
  const rules = hits.map(({ rule }) => rule.id);
  const named = (values: readonly Value[]): Context =>
    Object.fromEntries(outputs.flatMap(({ name }, at) => (name === undefined ? [] : [[name, values[at]]])));
  const resultOf = (values: readonly Value[]): Value => (outputs.length === 1 ? values[0]! : named(values));
  const isSingle = isSingleHit(table);

  const [first, second] = hits;
  if (first === undefined) {
    if (!outputs.some(({ fallback }) => fallback))
      return { result: aggregation === 'COUNT' ? 0 : null, outputs: {}, rules };
    const values = outputs.map((output) => outputOf(output.fallback, output, table, scope));
    return { result: resultOf(values), outputs: isSingle ? named(values) : {}, rules };
  }
  if (!isSingle) {
    const results = hits.map(({ values }) => resultOf(values));
    const result = aggregation
      ? callBuiltIn(aggregation.toLowerCase(), [results], scope.evaluation)
      : results;
    return { result, outputs: {}, rules };
  }
  if (hitPolicy === 'UNIQUE' && second !== undefined) {
    const message = `expected one rule to match, as the hit policy is UNIQUE, but ${listOf(rules, 'and')} do.`;
    throw dmn.error(second.rule.element, 'DECISION_FAILED', message);
  }
  const other = hitPolicy === 'ANY' ? hits.find(({ values }) => !same(values, first.values)) : undefined;
  if (other !== undefined) {
    const pair = listOf([first.rule.id, other.rule.id], 'and');
    const message = `expected the rules that match to agree, as the hit policy is ANY, but ${pair} differ.`;
    throw dmn.error(other.rule.element, 'DECISION_FAILED', message);
  }
  return {
    result: resultOf(first.values),
    outputs: named(first.values),
    rules: hitPolicy === 'ANY' ? rules : [first.rule.id],
  };
}

function hitsOf(table: Table, scope: Scope, dmn: DmnFile): Hit[] {
  const { inputs, outputs, rules, hitPolicy } = table;
  const columns = inputs.map((input, at) => {
    const expected = (): string => `a value for the input ${show(input.expression?.syntax.text)}`;
    const value = placing(dmn, input.element, expected, () => inputOf(input, scope));
    return { at, value, scope: input.alias ? within(scope, { [input.alias]: value }) : scope };
  });
  const hits: Hit[] = [];
  for (const rule of rules) {
    placing(
      dmn,
      rule.element,
      () => `to apply rule ${show(rule.id)}`,
      () => {
        if (!settle(false, columns, (column) => matches(column.value, rule.tests[column.at], column.scope)))
          return;
        const values = rule.results.map((feel, at) =>
          permitted(outputOf(feel, outputs[at]!, table, scope), outputs[at]!.allowed, scope),
        );
        hits.push({ rule, values: scope.evaluation.built(values) });
      },
    );
    if (hitPolicy === 'FIRST' && hits.length > 0) break;
  }
  return hits;
}

function inputOf({ expression, type, allowed, isOptional }: Input, scope: Scope): Value {
  if (expression === undefined) return null;
  const value = (isOptional ? orNull : valueOf)(expression.syntax, scope);
  return permitted(withTemporals(value, type), allowed, scope);
}

function outputOf(entry: Feel | undefined, { type }: Output, table: Table, scope: Scope): Value {
  const value = entry ? valueOf(entry.syntax, scope) : null;
  const declared = asDeclared(value, type, scope);
  // Some editors give a column the type of the whole list of hits. Each hit is then an item, not a list of one.
  return !isSingleHit(table) && isList(declared) && !isList(value) ? declared[0]! : declared;
}

function permitted(value: Value, allowed: Feel | undefined, scope: Scope): Value {
  if (value === null || matches(value, allowed, scope)) return value;
  throw new Fault('wrong', notAllowed(value, allowed!.syntax.text));
}

/** The leftmost output that lists its values counts most; rules that tie keep their order. */
function byPriority(hits: readonly Hit[], { outputs }: Table, scope: Scope): Hit[] {
  const rankOf = (value: Value, allowed: Feel | undefined): number => {
    if (allowed === undefined) return 0;
    const tests = testsOf(allowed);
    return value === null ? tests.length : tests.findIndex((test) => passes(value, [test], scope, 'cell'));
  };
  return hits
    .map((hit) => ({ hit, ranks: hit.values.map((value, at) => rankOf(value, outputs[at]!.allowed)) }))
    .toSorted((a, b) => a.ranks.reduce((sign, rank, at) => sign || rank - b.ranks[at]!, 0))
    .map(({ hit }) => hit);
}
