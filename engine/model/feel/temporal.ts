import { FeelDate, FeelDateTime, FeelDuration, FeelTime } from 'feelin';
import { Temporal } from 'temporal-polyfill';
import { Fault } from './fault.ts';
import { add, movePoint } from './numbers.ts';

// feelin's classes pair a value of Temporal with a `zone`: null, `UTC`, an offset such as `+02:00`, or a name.

export type Moment = FeelDate | FeelTime | FeelDateTime;

export function isMoment(value: unknown): value is Moment {
  return value instanceof FeelDate || value instanceof FeelTime || value instanceof FeelDateTime;
}

/** In seconds. Nothing for a zone with a name. Temporal has no zone for an offset with seconds, and FEEL does. */
export function offsetOf(zone: string): number | undefined {
  if (zone === 'UTC') return 0;
  const match = /^([+-])(\d\d):(\d\d)(?::(\d\d))?$/.exec(zone);
  if (match === null) return undefined;
  const [, sign, hours, minutes, seconds = 0] = match;
  return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) + 0;
}

const anyDay = new Temporal.PlainDate(1970, 1, 1);

/** Whatever has no zone is in UTC. A date stands for its midnight, and all times are on one day. */
export function instantOf(moment: Moment): Temporal.Instant {
  if (moment instanceof FeelDate) return moment.value.toZonedDateTime('UTC').toInstant();
  const local = moment instanceof FeelTime ? anyDay.toPlainDateTime(moment.value) : moment.value;
  const zone = moment.zone ?? 'UTC';
  const seconds = offsetOf(zone);
  if (seconds === undefined) return local.toZonedDateTime(zone).toInstant();
  return local.toZonedDateTime('UTC').toInstant().subtract({ seconds });
}

/** A time in a zone such as Europe/Paris has no offset until the day is known. */
export function lacksOffset(moment: Moment): boolean {
  if (!(moment instanceof FeelTime) || moment.zone === null) return false;
  return offsetOf(moment.zone) === undefined && !/^(Etc\/|GMT$)/i.test(moment.zone);
}

/** The instants of two moments that are to be compared or subtracted. */
export function instantsOf(a: Moment, b: Moment): [Temporal.Instant, Temporal.Instant] {
  const named = [a, b].find(lacksOffset);
  if (named instanceof FeelTime && (a as FeelTime).zone !== (b as FeelTime).zone) {
    throw new Fault('wrong', `the offset of the time ${named.iso} depends on the day, which it lacks`);
  }
  return [instantOf(a), instantOf(b)];
}

/** In the hour that comes twice when summer time ends, the name means the first. The second keeps its offset. */
export function inZone(zoned: Temporal.ZonedDateTime, zone: string): FeelDateTime {
  const local = zoned.toPlainDateTime();
  const isFirst = local.toZonedDateTime(zone).epochNanoseconds === zoned.epochNanoseconds;
  return new FeelDateTime(local, isFirst ? zone : zoned.offset);
}

/** In months or in seconds, according to its type. */
export function lengthOf({ value, yearsMonths }: FeelDuration): number {
  return yearsMonths ? value.years * 12 + value.months : value.total('seconds');
}

export function durationOfMonths(months: number): FeelDuration {
  return new FeelDuration(Temporal.Duration.from({ months: Math.trunc(months) + 0 }), true);
}

export function durationOfSeconds(length: number): FeelDuration {
  const seconds = Math.trunc(length) + 0;
  const nanoseconds = Math.round(movePoint(add(length, -seconds), 9)) + 0;
  return new FeelDuration(Temporal.Duration.from({ seconds, nanoseconds }), false);
}

export function negated({ value, yearsMonths }: FeelDuration): FeelDuration {
  return new FeelDuration(value.negated(), yearsMonths);
}

/** The result is of the moment's own type. Nothing for a time and months. */
export function shifted(moment: Moment, { value: by, yearsMonths }: FeelDuration): Moment | undefined {
  if (moment instanceof FeelDate) return new FeelDate(moment.value.toPlainDateTime().add(by).toPlainDate());
  const { zone } = moment;
  if (moment instanceof FeelTime) return yearsMonths ? undefined : new FeelTime(moment.value.add(by), zone);
  if (zone === null || offsetOf(zone) !== undefined) return new FeelDateTime(moment.value.add(by), zone);
  // FEEL's day is 24 hours, even where the clocks change. Temporal's is a day of the calendar.
  const span = yearsMonths ? by : by.round({ largestUnit: 'hours' });
  return inZone(moment.value.toZonedDateTime(zone).add(span), zone);
}

/** Nothing for a time and a date. */
export function difference(a: Moment, b: Moment): FeelDuration | undefined {
  if (a instanceof FeelTime !== b instanceof FeelTime) return undefined;
  const hasZone = (moment: Moment): boolean => moment instanceof FeelDate || moment.zone !== null;
  if (hasZone(a) !== hasZone(b)) {
    const [local, other] = hasZone(a) ? [b, a] : [a, b];
    const zoned = other instanceof FeelDate ? `the date ${other.iso} is in UTC` : `${other.iso} has one`;
    const why = `it cannot subtract, as ${local.iso} has no zone and ${zoned}`;
    throw new Fault('wrong', why, () => ' Give both a zone, such as Z, or neither.');
  }
  const [end, start] = instantsOf(a, b);
  return new FeelDuration(end.since(start, { largestUnit: 'hours' }), false);
}
