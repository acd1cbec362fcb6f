import { FeelDate, FeelDateTime, FeelDuration, FeelTime } from 'feelin';
import { Temporal } from 'temporal-polyfill';
import {
  anInteger,
  aNumber,
  anything,
  aString,
  nullable,
  signature,
  single,
  type Functions,
  type Parameter,
  type Signature,
} from './signature.ts';
import {
  ifValid,
  readDate,
  readDateTime,
  readDuration,
  readTemporal,
  readTime,
  zoneAhead,
} from './temporal-text.ts';
import { durationOfMonths, durationOfSeconds, offsetOf } from './temporal.ts';
import { isContext, isList, same, typeOf, type Context, type Value } from './values.ts';

export const aDuration = single((value) => value instanceof FeelDuration);
const aDate = single((value) => value instanceof FeelDate);
const aTime = single((value) => value instanceof FeelTime);
export const aDateTime = single((value) => value instanceof FeelDateTime);

/** A date, or that of a date and time. */
export const aDay: Parameter<Temporal.PlainDate> = (value) =>
  aDate(value)?.value ?? aDateTime(value)?.value.toPlainDate();

const fromText = (read: (text: string) => Value | undefined): Signature =>
  signature({ from: aString }, ({ from }) => read(from));
const ofDay = (of: (date: Temporal.PlainDate) => Value | undefined): Signature =>
  signature({ date: aDay }, ({ date }) => of(date));

const weekdays = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const months = 'January February March April May June July August September October November December'.split(
  ' ',
);

const inUtc = (now: number): Temporal.PlainDateTime =>
  Temporal.Instant.fromEpochMilliseconds(Math.floor(now)).toZonedDateTimeISO('UTC').toPlainDateTime();

/** Equal times may differ in their zones. The same value has the same offset, or the same name. */
function isSameValue(a: Value, b: Value): boolean {
  const zoneOf = (value: Value): unknown =>
    (value instanceof FeelTime || value instanceof FeelDateTime) && value.zone !== null
      ? (offsetOf(value.zone) ?? value.zone)
      : null;
  if (typeOf(a) !== typeOf(b) || zoneOf(a) !== zoneOf(b) || !same(a, b)) return false;
  if (!isList(a) && !isContext(a)) return true;
  return Object.entries(a).every(([key, part]) => isSameValue(part ?? null, (b as Context)[key] ?? null));
}

export const temporalFunctions: Functions = {
  '@': fromText(readTemporal),
  now: signature({}, (_, { now }) => new FeelDateTime(inUtc(now), 'UTC')),
  today: signature({}, (_, { now }) => new FeelDate(inUtc(now).toPlainDate())),
  date: [
    fromText(readDate),
    signature({ from: aDay }, ({ from }) => new FeelDate(from)),
    signature({ year: anInteger, month: anInteger, day: anInteger }, ({ year, month, day }) =>
      ifValid(() => new FeelDate(new Temporal.PlainDate(year, month, day))),
    ),
  ],
  time: [
    fromText(readTime),
    signature({ from: aTime }, ({ from }) => from),
    signature({ from: aDateTime }, ({ from }) => new FeelTime(from.value.toPlainTime(), from.zone)),
    signature({ from: aDate }, () => new FeelTime(new Temporal.PlainTime(), 'UTC')),
    signature(
      { hour: anInteger, minute: anInteger, second: aNumber, offset: nullable(aDuration) },
      ({ hour, minute, second, offset }) => {
        const zone = offset && zoneAhead(offset);
        if (zone === undefined || second < 0 || second >= 60) return undefined;
        const seconds = durationOfSeconds(second).value;
        return ifValid(() => new FeelTime(new Temporal.PlainTime(hour, minute).add(seconds), zone));
      },
    ),
  ],
  'date and time': [
    fromText(readDateTime),
    signature({ from: aDateTime }, ({ from }) => from),
    signature(
      { date: aDay, time: aTime },
      ({ date, time }) => new FeelDateTime(date.toPlainDateTime(time.value), time.zone),
    ),
  ],
  duration: [fromText(readDuration), signature({ from: aDuration }, ({ from }) => from)],
  'years and months duration': signature({ from: aDay, to: aDay }, ({ from, to }) =>
    durationOfMonths(from.until(to, { largestUnit: 'months' }).months),
  ),
  'day of year': ofDay(({ dayOfYear }) => dayOfYear),
  'week of year': ofDay(({ weekOfYear }) => weekOfYear),
  'day of week': ofDay(({ dayOfWeek }) => weekdays[dayOfWeek - 1]),
  'month of year': ofDay(({ month }) => months[month - 1]),
  is: signature({ value1: anything, value2: anything }, ({ value1, value2 }) => isSameValue(value1, value2)),
};
