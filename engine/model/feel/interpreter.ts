import { FeelFunction, type FeelRange } from 'feelin';
import { own } from '../../values/json.ts';
import { maxFeelDepth } from '../../values/limits.ts';
import { show } from '../../values/wording.ts';
import { calculate, negative } from './arithmetic.ts';
import { repeatedKey } from './context-functions.ts';
import { Fault } from './fault.ts';
import { callBuiltIn } from './functions.ts';
import { asTruth, holds, isAmong, property, settle } from './operators.ts';
import { readOptional } from './optional-reads.ts';
import { find, variable, within, type Scope } from './scope.ts';
import { contains, type Syntax } from './syntax.ts';
import { converted, isInstance, writtenType } from './types.ts';
import { describe, isContext, isList, misfit, order, rangeOf, type Value } from './values.ts';

// feelin's own interpreter turns a fault into null or false, compares "9" with 10 as JavaScript does,
// has no bounds, and parses its text anew each time. So its parse tree is walked here, and a fault is thrown.
// That is why feelin's version is pinned. Its functions give a value for many arguments that the standard refuses,
// so `*-functions.ts` has Parley's own, each with a `signature` that checks and converts them.

export function valueOf(node: Syntax, scope: Scope): Value {
  const { evaluation } = scope;
  return evaluation.isLenient ? evaluation.leniently(() => compute(node, scope)) : compute(node, scope);
}

function compute(node: Syntax, scope: Scope): Value {
  const { parts } = node;
  const { evaluation } = scope;
  switch (node.type) {
    case 'NumericLiteral':
    case 'StringLiteral':
    case 'BooleanLiteral':
    case 'null':
      return node.value;
    case 'Expression':
    case 'FunctionBody':
      return valueOf(parts[0]!, scope);
    case 'ParenthesizedExpression':
      return valueOf(parts[1]!, scope);
    case 'VariableName':
      return variable(String(node.value), scope);
    case 'OptionalRead':
      return readOptional(parts[0]!, scope);
    case '?':
      return variable('?', scope);
    case 'PathExpression':
      return property(valueOf(parts[0]!, scope), String(parts[2]!.value), parts[0]!, evaluation);
    case 'FilterExpression':
      return filter(parts[0]!, parts[2]!, scope);
    case 'Comparison':
      return compare(parts, scope);
    case 'Conjunction':
    case 'Disjunction':
      return settle(node.type === 'Disjunction', [parts[0]!, parts[2]!], (side) => truthOf(side, scope));
    case 'ArithmeticExpression':
      if (parts.length === 2) return negative(valueOf(parts[1]!, scope));
      return evaluation.built(
        calculate(parts[1]!.text, valueOf(parts[0]!, scope), valueOf(parts[2]!, scope)),
      );
    case 'IfExpression':
      return valueOf(isMet(valueOf(parts[1]!, scope), parts[1]!, scope) ? parts[3]! : parts[5]!, scope);
    case 'ForExpression': {
      const results: Value[] = [];
      for (const turn of turns(parts[1]!.parts, scope)) {
        // A copy for each turn would be quadratic, so it is made only when read.
        const names = {
          get partial(): Value {
            return evaluation.built([...results]);
          },
        };
        results.push(evaluation.built(valueOf(parts[3]!, within(turn, names))));
      }
      return results;
    }
    case 'QuantifiedExpression':
      return settle(parts[0]!.type === 'some', turns(parts[1]!.parts, scope), (turn) =>
        truthOf(parts[3]!, turn),
      );
    case 'List':
      return parts.slice(1, -1).map((item) => evaluation.built(valueOf(item, scope)));
    case 'Context':
      return context(parts.slice(1, -1), scope);
    case 'SimplePositiveUnaryTest':
      return range(parts, scope);
    case 'InstanceOfExpression':
      return isInstance(orNull(parts[0]!, scope), parts[3]!, scope);
    case 'FunctionDefinition':
      return define(parts, scope);
    case 'DateTimeLiteral':
      if (parts.length === 1) return callBuiltIn('@', [parts[0]!.parts[0]!.value], evaluation);
      return call(parts[0]!, parts[2]!, scope);
    case 'FunctionInvocation':
      return call(parts[0]!, parts[2]!, scope);
    default:
      throw new Fault('wrong', `${show(node.text)} has no value`);
  }
}

export function truthOf(node: Syntax, scope: Scope): boolean {
  return asTruth(valueOf(node, scope), node);
}

/** For `if` and filters, where the standard takes null for false. */
function isMet(answer: Value, test: Syntax, { evaluation }: Scope): boolean {
  return answer === null && evaluation.isLenient ? false : asTruth(answer, test);
}

