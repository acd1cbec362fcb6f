import { duration, evaluate, FeelDuration, FeelTime } from 'feelin';
import { Fault } from './limits.ts';
import { describe, instantOf, isMoment, lengthOf, misfit, typeOf, type Value } from './values.ts';

const digits = 15;

/** FEEL's numbers are decimal: `0.1 + 0.2` is `0.3`. Digits beyond those that a double keeps are noise. */
export function decimal(number: number): number {
  if (!Number.isFinite(number)) throw new Fault('wrong', 'a calculation in it has no finite result');
  return Number.isInteger(number) ? number + 0 : Number(number.toPrecision(digits));
}

function add(a: number, b: number): number {
  if (Number.isInteger(a) && Number.isInteger(b)) return decimal(a + b);
  // In a difference the noise is that of the larger operand, however small the result.
  const places = digits - 1 - Math.floor(Math.log10(Math.max(Math.abs(a), Math.abs(b))));
  return places < 1 || places > 100 ? decimal(a + b) : Number((a + b).toFixed(places)) + 0;
}

function withNumbers(operator: string, a: number, b: number): number {
  if (operator === '+') return add(a, b);
  if (operator === '-') return add(a, -b);
  if (operator === '*') return decimal(a * b);
  if (operator !== '/') return decimal(a ** b);
  if (b === 0) throw new Fault('wrong', 'it divides by zero');
  return decimal(a / b);
}

export function durationLike({ yearsMonths }: FeelDuration, length: number): Value {
  if (!yearsMonths) return duration(Math.round(length));
  return duration(`${length < 0 ? '-' : ''}P${Math.abs(Math.trunc(length))}M`);
}

function withTimes(operator: string, a: Value, b: Value): Value {
  const isSum = operator === '+' || operator === '-';
  if (a instanceof FeelDuration && typeof b === 'number' && (operator === '*' || operator === '/')) {
    return durationLike(a, withNumbers(operator, lengthOf(a), b));
  }
  if (a instanceof FeelDuration && b instanceof FeelDuration) {
    if (typeOf(a) !== typeOf(b) || !(isSum || operator === '/')) return null;
    const length = withNumbers(operator, lengthOf(a), lengthOf(b));
    return isSum ? durationLike(a, length) : length;
  }
  if (isMoment(a) && isMoment(b) && operator === '-' && a instanceof FeelTime === b instanceof FeelTime) {
    return duration(instantOf(a) - instantOf(b));
  }
  if (isMoment(a) && b instanceof FeelDuration && isSum)
    return evaluate(`a ${operator} b`, { a, b }).value as Value;
  const commutes =
    operator === '*'
      ? b instanceof FeelDuration
      : operator === '+' && isMoment(b) && a instanceof FeelDuration;
  return commutes ? withTimes(operator, b, a) : null;
}

export function calculate(operator: string, a: Value, b: Value): Value {
  if (typeof a === 'number' && typeof b === 'number') return withNumbers(operator, a, b);
  if (typeof a === 'string' && typeof b === 'string' && operator === '+') return a + b;
  const result = withTimes(operator, a, b);
  if (result !== null) return result;
  throw misfit(`${operator} does not apply to ${describe(a)} and ${describe(b)}`, [a, b]);
}
