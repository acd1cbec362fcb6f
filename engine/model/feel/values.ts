import { FeelDate, FeelDateTime, FeelDuration, FeelFunction, FeelRange, FeelTime } from 'feelin';
import { mapValues } from '../../values/collections.ts';
import { own, toJson, type Json } from '../../values/json.ts';
import { didYouMean, show } from '../../values/wording.ts';
import { Fault } from './fault.ts';
import { isoText, temporalText } from './temporal-text.ts';
import { instantsOf, isMoment, lengthOf, type Moment } from './temporal.ts';

export type Context = { readonly [name: string]: Value | undefined };
export type Value = Json | Moment | FeelDuration | FeelRange | FeelFunction | readonly Value[] | Context;

/** The name that FEEL gives the value's type. */
export function typeOf(value: Value): string {
  if (value === null) return 'null';
  if (typeof value !== 'object') return typeof value;
  if (isList(value)) return 'list';
  if (value instanceof FeelDate) return 'date';
  if (value instanceof FeelTime) return 'time';
  if (value instanceof FeelDateTime) return 'date and time';
  if (value instanceof FeelDuration)
    return `${value.yearsMonths ? 'years and months' : 'days and time'} duration`;
  if (value instanceof FeelRange) return 'range';
  return value instanceof FeelFunction ? 'function' : 'context';
}

export function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

export function isContext(value: Value): value is Context {
  return typeOf(value) === 'context';
}

export function entryOf(context: Context, key: string, owner: string): Value {
  const value = own(context, key);
  if (value !== undefined) return value;
  throw new Fault('unset', `${owner} has no ${show(key)}`, () => didYouMean(key, Object.keys(context)));
}

/** `the number 5`, `a list` */
export function describe(value: Value): string {
  const type = typeOf(value);
  if (isMoment(value) || value instanceof FeelDuration) return `the ${type} ${temporalText(value)}`;
  if (value === null) return 'null';
  return typeof value === 'object' ? `a ${type}` : `the ${type} ${show(value)}`;
}

/** A null among the values is data that may yet arrive; anything else is a mistake. */
export function misfit(why: string, values: readonly Value[]): Fault {
  const mixesText = values.some(isMoment) && values.some((value) => typeof value === 'string');
  const hint = mixesText ? ' Convert the text with date(…), time(…) or date and time(…).' : '';
  return new Fault(values.includes(null) ? 'unset' : 'wrong', why, () => hint);
}

function sameKind(a: Value, b: Value): boolean {
  const [left, right] = [typeOf(a), typeOf(b)];
  // A date stands for its midnight.
  return left === right || (left.startsWith('date') && right.startsWith('date'));
}

/** Negative, zero or positive. */
export function order(a: Value, b: Value): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : Number(a > b);
  if (isMoment(a) && isMoment(b) && sameKind(a, b)) {
    // As in the standard's conformance suite, what is less than a millisecond does not count.
    const [left, right] = instantsOf(a, b);
    return left.epochMilliseconds - right.epochMilliseconds;
  }
  if (a instanceof FeelDuration && b instanceof FeelDuration && sameKind(a, b))
    return lengthOf(a) - lengthOf(b);
  throw incomparable(a, b);
}

export function incomparable(a: Value, b: Value): Fault {
  return misfit(`${describe(a)} cannot be compared with ${describe(b)}`, [a, b]);
}

export function canEqual(a: Value, b: Value): boolean {
  return a === null || b === null || sameKind(a, b);
}

/** Values of different types are not the same; `canEqual` says whether asking made sense. */
export function same(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || a === null || !sameKind(a, b)) return false;
  if (isList(a) && isList(b)) return a.length === b.length && a.every((item, at) => same(item, b[at]!));
  if (isMoment(a) || a instanceof FeelDuration) return order(a, b) === 0;
  if (a instanceof FeelFunction) return false;
  const [left, right] = [a as Context, b as Context];
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length &&
    keys.every((key) => Object.hasOwn(right, key) && same(left[key] ?? null, right[key] ?? null))
  );
}

/** An end that is null is open. */
export function rangeOf(start: Value, end: Value, hasStart: boolean, hasEnd: boolean): FeelRange {
  const bound = start ?? end;
  order(bound, end ?? bound);
  const type = bound instanceof FeelDuration ? 'duration' : typeOf(bound).replace(' and', '');
  const fields = { start, end, 'start included': hasStart, 'end included': hasEnd, valueType: type };
  return new FeelRange(fields as ConstructorParameters<typeof FeelRange>[0]);
}

export function isWithin(value: Value, range: FeelRange): boolean {
  const afterStart = range.start === null ? 1 : order(value, range.start);
  const beforeEnd = range.end === null ? 1 : -order(value, range.end);
  return (
    (afterStart > 0 || (afterStart === 0 && range['start included'])) &&
    (beforeEnd > 0 || (beforeEnd === 0 && range['end included']))
  );
}

/** Dates, times and durations become ISO 8601 text. */
export function jsonOf(value: Value): Json {
  return toJson(plain(value), 'the result', 'EXPRESSION_FAILED');
}

function plain(value: Value): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (isList(value)) return value.map(plain);
  if (isMoment(value) || value instanceof FeelDuration) return isoText(value);
  if (!isContext(value)) throw new Fault('wrong', `it gives ${describe(value)}, which is not data`);
  return mapValues(value, (field = null) => plain(field));
}