/** For the places where an expression asks whether something is there. */
export function orNull(node: Syntax, scope: Scope): Value {
  return scope.evaluation.leniently(() => compute(node, scope));
}

/** Each entry sees those before it, and a function sees itself. */
function context(entries: readonly Syntax[], scope: Scope): Value {
  const names: Record<string, Value> = Object.create(null);
  for (const { parts } of entries) {
    const key = String(parts[0]!.parts[0]!.value);
    if (key in names) throw repeatedKey(key);
    names[key] = scope.evaluation.built(valueOf(parts[1]!, within(scope, names)));
  }
  return { ...names };
}

function filter(source: Syntax, test: Syntax, scope: Scope): Value {
  const value = valueOf(source, scope);
  if (value === null) throw misfit(`${show(source.text)} gives null`, [value]);
  const items = isList(value) ? value : [value];
  const about = (item: Value): Scope => {
    const named = within(scope, { item });
    return isContext(item) ? within(named, item) : named;
  };
  const first = items.length > 0 ? valueOf(test, about(items[0]!)) : orNull(test, scope);
  if (typeof first === 'number') {
    // In `rows[index]`, the position is not the first row's own `index`.
    const isOfItem = ({ type, value: name }: Syntax): boolean =>
      type === 'VariableName' && (name === 'item' || Object.hasOwn(Object(items[0]), String(name)));
    return itemAt(contains(test, isOfItem) ? valueOf(test, scope) : first, items, source);
  }
  const answers = items.map((item, at) => (at === 0 ? first : valueOf(test, about(item))));
  const isLostPosition = positions.has(test.type) && first === null && answers.every((each) => each === null);
  if (isLostPosition && items.length > 0) return itemAt(null, items, source);
  return scope.evaluation.picked(items.filter((_, at) => isMet(answers[at]!, test, scope)));
}

/** What is more likely a position than a condition, where its value does not tell. */
const positions = new Set(['VariableName', 'PathExpression', 'ArithmeticExpression']);

function itemAt(position: Value, items: readonly Value[], source: Syntax): Value {
  if (typeof position !== 'number')
    throw misfit(`what picks from ${show(source.text)} gives ${describe(position)}`, [position]);
  if (position === 0 || !Number.isInteger(position))
    throw new Fault('wrong', `a list has no item ${position}: the first is 1`);
  const item = items.at(position > 0 ? position - 1 : position);
  if (item === undefined) throw new Fault('unset', `${show(source.text)} has no item ${position}`);
  return item;
}

function compare(parts: readonly Syntax[], scope: Scope): boolean {
  const [left, { text: operator }, right] = parts as [Syntax, Syntax, Syntax];
  if (operator === 'in') {
    const tests = parts.length === 3 ? [right] : parts[3]!.parts;
    const value = tests.some(testsForNull) ? orNull(left, scope) : valueOf(left, scope);
    return passes(value, tests, scope, 'in');
  }
  if (operator === 'between') {
    const value = valueOf(left, scope);
    return order(value, valueOf(right, scope)) >= 0 && order(value, valueOf(parts[4]!, scope)) <= 0;
  }
  const testsAbsence =
    (operator === '=' || operator === '!=') && (left.type === 'null' || right.type === 'null');
  const read = testsAbsence ? orNull : valueOf;
  return holds(read(left, scope), operator, read(right, scope));
}

/** A unary test, without the brackets around it. */
function bare({ parts: [test] }: Syntax): Syntax {
  while (test!.type === 'ParenthesizedExpression') test = test!.parts[1];
  return test!;
}

function testsForNull(written: Syntax): boolean {
  const { type, parts } = bare(written);
  return type === 'null' || (type === 'SimplePositiveUnaryTest' && parts[1]?.type === 'null');
}

/** Whether a value passes one of some unary tests, which stand after `in` or in a cell of a decision table. */
export function passes(value: Value, tests: readonly Syntax[], scope: Scope, place: 'in' | 'cell'): boolean {
  return settle(true, tests, (written) => {
    const test = bare(written);
    const [operator, operand] = test.parts;
    if (test.type === 'SimplePositiveUnaryTest' && operand !== undefined) {
      return holds(value, operator!.text, valueOf(operand, scope));
    }
    if (contains(test, ({ type }) => type === '?')) return truthOf(test, within(scope, { '?': value }));
    const wanted = valueOf(test, scope);
    // As in Camunda, a cell that is a whole condition, such as `amount > limit`, answers for itself.
    const isCondition =
      typeof wanted === 'boolean' && typeof value !== 'boolean' && test.type !== 'BooleanLiteral';
    return place === 'cell' && isCondition ? wanted : isAmong(value, wanted);
  });
}

