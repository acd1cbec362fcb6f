// Reads ISO 8601's durations, times and intervals as a series. Each gives none for text that is not of its form.
// A duration may be `P2W`, `PT1,5H` or `P0000-00-01T02:00:00`. It is counted in UTC, and part of a month is refused.
// A date may be `20310329T0900+01`, `2031-W13-6T09` or `2031-088T09`, with a zone in brackets or after `@`.
// `R-1` repeats without end, as `R` does. `R0` never fires, so it is due at the end of the year 9999.

import { parseDuration, parseTime, type Duration } from '../../values/iso-time.ts';
import { day, hour, readTime } from '../../values/written-time.ts';
import { countAfter, noTime, timeAt, type Series } from './series.ts';
import { inUtc, instantAt, wallAt, zonedTimeOf, type ZonedTime } from './zones.ts';

/** With neither a start nor an end, it starts when the timer is set. */
interface Interval {
  readonly start?: ZonedTime;
  readonly end?: ZonedTime;
  readonly length: Duration;
}

// ISO 8601 allows `--` for the slash. A zone's name has slashes too, but none before a digit or a duration.
const intervalSeparator = /(?:\/|--)(?=\s*(?:P?T?\d|W\d))/i;
// FEEL writes `-PT1H30M`, and Java `PT-1H-30M`.
const negativeDuration = /^(?:-P[^-]+|P(?:T?-[\d.,]+[YMWDHS])+)$/i;

export function readDate(text: string): Series | undefined {
  // Where an offset fixes the moment, the zone beside it is not needed.
  const instant = parseTime(text) ?? zonedTimeIn(text)?.instant;
  return instant === undefined ? undefined : once(inUtc(instant), noTime);
}

/** One that has already passed is due at once. An interval is due at its end. */
export function readDuration(text: string, now: number): Series | undefined {
  if (negativeDuration.test(text)) return parseDuration(text.replaceAll('-', '')) && once(inUtc(now), noTime);
  const interval = readInterval(text);
  if (interval?.end) return once(interval.end, noTime);
  return interval && once(interval.start ?? inUtc(now), interval.length);
}

/** Repetitions from before the timer was set are skipped. If all are past, the last one fires, as a past date would. */
export function readCycle(text: string, now: number): Series | undefined {
  const [, written, rest] = /^R(\d*|-1)\s*(?:\/|--)(.+)$/i.exec(text) ?? [];
  const interval = rest === undefined ? undefined : readInterval(rest);
  if (interval === undefined) return undefined;
  const repetitions = written === '' || written === '-1' ? undefined : Number(written);
  if (repetitions !== undefined && !Number.isSafeInteger(repetitions)) return undefined;
  if (repetitions === undefined && leastLength(interval.length) === 0)
    throw new RangeError('A cycle without an end needs a length of at least a millisecond.');
  const series = repeated(interval, repetitions, now);
  if (repetitions === 0 || timeAt(series, series.count) >= now) return series;
  return { ...series, count: Math.min(countAfter(series, now), series.last ?? Infinity) };
}

/** It first fires at its start, if it has one. With only an end, that is the last time that it fires. */
function repeated({ start, end, length: every }: Interval, times: number | undefined, now: number): Series {
  if (start) return { from: start, every, count: 0, last: times === undefined ? undefined : times - 1 };
  if (end === undefined) return { from: inUtc(now), every, count: 1, last: times };
  const mostStillToCome = Math.ceil(Math.max(0, end.instant - now) / Math.max(1, leastLength(every))) + 1;
  return { from: end, every, count: 1 - Math.min(times ?? Infinity, mostStillToCome), last: 0 };
}

function leastLength({ months, days, milliseconds }: Duration): number {
  return (months * 28 + days) * (day - hour) + milliseconds;
}

function once(from: ZonedTime, after: Duration): Series {
  return { from, every: after, count: 1, last: 1 };
}

function readInterval(text: string): Interval | undefined {
  const [first = '', second, ...more] = text.split(intervalSeparator).map((part) => part.trim());
  if (more.length > 0) return undefined;
  const length = parseDuration(first);
  if (second === undefined) return length && { length };
  if (length) {
    const end = zonedTimeIn(second);
    return end && { end, length };
  }
  const start = zonedTimeIn(first);
  if (start === undefined) return undefined;
  const given = parseDuration(second);
  if (given) return { start, length: given };
  const end = endOf(start, first, second);
  if (end && end.instant < start.instant) throw new RangeError('The interval ends before it starts.');
  return end && { start, end, length: lengthBetween(start, end) };
}

/** An end takes the zone and the leading parts that it leaves out from the start: `2030-06-01T09:00+02:00/17:00`. */
function endOf(start: ZonedTime, startText: string, text: string): ZonedTime | undefined {
  const [startDate = '', startClock] = startText.split(/[T ]/i);
  const [endDate = ''] = text.split(/[T ]/i);
  const isClock = startClock !== undefined && !/^[^@[]*[T ]/i.test(text);
  const whole = isClock
    ? `${startDate}T${text}`
    : startDate.slice(0, Math.max(0, startDate.length - endDate.length)) + text;
  const end = readTime(text) ?? readTime(whole);
  if (end === undefined) return undefined;
  if (end.offset !== undefined || end.zone !== undefined) return zonedTimeOf(end);
  return { instant: instantAt(end.wall, start.zone), wall: end.wall, zone: start.zone };
}

/** Whole days are those of the start's clocks, so that 9:00 to 9:00 is one day even where summer time begins. */
function lengthBetween(start: ZonedTime, end: ZonedTime): Duration {
  const days = Math.max(0, Math.floor((wallAt(end.instant, start.zone) - start.wall) / day));
  const midway = days === 0 ? start.instant : instantAt(start.wall + days * day, start.zone);
  return { months: 0, days, milliseconds: Math.max(0, end.instant - midway) };
}

function zonedTimeIn(text: string): ZonedTime | undefined {
  const written = readTime(text);
  return written && zonedTimeOf(written);
}
