import { createRequire } from 'node:module';
import type { CronOptions } from 'croner';
import { messageOf } from '../../values/errors.ts';
import { unwrapped } from './cron-ranges.ts';
import { checkZone } from './zones.ts';

export interface Cron {
  /** Five to seven fields, or one such as `@daily`. */
  readonly fields: readonly string[];
  /** Named at the end, or in front as `CRON_TZ=Europe/Rome`. Left out, it is UTC. */
  readonly zone: string | undefined;
}

const zoneFirst = /^(?:CRON_)?TZ=(\S+)\s+(.+)$/is;
// Without brackets or an at sign, a zone is told from a field such as `MON/2` by the letter after its slash.
const zoneLast = /^(.+?)(?:\[([\w/+-]+)\]|@([\w/+-]+)|\s(UTC|[a-z]+\/[a-z][\w/+-]*))$/is;

/** None unless the text has the shape of a cron expression. A `RangeError` says what is wrong with one that has. */
export function readCron(text: string): Cron | undefined {
  const cron = split(text);
  const [first = '', ...others] = cron.fields;
  const hasShape = others.length === 0 ? first.startsWith('@') : others.length >= 4 && /^[\d*?]/.test(first);
  // The library takes anything with a colon for a date.
  if (!hasShape || cron.fields.some((field) => field.includes(':'))) return undefined;
  if (cron.zone !== undefined) checkZone(cron.zone);
  let firstTime: number | undefined;
  try {
    firstTime = cronTimeAfter(cron, 0);
  } catch (cause) {
    const reason = messageOf(cause).replace(/^\w+: |\.$/g, '');
    throw new RangeError(`As cron, it cannot be read: ${reason}.`, { cause });
  }
  if (firstTime === undefined) throw new RangeError('As cron, it names a day that never comes.');
  return cron;
}

export function namesCronZone(text: string): boolean {
  return split(text.trim()).zone !== undefined;
}

function split(text: string): Cron {
  const [, leading, rest] = zoneFirst.exec(text) ?? [];
  const [, before, bracketed, afterAt, bare] = zoneLast.exec(text) ?? [];
  return {
    fields: (rest ?? before ?? text).trim().split(/\s+/),
    zone: leading ?? bracketed ?? afterAt ?? bare,
  };
}

/**
 * Quartz counts weekdays from Sunday as 1, where Spring and Unix have Monday as 1. It alone has a seventh field,
 * so adding that keeps the meaning of a text that was written for it. It always has a `?`.
 */
export function markedAsQuartz(text: string): string {
  const { fields, zone } = split(text);
  if (fields.length !== 6 || !fields.includes('?')) return text;
  return `${fields.join(' ')} *${zone === undefined ? '' : ` [${zone}]`}`;
}

export function cronTimeAfter({ fields, zone }: Cron, time: number): number | undefined {
  // The library does not read `L-3`, three days before the month's last, but it can move all its times by days.
  const dayField = fields.length === 5 ? 2 : 3;
  const daysBeforeLast = /^L-(1?\d|2[0-7])$/i.exec(fields[dayField] ?? '')?.[1];
  const isAnyWeekday = /^[*?]$/.test(fields[dayField + 2] ?? '');
  const isMoved = daysBeforeLast !== undefined && isAnyWeekday;
  const options: CronOptions = {
    ...(zone === undefined ? { utcOffset: 0 } : { timezone: zone }),
    dayOffset: isMoved ? -Number(daysBeforeLast) : 0,
    // Given a day of the month and of the week, Unix fires on either, and Spring only on both.
    domAndDow: fields.length > 5,
    alternativeWeekdays: fields.length === 7,
    // Allows `0/15`.
    sloppyRanges: true,
    // `0 30 2,14 * * *` fires twice on every day, also where the clocks skip or repeat 2:30.
    fixedTimeRule: 'no-wildcard',
  };
  const pattern = unwrapped(isMoved ? fields.with(dayField, 'L') : fields).join(' ');
  const croner = createRequire(import.meta.url)('croner') as typeof import('croner');
  return new croner.Cron(pattern, options).nextRun(new Date(time))?.getTime();
}
