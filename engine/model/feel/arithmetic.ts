import { FeelDuration } from 'feelin';
import { add, decimal, divide } from './numbers.ts';
import {
  difference,
  durationOfMonths,
  durationOfSeconds,
  isMoment,
  lengthOf,
  negated,
  shifted,
} from './temporal.ts';
import { describe, misfit, type Value } from './values.ts';

export function calculate(operator: string, a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number') return withNumbers(operator, a, b);
  if (typeof a === 'string' && typeof b === 'string' && operator === '+') return a + b;
  const result = withTimes(operator, a, b);
  if (result !== undefined) return result;
  throw misfit(`${operator} does not apply to ${describe(a)} and ${describe(b)}`, [a, b]);
}

export function negative(value: Value): Value {
  if (typeof value === 'number') return 0 - value;
  if (value instanceof FeelDuration) return negated(value);
  throw misfit(`- does not apply to ${describe(value)}`, [value]);
}

function withNumbers(operator: string, a: number, b: number): number {
  if (operator === '+') return add(a, b);
  if (operator === '-') return add(a, -b);
  if (operator === '/') return divide(a, b);
  return decimal(operator === '*' ? a * b : a ** b);
}

function withTimes(operator: string, a: Value, b: Value): Value | undefined {
  if (operator === '+') return sum(a, b) ?? sum(b, a);
  if (operator === '*') return scaled(a, operator, b) ?? scaled(b, operator, a);
  if (operator === '/') return scaled(a, operator, b) ?? ratio(a, b);
  if (operator !== '-') return undefined;
  if (b instanceof FeelDuration) return sum(a, negated(b));
  return isMoment(a) && isMoment(b) ? difference(a, b) : undefined;
}

function sum(a: Value, b: Value): Value | undefined {
  if (!(b instanceof FeelDuration)) return undefined;
  if (isMoment(a)) return shifted(a, b);
  if (!(a instanceof FeelDuration) || a.yearsMonths !== b.yearsMonths) return undefined;
  return a.yearsMonths
    ? durationOfMonths(lengthOf(a) + lengthOf(b))
    : new FeelDuration(a.value.add(b.value), false);
}

function scaled(span: Value, operator: string, factor: Value): Value | undefined {
  if (!(span instanceof FeelDuration) || typeof factor !== 'number') return undefined;
  const length = withNumbers(operator, lengthOf(span), factor);
  return span.yearsMonths ? durationOfMonths(length) : durationOfSeconds(length);
}

function ratio(a: Value, b: Value): number | undefined {
  const areAlike = a instanceof FeelDuration && b instanceof FeelDuration && a.yearsMonths === b.yearsMonths;
  return areAlike ? divide(lengthOf(a), lengthOf(b)) : undefined;
}
