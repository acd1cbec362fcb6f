import { FeelDuration, type FeelFunction } from 'feelin';
import { Fault } from './fault.ts';
import {
  aFunction,
  aList,
  anything,
  aWholePart,
  indexAt,
  listOrItems,
  optional,
  several,
  signature,
  type Functions,
  type Signature,
} from './signature.ts';
import { instantOf, isMoment, lengthOf } from './temporal.ts';
import { describe, isContext, isList, misfit, order, same, typeOf, type Value } from './values.ts';

/** Changes a list at one of its positions. */
function spliced(
  list: readonly Value[],
  position: number,
  removed: number,
  ...added: Value[]
): Value | undefined {
  const index = indexAt(position, list.length);
  return index === undefined ? undefined : list.toSpliced(index, removed, ...added);
}

function sublist(list: readonly Value[], position: number, length: number | null): Value | undefined {
  const start = indexAt(position, list.length);
  if (start === undefined) return undefined;
  const end = length === null ? list.length : start + length;
  return end >= start && end <= list.length ? list.slice(start, end) : undefined;
}

/** A function of the user's that is asked about two values. */
function asTest({ fn, parameterNames }: FeelFunction, caller: string): (a: Value, b: Value) => boolean {
  if (parameterNames.length !== 2)
    throw new Fault('wrong', `${caller}(…) takes a function of two parameters`);
  return (a, b) => {
    const answer = fn(a, b) as Value;
    if (typeof answer === 'boolean') return answer;
    throw misfit(`the function in ${caller}(…) gives ${describe(answer)}, not true or false`, [answer]);
  };
}

/** Values that are the same share it, so only those that share it need comparing. */
function hashOf(value: Value): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (isList(value)) return value.map(hashOf).join();
  if (isMoment(value)) return String(instantOf(value).epochMilliseconds);
  if (value instanceof FeelDuration) return String(lengthOf(value));
  return isContext(value)
    ? hashOf(
        Object.keys(value)
          .sort()
          .map((key) => value[key] ?? null),
      )
    : typeOf(value);
}

/** Each value once, in the order in which they first occur, and how often it does. */
function tally(list: readonly Value[]): { readonly value: Value; count: number }[] {
  const entries: { value: Value; count: number }[] = [];
  const byHash = new Map<string, typeof entries>();
  for (const value of list) {
    const hash = hashOf(value);
    const alike = byHash.get(hash) ?? [];
    let entry = alike.find((other) => same(value, other.value));
    if (entry === undefined) {
      entry = { value, count: 0 };
      entries.push(entry);
      byHash.set(hash, [...alike, entry]);
    }
    entry.count++;
  }
  return entries;
}

const distinct = (list: readonly Value[]): Value[] => tally(list).map(({ value }) => value);

export const duplicates = (list: readonly Value[]): Value[] =>
  tally(list).flatMap(({ value, count }) => (count > 1 ? [value] : []));

const joined = (lists: readonly (readonly Value[])[]): Value[] => lists.flatMap((list) => list);
const flattened = (value: Value): Value[] => (isList(value) ? value.flatMap(flattened) : [value]);

const extreme = (sign: number): Signature =>
  signature({ list: listOrItems(anything) }, ({ list }) =>
    list.reduce((best, next) => (sign * order(next, best) > 0 ? next : best), list[0] ?? null),
  );

/** One `decisive` item settles it, whatever the others are. */
const settledBy = (decisive: boolean): Signature =>
  signature({ list: listOrItems(anything) }, ({ list }) => {
    if (list.includes(decisive)) return decisive;
    return list.every((item) => item === !decisive) ? !decisive : undefined;
  });

export const listFunctions: Functions = {
  count: signature({ list: aList }, ({ list }) => list.length),
  min: extreme(-1),
  max: extreme(1),
  all: settledBy(false),
  any: settledBy(true),
  'list contains': signature({ list: aList, element: anything }, ({ list, element }) =>
    list.some((item) => same(item, element)),
  ),
  'index of': signature({ list: aList, match: anything }, ({ list, match }) =>
    list.flatMap((item, at) => (same(item, match) ? [at + 1] : [])),
  ),
  sublist: signature(
    { list: aList, 'start position': aWholePart, length: optional(aWholePart, null) },
    (given) => sublist(given.list, given['start position'], given.length),
  ),
  append: signature({ list: aList, item: several(anything) }, ({ list, item }) => [...list, ...item]),
  concatenate: signature({ list: several(aList) }, ({ list }) => joined(list)),
  union: signature({ list: several(aList) }, ({ list }) => distinct(joined(list))),
  'distinct values': signature({ list: aList }, ({ list }) => distinct(list)),
  flatten: signature({ list: aList }, ({ list }) => flattened(list)),
  reverse: signature({ list: aList }, ({ list }) => list.toReversed()),
  remove: signature({ list: aList, position: aWholePart }, ({ list, position }) =>
    spliced(list, position, 1),
  ),
  'insert before': signature({ list: aList, position: aWholePart, newItem: anything }, (given) =>
    spliced(given.list, given.position, 0, given.newItem),
  ),
  'list replace': [
    signature({ list: aList, position: aWholePart, newItem: anything }, (given) =>
      spliced(given.list, given.position, 1, given.newItem),
    ),
    signature({ list: aList, match: aFunction, newItem: anything }, ({ list, match, newItem }) => {
      const matches = asTest(match, 'list replace');
      return list.map((item) => (matches(item, newItem) ? newItem : item));
    }),
  ],
  sort: signature({ list: aList, precedes: aFunction }, ({ list, precedes }) => {
    const isBefore = asTest(precedes, 'sort');
    return list.toSorted((a, b) => (isBefore(a, b) ? -1 : Number(isBefore(b, a))));
  }),
};
