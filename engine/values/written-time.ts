/** A date and time as it was written. With neither an offset nor a zone, it is in UTC. */
export interface WrittenTime {
  /** What a clock on the wall shows, as milliseconds since that clock showed 1970. */
  readonly wall: number;
  /** Milliseconds ahead of UTC. */
  readonly offset: number | undefined;
  /** A name such as `Europe/Rome`. */
  readonly zone: string | undefined;
}

export const second = 1_000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

// Every separator is optional, which makes ISO 8601's basic format of its extended one.
const dateFormat = String.raw`(?<year>\d{4})-?(?:(?<month>\d\d)-?(?<date>\d\d)|(?<ordinal>\d{3})|W(?<week>\d\d)(?:-?(?<weekday>[1-7]))?|(?<=-)(?<wholeMonth>\d\d)$)`;
const clockFormat = String.raw`(?<hours>\d\d)(?::?(?<minutes>[0-5]\d)(?::?(?<seconds>[0-5]\d))?)?(?:[.,](?<fraction>\d+))?`;
const offsetFormat = String.raw`Z|[+−-](?:[01]\d|2[0-3])(?::?[0-5]\d)?`;
// Java and Temporal write a zone in brackets, and FEEL after an at sign.
const zoneFormat = String.raw`\[(?<bracketed>[\w/:+-]+)\]|@(?<zone>[\w/+-]+)`;
const timeFormat = new RegExp(
  `^${dateFormat}(?:[T ]${clockFormat}(?<offset>${offsetFormat})?)?(?:${zoneFormat})?$`,
  'i',
);
const onlyOffset = new RegExp(`^(?:${offsetFormat})$`, 'i');

type Parts = Readonly<Record<string, string | undefined>>;

/** Reads a calendar, week or ordinal date, with or without a time of day. */
export function readTime(text: string): WrittenTime | undefined {
  const parts: Parts | undefined = timeFormat.exec(text.trim())?.groups;
  if (parts === undefined) return undefined;
  const [midnight, sinceMidnight] = [midnightOf(parts), timeOfDay(parts)];
  if (midnight === undefined || sinceMidnight > day) return undefined;
  const zone = parts.bracketed ?? parts.zone;
  // Java writes a zone that is only an offset in the brackets too.
  const fixedZone = offsetIn(zone);
  return {
    wall: midnight + sinceMidnight,
    offset: offsetIn(parts.offset) ?? fixedZone,
    zone: fixedZone === undefined ? zone : undefined,
  };
}

/** None for a day that its month or year does not have. */
function midnightOf({ year, month, wholeMonth, date, ordinal, week, weekday }: Parts): number | undefined {
  const dayOf = (monthIndex: number, dayOfMonth: number): Date =>
    new Date(new Date(0).setUTCFullYear(Number(year), monthIndex, dayOfMonth));
  const isInYear = (found: Date): boolean => found.getUTCFullYear() === Number(year);
  if (ordinal !== undefined) {
    const found = dayOf(0, Number(ordinal));
    return isInYear(found) ? found.getTime() : undefined;
  }
  if (week !== undefined) {
    // The first week is the one with 4 January in it, and a week belongs to the year of its Thursday.
    const monday = 4 - ((dayOf(0, 4).getUTCDay() + 6) % 7) + 7 * (Number(week) - 1);
    return isInYear(dayOf(0, monday + 3)) ? dayOf(0, monday + Number(weekday ?? 1) - 1).getTime() : undefined;
  }
  const monthIndex = Number(month ?? wholeMonth) - 1;
  const found = dayOf(monthIndex, Number(date ?? 1));
  return found.getUTCMonth() === monthIndex ? found.getTime() : undefined;
}

/** A fraction belongs to the last unit that is written. What is less than a millisecond is cut off. */
function timeOfDay({ hours, minutes, seconds, fraction = '' }: Parts): number {
  const lastUnit = seconds !== undefined ? second : minutes !== undefined ? minute : hour;
  const billionths = Number(fraction.slice(0, 9).padEnd(9, '0'));
  const whole = Number(hours ?? 0) * hour + Number(minutes ?? 0) * minute + Number(seconds ?? 0) * second;
  return whole + Math.floor((billionths * lastUnit) / 1e9);
}

function offsetIn(text: string | undefined): number | undefined {
  if (text === undefined || !onlyOffset.test(text)) return undefined;
  const digits = text.replace(/\D/g, '');
  const size = Number(digits.slice(0, 2)) * hour + Number(digits.slice(2)) * minute;
  return /^[−-]/.test(text) ? -size : size;
}