function range([first, operand]: readonly Syntax[], scope: Scope): FeelRange {
  const bound = (node: Syntax): Value => {
    const value = valueOf(node, scope);
    if (value === null) throw misfit(`${show(node.text)} gives null, which cannot bound a range`, [value]);
    return value;
  };
  const { text, parts } = first!;
  if (operand === undefined)
    return rangeOf(bound(parts[1]!), bound(parts[3]!), text.startsWith('['), text.endsWith(']'));
  if (text.startsWith('<')) return rangeOf(null, bound(operand), false, text === '<=');
  if (text.startsWith('>')) return rangeOf(bound(operand), null, text === '>=', false);
  throw new Fault('wrong', `nothing stands to the left of ${text}`);
}

/** A scope for each combination of the values that the clauses of `for`, `some` or `every` run through. */
function* turns([clause, ...inner]: readonly Syntax[], scope: Scope): Generator<Scope> {
  if (clause === undefined) return yield scope;
  const [name, , source] = clause.parts as [Syntax, Syntax, Syntax];
  for (const item of itemsOf(source, scope))
    yield* turns(inner, within(scope, { [String(name.value)]: item }));
}

function* itemsOf({ parts, text }: Syntax, scope: Scope): Generator<Value> {
  const first = valueOf(parts[0]!, scope);
  if (parts.length === 1) {
    if (isList(first)) return yield* first;
    throw misfit(`${show(text)} gives ${describe(first)}, which is not a list`, [first]);
  }
  const last = valueOf(parts[2]!, scope);
  if (!Number.isSafeInteger(first) || !Number.isSafeInteger(last)) {
    throw misfit(`it cannot count from ${describe(first)} to ${describe(last)}`, [first, last]);
  }
  const step = order(last, first) < 0 ? -1 : 1;
  for (let at = first as number; at !== (last as number) + step; at += step) yield at;
}

function define(parts: readonly Syntax[], scope: Scope): FeelFunction {
  const parameters = parts.flatMap((part) => (part.type === 'FormalParameters' ? part.parts : []));
  const names = parameters.map((parameter) => String(parameter.parts[0]!.value));
  const argument = (value: Value, at: number): Value => {
    const type = parameters[at]!.parts[1];
    return type === undefined ? value : converted(value, writtenType(type, scope), scope);
  };
  const { evaluation } = scope;
  return new FeelFunction((...values: Value[]) => {
    try {
      if (++evaluation.callDepth > maxFeelDepth) {
        throw new Fault(
          'limit',
          `its functions call one another deeper than the limit of ${maxFeelDepth} levels`,
        );
      }
      return valueOf(
        parts.at(-1)!,
        within(scope, Object.fromEntries(names.map((name, at) => [name, argument(values[at] ?? null, at)]))),
      );
    } finally {
      evaluation.callDepth--;
    }
  }, names);
}

function call(callee: Syntax, { type, parts }: Syntax, scope: Scope): Value {
  const name = typeof callee.value === 'string' && callee.type !== 'StringLiteral' ? callee.value : undefined;
  // Data never holds a function, so a key called `count` does not hide count(…).
  const defined = name === undefined ? valueOf(callee, scope) : find(name, scope);
  const isNamed = type === 'NamedParameters';
  if (name === 'is defined' && !isNamed && parts.length === 1) return orNull(parts[0]!, scope) !== null;
  if (name === 'get or else' && !isNamed && parts.length === 2)
    return orNull(parts[0]!, scope) ?? valueOf(parts[1]!, scope);
  // Camunda's mark on a tool's parameter, which may be optional. Its other arguments only describe the value.
  if (name === 'fromAi') {
    const value = isNamed ? parts.find(({ parts: [key] }) => key!.value === 'value')?.parts[1] : parts[0];
    if (value === undefined) throw new Fault('wrong', 'fromAi(…) takes a value');
    return orNull(value, scope);
  }
  const given = isNamed
    ? Object.fromEntries(parts.map(({ parts: [key, value] }) => [String(key!.value), valueOf(value!, scope)]))
    : parts.map((part) => valueOf(part, scope));
  if (Object.keys(given).length < parts.length)
    throw new Fault('wrong', `${show(callee.text)} is given a parameter twice`);
  if (!(defined instanceof FeelFunction)) return callBuiltIn(name ?? callee.text, given, scope.evaluation);
  const wanted = defined.parameterNames;
  if (isNamed ? Object.keys(given).every((key) => wanted.includes(key)) : parts.length === wanted.length) {
    return defined.fn(...(Array.isArray(given) ? given : wanted.map((key) => own(given, key)))) as Value;
  }
  throw new Fault('wrong', `${show(callee.text)} takes (${wanted.join(', ')})`);
}
