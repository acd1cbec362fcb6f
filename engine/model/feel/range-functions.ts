import { FeelRange } from 'feelin';
import { readRange } from './range-text.ts';
import { aString, signature, single, type Functions, type Signature } from './signature.ts';
import { order, type Value } from './values.ts';

/** Where a range begins or ends. An end that is not included lies a `nudge` inside its value. */
interface End {
  /** Null in a range such as `< 5`, which goes on for ever. */
  readonly value: Value;
  readonly side: -1 | 1;
  readonly nudge: number;
}

/** A point is a span that begins and ends there. */
interface Span {
  readonly start: End;
  readonly end: End;
}

function spanOf(value: Value): Span {
  if (!(value instanceof FeelRange))
    return { start: { value, side: -1, nudge: 0 }, end: { value, side: 1, nudge: 0 } };
  return {
    start: { value: value.start, side: -1, nudge: value['start included'] ? 0 : 1 },
    end: { value: value.end, side: 1, nudge: value['end included'] ? 0 : -1 },
  };
}

function compare(a: End, b: End): number {
  const beyond = ({ value, side }: End): number => (value === null ? side : 0);
  if (a.value === null || b.value === null) return beyond(a) - beyond(b);
  return order(a.value, b.value) || a.nudge - b.nudge;
}

type Relation = (a: Span, b: Span) => boolean;

const before: Relation = (a, b) => compare(a.end, b.start) < 0;
const meets: Relation = (a, b) => compare(a.end, b.start) === 0;
const overlaps: Relation = (a, b) => !before(a, b) && !before(b, a);
const during: Relation = (a, b) => compare(a.start, b.start) >= 0 && compare(a.end, b.end) <= 0;
const starts: Relation = (a, b) => compare(a.start, b.start) === 0 && during(a, b);
const finishes: Relation = (a, b) => compare(a.end, b.end) === 0 && during(a, b);
const coincides: Relation = (a, b) => during(a, b) && during(b, a);
const overlapsBefore: Relation = (a, b) =>
  compare(a.start, b.start) < 0 && !before(a, b) && compare(a.end, b.end) <= 0;

const aRange = single((value) => value instanceof FeelRange);
const aPoint = single((value): value is Value => value !== null && !(value instanceof FeelRange));

/** The names of the two parameters say which each is. */
type Pair = readonly [string, string];
const points: Pair = ['point1', 'point2'];
const ranges: Pair = ['range1', 'range2'];
const pointAndRange: Pair = ['point', 'range'];
const rangeAndPoint: Pair = ['range', 'point'];

function between(pairs: readonly Pair[], holds: Relation): Signature[] {
  return pairs.map((names) => {
    const parameters = names.map((name) => [name, name.startsWith('range') ? aRange : aPoint] as const);
    return signature<Record<string, Value>>(Object.fromEntries(parameters), (given) =>
      holds(spanOf(given[names[0]]!), spanOf(given[names[1]]!)),
    );
  });
}

const converse =
  (holds: Relation): Relation =>
  (a, b) =>
    holds(b, a);

export const rangeFunctions: Functions = {
  range: signature({ from: aString }, ({ from }) => readRange(from)),
  before: between([points, pointAndRange, rangeAndPoint, ranges], before),
  after: between([points, pointAndRange, rangeAndPoint, ranges], converse(before)),
  meets: between([ranges], meets),
  'met by': between([ranges], converse(meets)),
  overlaps: between([ranges], overlaps),
  'overlaps before': between([ranges], overlapsBefore),
  'overlaps after': between([ranges], converse(overlapsBefore)),
  during: between([pointAndRange, ranges], during),
  includes: between([rangeAndPoint, ranges], converse(during)),
  starts: between([pointAndRange, ranges], starts),
  'started by': between([rangeAndPoint, ranges], converse(starts)),
  finishes: between([pointAndRange, ranges], finishes),
  'finished by': between([rangeAndPoint, ranges], converse(finishes)),
  coincides: between([points, ranges], coincides),
};
