import { day, hour, minute, readTime, second } from './written-time.ts';

/** Months and days are kept apart because their length depends on when and where they start. */
export interface Duration {
  readonly months: number;
  readonly days: number;
  readonly milliseconds: number;
}

const latestDate = 8.64e15;
const endOfYear9999 = Date.UTC(10_000, 0, 1);

/** The last that can be written with a year of four digits. */
export const lastTime = endOfYear9999 - 1;

const amount = (name: string): string => String.raw`(?<${name}>\d+(?:[.,]\d+)?)`;
const durationFormat = new RegExp(
  `^P(?!$)(?:${amount('years')}Y)?(?:${amount('months')}M)?(?:${amount('weeks')}W)?(?:${amount('days')}D)?` +
    `(?:T(?!$)(?:${amount('hours')}H)?(?:${amount('minutes')}M)?(?:${amount('seconds')}S)?)?$`,
  'i',
);
// ISO 8601's alternative format, which looks like a date: P0001-02-03T04:05:06, or P0001-045 with no months.
const alternativeFormat =
  /^P(?<years>\d{4})-?(?:(?<months>\d\d)-?(?=\d\d(?:T|$))|(?=\d{3}))(?<days>\d\d\d?)(?:T(?<hours>\d\d)(?::?(?<minutes>\d\d)(?::?(?<seconds>\d\d(?:[.,]\d+)?))?)?)?$/i;

/** Reads `P1DT2H`. Part of a month has no agreed length, so `P0.5Y` is read and `P0.5M` is not. */
export function parseDuration(text: string): Duration | undefined {
  const parts = (durationFormat.exec(text.trim()) ?? alternativeFormat.exec(text.trim()))?.groups;
  if (parts === undefined) return undefined;
  const part = (name: string): number => Number(parts[name]?.replace(',', '.') ?? 0);
  const months = part('years') * 12 + part('months');
  const days = part('weeks') * 7 + part('days');
  const length = days * day + part('hours') * hour + part('minutes') * minute + part('seconds') * second;
  if (!Number.isInteger(months)) return undefined;
  const wholeDays = Math.floor(days);
  const duration = { months, days: wholeDays, milliseconds: Math.round(length) - wholeDays * day };
  // What is read can be added to any date that can be written.
  return addDuration(endOfYear9999, duration) <= latestDate ? duration : undefined;
}

/** In UTC. A day that the month reached does not have becomes its last: 31 January plus `P1M` is in February. */
export function addDuration(ms: number, { months, days, milliseconds }: Duration, times = 1): number {
  return addMonths(ms, months * times) + (days * day + milliseconds) * times;
}

function addMonths(ms: number, months: number): number {
  if (months === 0) return ms;
  const date = new Date(ms);
  const dayOfMonth = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  return date.setUTCDate(Math.min(dayOfMonth, date.getUTCDate()));
}

/** Reads an ISO date or date-time, which is in UTC unless it has an offset. A zone's name alone is not read. */
export function parseTime(text: string): number | undefined {
  const time = readTime(text);
  if (time === undefined || (time.zone !== undefined && time.offset === undefined)) return undefined;
  return time.wall - (time.offset ?? 0);
}

let lastWritten = { ms: NaN, text: '' };

/** Remembers its last answer, since the journal entries of one move share a time. */
export function isoTime(ms: number): string {
  if (ms !== lastWritten.ms) lastWritten = { ms, text: new Date(ms).toISOString() };
  return lastWritten.text;
}
