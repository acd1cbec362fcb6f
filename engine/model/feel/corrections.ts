import { date, dateAndTime, FeelDuration, FeelRange } from 'feelin';
import { isoTime } from '../../values/iso-time.ts';
import { own } from '../../values/json.ts';
import { calculate, decimal, durationLike } from './arithmetic.ts';
import { checkSize, sizeOf, type Evaluation } from './limits.ts';
import { entryOf, fullOffset, isContext, isList, order, same, type Context, type Value } from './values.ts';

export type Library = (...values: Value[]) => Value | undefined;
/** Gives `undefined` for arguments that do not fit. */
type Body = (values: Value[], evaluation: Evaluation, library: Library) => Value | undefined;

const listIn = (values: readonly Value[]): readonly Value[] =>
  values.length === 1 && isList(values[0]!) ? values[0] : values;
const numbersIn = (values: readonly Value[]): readonly number[] | undefined => {
  const list = listIn(values);
  return list.every((item) => typeof item === 'number') ? list : undefined;
};
const total = (numbers: readonly number[]): number =>
  numbers.reduce((sum, next) => calculate('+', sum, next) as number, 0);

function statistic(of: (numbers: readonly number[]) => number): Body {
  return (values) => {
    const numbers = numbersIn(values);
    return numbers?.length === 0 ? null : numbers && decimal(of(numbers));
  };
}

function extreme(sign: number): Body {
  return (values) => {
    const list = listIn(values);
    return list.reduce((best, next) => (sign * order(next, best) > 0 ? next : best), list[0] ?? null);
  };
}

/** Shifts the point in decimal: in binary, 1.005 × 100 is just under 100.5. */
const rounding: Body = ([n, scale = 0], _, library) => {
  if (typeof n !== 'number' || typeof scale !== 'number') return undefined;
  return decimal((library(decimal(n * 10 ** scale), 0) as number) / 10 ** scale);
};

const withOffset: Body = (values, _, library) =>
  library(...values.map((value) => (typeof value === 'string' ? fullOffset(value) : value)));

/** Refuses points of different types, which feelin would compare as JavaScript does. */
const comparing: Body = (values, _, library) => {
  const [a = null, b = null] = values.map((value) =>
    value instanceof FeelRange ? (value.start ?? value.end) : value,
  );
  order(a, b);
  return library(...values);
};

/** The text between the matches of a pattern, with whatever `between` puts in place of each match. */
function pieces(
  input: string,
  pattern: RegExp,
  evaluation: Evaluation,
  between: (match: RegExpMatchArray) => string[],
): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const match of input.matchAll(pattern)) {
    for (const part of [input.slice(from, match.index), ...between(match)])
      parts.push(evaluation.built(part));
    from = match.index + match[0].length;
  }
  parts.push(input.slice(from));
  return parts;
}

/** Where feelin's own function reads the machine's clock, departs from the standard or knows no bound. */
export const corrections: Readonly<Record<string, Body>> = {
  now: (_, { now }) => dateAndTime(isoTime(now)),
  today: (_, { now }) => date(isoTime(now).slice(0, 'yyyy-mm-dd'.length)),
  number: (values, _, library) =>
    typeof values[0] === 'string' && !/^[^a-df-z]*\d[^a-df-z]*$/i.test(values[0])
      ? undefined
      : library(...values),
  'years and months duration': (values, _, library) => {
    const span = library(...values);
    return span instanceof FeelDuration
      ? durationLike(span, span.value.years * 12 + span.value.months)
      : undefined;
  },
  '@': withOffset,
  time: withOffset,
  'date and time': withOffset,
  before: comparing,
  after: comparing,
  meets: comparing,
  'met by': comparing,
  overlaps: comparing,
  includes: comparing,
  substring: ([text, start, ...length], _, library) => {
    if (typeof text !== 'string' || typeof start !== 'number' || start === 0) return undefined;
    return library(text, start > 0 ? start : Math.max(1, Array.from(text).length + start + 1), ...length);
  },
  min: extreme(-1),
  max: extreme(1),
  sum: statistic(total),
  mean: statistic((numbers) => total(numbers) / numbers.length),
  median: statistic((numbers) => {
    const sorted = numbers.toSorted((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
  }),
  decimal: rounding,
  floor: rounding,
  ceiling: rounding,
  'round up': rounding,
  'round down': rounding,
  'round half up': rounding,
  'round half down': rounding,
  'list contains': ([list = null, wanted = null]) =>
    isList(list) ? list.some((item) => same(item, wanted)) : undefined,
  'index of': ([list = null, wanted = null]) =>
    isList(list) ? list.flatMap((item, at) => (same(item, wanted) ? [at + 1] : [])) : undefined,
  remove: ([list = null, at]) =>
    isList(list) && typeof at === 'number' && at !== 0 && Math.abs(at) <= list.length
      ? list.toSpliced(at > 0 ? at - 1 : at, 1)
      : undefined,
  'get value': ([context = null, key]) =>
    isContext(context) && typeof key === 'string' ? entryOf(context, key, 'the context') : undefined,
  'context merge': (values) => {
    const contexts = listIn(values);
    return contexts.every(isContext)
      ? Object.fromEntries(contexts.flatMap((context) => Object.entries(context)))
      : undefined;
  },
  context: (values) => {
    const entries = listIn(values).map((entry) =>
      isContext(entry) ? [own(entry, 'key'), own(entry, 'value')] : [],
    );
    if (entries.some(([key, value]) => typeof key !== 'string' || value === undefined)) return undefined;
    const context = Object.fromEntries(entries) as Context;
    return Object.keys(context).length === entries.length ? context : undefined;
  },
  'string join': (values, _, library) => {
    if (isList(values[0] ?? null)) checkSize(listIn(values.slice(0, 1)).length * sizeOf(values[1]));
    return library(...values);
  },
  split: ([input, delimiter], evaluation) => {
    if (typeof input !== 'string' || typeof delimiter !== 'string') return undefined;
    return delimiter === ''
      ? Array.from(input)
      : pieces(input, new RegExp(delimiter, 'gu'), evaluation, () => []);
  },
  replace: ([input, pattern, replacement, flags], evaluation) => {
    if (typeof input !== 'string' || typeof pattern !== 'string' || typeof replacement !== 'string')
      return undefined;
    if (typeof (flags ??= '') !== 'string') return undefined;
    // Every second part is the number of a group.
    const template = replacement.split(/\$(\d)/);
    return pieces(input, new RegExp(pattern, `gu${flags}`), evaluation, (match) =>
      template.map((part, at) => (at % 2 === 0 ? part : (match[Number(part)] ?? ''))),
    ).join('');
  },
};
