import type { Rules } from '../api/rules.ts';
import { maxTimerLength } from '../values/limits.ts';
import type { TimerForm } from './model.ts';
import { cronTimeAfter, namesCronZone, readCron, type Cron } from './time/cron.ts';
import { inPlainUtc } from './time/plain-utc.ts';
import { readCycle, readDate, readDuration } from './time/read-series.ts';
import { countAfter, timeAt, type Series } from './time/series.ts';
import { loadZones } from './time/zones.ts';

/** The times at which a timer has yet to fire. It is plain data, since snapshots hold it. */
export type Schedule = Series | { readonly cron: Cron; readonly due: number | undefined };

/** Has to be awaited before a text is given to `scheduleOf`. Without a text, it prepares for any. */
export async function prepareToRead(text?: string): Promise<void> {
  if (text === undefined || /.[[@]/s.test(text) || namesCronZone(text.slice(0, maxTimerLength)))
    await loadZones();
}

/** For a timer that is set at `now`. None if the text cannot be read; `whyUnreadable` may then say more. */
export function scheduleOf(form: TimerForm, text: string, now: number, rules: Rules): Schedule | undefined {
  const schedule = tryToRead(form, text, now, rules);
  return typeof schedule === 'string' ? undefined : schedule;
}

/** A sentence after a space, or nothing. */
export function whyUnreadable(form: TimerForm, text: string, rules: Rules): string {
  if (!rules.keepsTimeZones) return '';
  const reason = tryToRead(form, text, 0, rules);
  if (typeof reason === 'string') return ` ${reason}`;
  const fitting = (['duration', 'date', 'cycle'] as const).find((other) => scheduleOf(other, text, 0, rules));
  return fitting ? ` That is a ${fitting}: change the timer's type.` : '';
}

/** Gives the reason, if the text has the right form and a wrong value. */
function tryToRead(
  form: TimerForm,
  written: string,
  now: number,
  rules: Rules,
): Schedule | string | undefined {
  if (written.length > maxTimerLength) return `It is longer than the limit of ${maxTimerLength} characters.`;
  const text = rules.keepsTimeZones ? written.trim() : inPlainUtc(written.trim());
  if (text === undefined) return undefined;
  try {
    if (form === 'date') return readDate(text);
    if (form === 'duration') return readDuration(text, now);
    const cron = readCron(text);
    return cron ? { cron, due: cronTimeAfter(cron, now) } : readCycle(text, now);
  } catch (thrown) {
    if (thrown instanceof RangeError) return thrown.message;
    throw thrown;
  }
}

/** None if it will not fire again. */
export function dueOf(schedule: Schedule): number | undefined {
  if ('cron' in schedule) return schedule.due;
  return timesLeft(schedule) > 0 ? timeAt(schedule, schedule.count) : undefined;
}

/** What is left once it has fired. */
export function afterFiring(schedule: Schedule): Schedule {
  if ('cron' in schedule) return skipThrough(schedule, schedule.due ?? 0);
  return { ...schedule, count: schedule.count + 1 };
}

/** What is left after `time`, so that its `dueOf` is the next time after that. It does not count through those skipped. */
export function skipThrough(schedule: Schedule, time: number): Schedule {
  if (!('cron' in schedule)) return { ...schedule, count: countAfter(schedule, time) };
  const { cron, due } = schedule;
  return due === undefined || due > time ? schedule : { cron, due: cronTimeAfter(cron, time) };
}

export function timesLeft(schedule: Schedule): number {
  return 'cron' in schedule || schedule.last === undefined ? Infinity : schedule.last - schedule.count + 1;
}

export function exampleOf(form: TimerForm): string {
  return `an ISO 8601 ${form} such as "${{ duration: 'PT2H', date: '2030-01-31T09:00:00Z', cycle: 'R3/P1D' }[form]}"`;
}
