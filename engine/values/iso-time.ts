/** Months are kept apart because their length depends on where they start; a UTC day's does not. */
export interface Duration {
  readonly months: number;
  readonly milliseconds: number;
}

export interface Cycle {
  /** Left out, the cycle has no end. */
  readonly repetitions: number | undefined;
  readonly start: number | undefined;
  readonly every: Duration;
}

const second = 1_000;
const minute = 60 * second;
const hour = 60 * minute;
const day = 24 * hour;
const latestDate = 8.64e15;
const endOfYear9999 = Date.UTC(10_000, 0, 1);

const amount = String.raw`(\d+(?:[.,]\d+)?)`;
const durationFormat = new RegExp(
  `^P(?!$)(?:${amount}Y)?(?:${amount}M)?(?:${amount}W)?(?:${amount}D)?` +
    `(?:T(?!$)(?:${amount}H)?(?:${amount}M)?(?:${amount}S)?)?$`,
  'i',
);
// Camunda writes a zone's name after the offset, which already fixes the moment.
const timeFormat =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:Z|([+-])(\d\d)(?::?(\d\d))?(?:\[[\w/+-]+\])?)?)?$/i;

/** Reads `P1DT2H`. Part of a month has no agreed length, so `P0.5Y` is read and `P0.5M` is not. */
export function parseDuration(text: string): Duration | undefined {
  const match = durationFormat.exec(text.trim());
  if (match === null) return undefined;
  const part = (group: number): number => Number(match[group]?.replace(',', '.') ?? 0);
  const months = part(1) * 12 + part(2);
  const milliseconds = Math.round(
    (part(3) * 7 + part(4)) * day + part(5) * hour + part(6) * minute + part(7) * second,
  );
  if (!Number.isInteger(months)) return undefined;
  const duration = { months, milliseconds };
  // What is read can be added to any date that can be written.
  return addDuration(endOfYear9999, duration) <= latestDate ? duration : undefined;
}

/** A day that the month reached does not have becomes its last: 31 January plus `P1M` is in February. */
export function addDuration(ms: number, duration: Duration, times = 1): number {
  return addMonths(ms, duration.months * times) + duration.milliseconds * times;
}

function addMonths(ms: number, months: number): number {
  if (months === 0) return ms;
  const date = new Date(ms);
  const dayOfMonth = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  return date.setUTCDate(Math.min(dayOfMonth, date.getUTCDate()));
}

/** Reads an ISO date or date-time; without a zone it is in UTC. */
export function parseTime(text: string): number | undefined {
  const match = timeFormat.exec(text.trim());
  if (match === null) return undefined;
  const part = (group: number): number => Number(match[group] ?? 0);
  const date = new Date(0);
  const midnight = date.setUTCFullYear(part(1), part(2) - 1, part(3));
  if (date.getUTCMonth() !== part(2) - 1 || date.getUTCDate() !== part(3)) return undefined;
  const fraction = Number((match[7] ?? '').slice(0, 3).padEnd(3, '0'));
  const sinceMidnight = part(4) * hour + part(5) * minute + part(6) * second + fraction;
  if (sinceMidnight > day || part(5) > 59 || part(6) > 59 || part(9) > 23 || part(10) > 59) return undefined;
  const offset = (match[8] === '-' ? -1 : 1) * (part(9) * hour + part(10) * minute);
  return midnight + sinceMidnight - offset;
}

/** Reads `R3/PT1H`, `R/P1D` or `R2/2030-01-01T00:00:00Z/P1D`. */
export function parseCycle(text: string): Cycle | undefined {
  const match = /^R(\d*|-1)\s*\/(?:(.+)\/)?([^/]+)$/i.exec(text.trim());
  if (match === null) return undefined;
  const [, count = '', from, period = ''] = match;
  const repetitions = count === '' || count === '-1' ? undefined : Number(count);
  const start = from === undefined ? undefined : parseTime(from);
  const every = parseDuration(period);
  if (every === undefined || (from !== undefined && start === undefined)) return undefined;
  if (repetitions === undefined && every.months === 0 && every.milliseconds === 0) return undefined;
  if (repetitions !== undefined && !Number.isSafeInteger(repetitions)) return undefined;
  return { repetitions, start, every };
}

let lastWritten = { ms: NaN, text: '' };

/** Remembers its last answer, since the journal entries of one move share a time. */
export function isoTime(ms: number): string {
  if (ms !== lastWritten.ms) lastWritten = { ms, text: new Date(ms).toISOString() };
  return lastWritten.text;
}
