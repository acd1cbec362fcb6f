import { FeelDate, FeelDuration, FeelRange } from 'feelin';
import { own } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import { Fault } from './fault.ts';
import type { Evaluation } from './limits.ts';
import { add, movePoint } from './numbers.ts';
import type { Syntax } from './syntax.ts';
import { isMoment, lacksOffset, type Moment } from './temporal.ts';
import {
  canEqual,
  describe,
  entryOf,
  incomparable,
  isContext,
  isList,
  isWithin,
  misfit,
  order,
  same,
  type Value,
} from './values.ts';

export function asTruth(value: Value, node: Syntax): boolean {
  if (typeof value === 'boolean') return value;
  throw misfit(`${node.type === 'Expression' ? 'it' : show(node.text)} gives ${describe(value)}`, [value]);
}

/** One `decisive` answer settles it, whatever went wrong with the others: true for `or`, false for `and`. */
export function settle<T>(decisive: boolean, cases: Iterable<T>, answer: (item: T) => boolean): boolean {
  let fault: Fault | undefined;
  for (const item of cases) {
    try {
      if (answer(item) === decisive) return decisive;
    } catch (thrown) {
      if (!(thrown instanceof Fault) || thrown.kind === 'limit') throw thrown;
      if (fault === undefined || (fault.kind === 'unset' && thrown.kind === 'wrong')) fault = thrown;
    }
  }
  if (fault !== undefined) throw fault;
  return !decisive;
}

const properties = new Set(
  'year,month,day,weekday,hour,minute,second,time offset,timezone,years,months,days,hours,minutes,seconds,start,end,start included,end included'.split(
    ',',
  ),
);

export function property(owner: Value, name: string, node: Syntax, evaluation: Evaluation): Value {
  if (isList(owner)) {
    const of = (item: Value): Value => property(item, name, node, evaluation);
    return evaluation.picked(
      owner.map(evaluation.isLenient ? (item) => evaluation.leniently(() => of(item)) : of),
    );
  }
  if (isContext(owner)) return own(owner, name) ?? entryOf(owner, name, show(node.text));
  const hasProperties = isMoment(owner) || owner instanceof FeelDuration || owner instanceof FeelRange;
  const value = hasProperties && properties.has(name) ? partOf(owner, name) : undefined;
  if (value !== undefined) return value;
  throw misfit(`${show(node.text)} gives ${describe(owner)}, which has no ${show(name)}`, [owner]);
}

/** feelin's classes have the properties, but leave out fractions, and give null for those of the other duration. */
function partOf(owner: Moment | FeelDuration | FeelRange, name: string): Value | undefined {
  const value = Reflect.get(owner, name) as Value | undefined;
  if (value === undefined || owner instanceof FeelRange || owner instanceof FeelDate) return value;
  const withFraction = (milli: number, micro: number, nano: number): number =>
    add(value as number, movePoint(milli * 1e6 + micro * 1e3 + nano, -9));
  if (owner instanceof FeelDuration) {
    const { milliseconds, microseconds, nanoseconds } = owner.value;
    if (value === null) return undefined;
    return name === 'seconds' ? withFraction(milliseconds, microseconds, nanoseconds) : value;
  }
  const { millisecond, microsecond, nanosecond } = owner.value;
  if (name === 'time offset' && lacksOffset(owner)) return undefined;
  return name === 'second' ? withFraction(millisecond, microsecond, nanosecond) : value;
}

export function holds(a: Value, operator: string, b: Value): boolean {
  if (operator === '=' || operator === '!=') {
    if (!canEqual(a, b)) throw incomparable(a, b);
    return same(a, b) === (operator === '=');
  }
  const sign = order(a, b);
  return sign === 0 ? operator.endsWith('=') : sign < 0 === operator.startsWith('<');
}

/** `wanted` is a value, a range, or a list of either. */
export function isAmong(value: Value, wanted: Value): boolean {
  if (isList(value) && same(value, wanted)) return true;
  const options = isList(wanted) ? wanted : [wanted];
  if (options.some((option) => (option instanceof FeelRange ? isWithin(value, option) : same(value, option))))
    return true;
  const fits = (option: Value): boolean => option instanceof FeelRange || canEqual(value, option);
  if (options.length === 0 || options.some(fits) || (isList(value) && isList(wanted))) return false;
  throw incomparable(value, options[0]!);
}
