import { duration, FeelDate, FeelDateTime, FeelTime, type FeelDuration } from 'feelin';
import { Temporal } from 'temporal-polyfill';
import { inZone, offsetOf, type Moment } from './temporal.ts';

// FEEL writes these as XML Schema does, with `@Europe/Paris` for a zone. Temporal alone would read more
// than that, drop what it has no use for, and write the year -44 as -000044.
// Each reader gives nothing for text that is no such value.

const datePattern = /^(-?(?:\d{4}|[1-9]\d{4,8}))-(\d\d)-(\d\d)$/;
/** ISO 8601 adds a time without seconds and the offsets `+0200` and `+02`; Java adds a zone in brackets. */
const timePattern =
  /^(?<clock>\d\d:\d\d(?::[0-5]\d(?:\.\d+)?)?)(?:@(?<name>[a-z][\w/+-]*)|(?<offset>Z|[+-]\d\d(?::?[0-5]\d|:[0-5]\d:[0-5]\d)?)?(?:\[(?<bracketed>[a-z][\w/+-]*)\])?)$/i;
const endOfDay = /^24:00(:00(\.0+)?)?$/;
const mostOffset = 18 * 3600;

/** Temporal throws for the 30th of February, an unknown zone, or a year past its range. */
export function ifValid<T>(make: () => T | undefined): T | undefined {
  try {
    return make();
  } catch (thrown) {
    if (thrown instanceof RangeError) return undefined;
    throw thrown;
  }
}

export function readDate(text: string): FeelDate | undefined {
  const match = datePattern.exec(text);
  if (match === null) return undefined;
  const [, year, month, day] = match;
  return ifValid(() => new FeelDate(new Temporal.PlainDate(Number(year), Number(month), Number(day))));
}

export function readTime(text: string): FeelTime | undefined {
  const read = readDateTime(`1970-01-01T${text}`);
  return read && new FeelTime(read.value.toPlainTime(), read.zone);
}

/** A date alone is its midnight. */
export function readDateTime(text: string): FeelDateTime | undefined {
  const [, dateText = text, timeText = '00:00'] = /^([\d-]+)T(.*)$/s.exec(text) ?? [];
  const date = readDate(dateText)?.value;
  const { clock, name, offset, bracketed } = timePattern.exec(timeText)?.groups ?? {};
  if (date === undefined || clock === undefined) return undefined;
  return ifValid(() => {
    const local = endOfDay.test(clock)
      ? date.add({ days: 1 }).toPlainDateTime()
      : date.toPlainDateTime(clock.replace(/(\.\d{9})\d+/, '$1'));
    const zoneName = name ?? bracketed;
    if (zoneName === undefined) return offset === undefined ? new FeelDateTime(local) : at(local, offset);
    const zoned = Temporal.ZonedDateTime.from(`${local.toString()}${offset ?? ''}[${zoneName}]`);
    return offset === undefined ? new FeelDateTime(local, zoned.timeZoneId) : inZone(zoned, zoned.timeZoneId);
  });
}

function at(local: Temporal.PlainDateTime, offset: string): FeelDateTime | undefined {
  const zone = /z/i.test(offset)
    ? 'UTC'
    : offset.replace(/^(.\d\d)$/, '$1:00').replace(/^(.\d\d)(?=\d)/, '$1:');
  return Math.abs(offsetOf(zone)!) <= mostOffset ? new FeelDateTime(local, zone) : undefined;
}

/** The zone that is a duration ahead of UTC. */
export function zoneAhead({ value, yearsMonths }: FeelDuration): string | undefined {
  const seconds = yearsMonths ? NaN : value.total('seconds');
  if (!Number.isInteger(seconds) || Math.abs(seconds) > mostOffset) return undefined;
  const clock = new Temporal.PlainTime().add(value.abs()).toString();
  return `${seconds < 0 ? '-' : '+'}${clock.replace(/:00$/, '')}`;
}

/** FEEL has durations of years and months, and of days and time, but none that mixes them. */
export function readDuration(text: string): FeelDuration | undefined {
  if (/^-?P[^T]*[YM].*[DT]/.test(text)) return undefined;
  return duration(text.replace(/\.S$/, 'S')) ?? undefined;
}

/** Whichever of the four the text is, as after `@`. */
export function readTemporal(text: string): Moment | FeelDuration | undefined {
  return readDate(text) ?? readDateTime(text) ?? readTime(text) ?? readDuration(text);
}

export function temporalText({ iso }: Moment | FeelDuration): string {
  return iso.replace(/^(?:\+|(-))0{0,2}(?=\d{4})/, '$1');
}

/** As data, a date and time has its offset in place of a zone's name, since other programs read no `@`. */
export function isoText(value: Moment | FeelDuration): string {
  const text = temporalText(value);
  if (!(value instanceof FeelDateTime) || !text.includes('@')) return text;
  const zoned = value.value.toZonedDateTime(value.zone!);
  return temporalText(new FeelDateTime(zoned.toPlainDateTime(), zoned.offset));
}
