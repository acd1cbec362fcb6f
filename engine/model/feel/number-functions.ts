import { decimalOf } from '../../values/decimal.ts';
import { add, decimal, divide, movePoint } from './numbers.ts';
import {
  anInteger,
  aNumber,
  aString,
  aWholePart,
  listOrItems,
  nullable,
  optional,
  signature,
  type Functions,
  type Parameter,
  type Signature,
} from './signature.ts';
import { aDuration } from './temporal-functions.ts';
import { negated } from './temporal.ts';
import type { Value } from './values.ts';

/** The scales of a 128-bit decimal, which is what the standard's numbers are. */
const [leastScale, mostScale] = [-6111, 6176];

/** `toWhole` is given the number with its point moved by the scale. */
function rounding(
  toWhole: (n: number) => number,
  scale: Parameter<number> = optional(aWholePart, 0),
): Signature {
  return signature({ n: aNumber, scale }, ({ n, scale: places }) => {
    if (places < leastScale || places > mostScale) return undefined;
    // A number that becomes too small for a double still rounds away from zero.
    const moved = movePoint(n, places) || Math.sign(n) * Number.MIN_VALUE;
    if (Math.abs(moved) > Number.MAX_SAFE_INTEGER) return n;
    return decimal(movePoint(toWhole(moved), -places));
  });
}

const bySize = (toWhole: (size: number) => number) => (n: number) => Math.sign(n) * toWhole(Math.abs(n));
const halfDown = (size: number): number => -Math.round(-size);
const halfEven = (size: number): number => (Math.floor(size) % 2 === 0 ? halfDown(size) : Math.round(size));

const ofNumber = (of: (number: number) => number): Signature =>
  signature({ number: aNumber }, ({ number }) => decimal(of(number)));

/** Of no numbers there is none. */
const statistic = (of: (numbers: readonly number[]) => Value | undefined): Signature =>
  signature({ list: listOrItems(aNumber) }, ({ list }) => (list.length === 0 ? null : of(list)));

const sum = (numbers: readonly number[]): number => numbers.reduce(add, 0);
const mean = (numbers: readonly number[]): number => divide(sum(numbers), numbers.length);
const ascending = (numbers: readonly number[]): number[] => numbers.toSorted((a, b) => a - b);

function median(numbers: readonly number[]): number {
  const sorted = ascending(numbers);
  return mean([sorted[(sorted.length - 1) >> 1]!, sorted[sorted.length >> 1]!]);
}

function mode(numbers: readonly number[]): number[] {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  const most = [...counts.values()].reduce((a, b) => Math.max(a, b), 0);
  return ascending([...counts.keys()].filter((number) => counts.get(number) === most));
}

function sampleDeviation(numbers: readonly number[]): number {
  const middle = mean(numbers);
  const squares = numbers.reduce((total, number) => total + add(number, -middle) ** 2, 0);
  return decimal(Math.sqrt(squares / (numbers.length - 1)));
}

/** It has the sign of the divisor. */
function modulo(dividend: number, divisor: number): number {
  // Between whole numbers `%` is exact, so the point is moved past the last digit of both.
  const places = Math.max(0, -decimalOf(dividend).exponent, -decimalOf(divisor).exponent);
  const [whole, part] = [movePoint(dividend, places), movePoint(divisor, places)];
  const rest = decimal(whole % part);
  return movePoint(rest !== 0 && rest < 0 !== part < 0 ? rest + part : rest, -places);
}

function readNumber(text: string, grouping: string | null, point: string | null): number | undefined {
  if (![null, ' ', ',', '.'].includes(grouping) || ![null, ',', '.'].includes(point)) return undefined;
  if (grouping !== null && grouping === point) return undefined;
  const ungrouped = grouping === null ? text : text.replaceAll(grouping, '');
  if (point === ',' && ungrouped.includes('.')) return undefined;
  const plain = ungrouped.replace(point ?? '.', '.').trim();
  // Such text is often an id, which must not turn into its neighbour.
  if (/^[+-]?\d+$/.test(plain) && !Number.isSafeInteger(Number(plain))) return undefined;
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? decimal(Number(plain)) : undefined;
}

export const numberFunctions: Functions = {
  number: signature(
    { from: aString, 'grouping separator': nullable(aString), 'decimal separator': nullable(aString) },
    (given) => readNumber(given.from, given['grouping separator'], given['decimal separator']),
  ),
  decimal: rounding(bySize(halfEven), aWholePart),
  floor: rounding(Math.floor),
  ceiling: rounding(Math.ceil),
  'round up': rounding(bySize(Math.ceil)),
  'round down': rounding(Math.trunc),
  'round half up': rounding(bySize(Math.round)),
  'round half down': rounding(bySize(halfDown)),
  abs: [
    signature({ n: aNumber }, ({ n }) => Math.abs(n)),
    signature({ n: aDuration }, ({ n }) => (n.value.sign < 0 ? negated(n) : n)),
  ],
  modulo: signature({ dividend: aNumber, divisor: aNumber }, ({ dividend, divisor }) =>
    divisor === 0 ? undefined : modulo(dividend, divisor),
  ),
  sqrt: ofNumber(Math.sqrt),
  log: ofNumber(Math.log),
  exp: ofNumber(Math.exp),
  odd: signature({ number: anInteger }, ({ number }) => number % 2 !== 0),
  even: signature({ number: anInteger }, ({ number }) => number % 2 === 0),
  sum: statistic(sum),
  mean: statistic(mean),
  median: statistic(median),
  product: signature({ list: listOrItems(aNumber) }, ({ list }) =>
    list.length === 0 ? undefined : decimal(list.reduce((a, b) => a * b)),
  ),
  stddev: signature({ list: listOrItems(aNumber) }, ({ list }) =>
    list.length < 2 ? undefined : sampleDeviation(list),
  ),
  mode: signature({ list: listOrItems(aNumber) }, ({ list }) => mode(list)),
};
