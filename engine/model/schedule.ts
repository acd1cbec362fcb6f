import { addDuration, parseCycle, parseDuration, parseTime, type Duration } from '../values/iso-time.ts';
import type { TimerForm } from './model.ts';

/** A timer fires at `from`, and again after each `every`, for the counts from `count` up to `last`. */
export interface Schedule {
  readonly from: number;
  readonly every?: Duration;
  readonly count: number;
  readonly last?: number;
}

export function scheduleOf(form: TimerForm, text: string, now: number): Schedule | undefined {
  if (form === 'cycle') {
    const cycle = parseCycle(text);
    if (cycle === undefined) return undefined;
    const count = cycle.start === undefined ? 1 : 0;
    const last = cycle.repetitions === undefined ? undefined : cycle.repetitions + count - 1;
    const schedule = { from: cycle.start ?? now, every: cycle.every, count, last };
    return schedule.from < now ? skipPast(schedule, now) : schedule;
  }
  const every = form === 'duration' ? parseDuration(text) : undefined;
  if (every !== undefined) return { from: now, every, count: 1, last: 1 };
  const from = form === 'date' ? parseTime(text) : undefined;
  return from === undefined ? undefined : { from, count: 0, last: 0 };
}

/** Repetitions from before the timer was set are skipped. If all are past, the last one fires, as a past date would. */
function skipPast(schedule: Schedule, now: number): Schedule {
  const isPast = (count: number): boolean =>
    count < (schedule.last ?? Infinity) && dueOf({ ...schedule, count })! <= Math.min(now, lastTime - 1);
  let count = 0;
  while (isPast(count)) {
    let stride = 1;
    while (isPast(count + 2 * stride)) stride *= 2;
    count += stride;
  }
  return { ...schedule, count };
}

export const lastTime = Date.parse('9999-12-31T23:59:59.999Z');

/** Counted from the beginning each time, so that "every month" from the 31st comes back to the 31st. */
export function dueOf({ from, every, count, last = Infinity }: Schedule): number | undefined {
  if (count > last) return undefined;
  const due = every === undefined ? from : Math.round(addDuration(from, every, count));
  return due < lastTime ? due : lastTime;
}

export function exampleOf(form: TimerForm): string {
  return `an ISO 8601 ${form} such as "${{ duration: 'PT2H', date: '2030-01-31T09:00:00Z', cycle: 'R3/P1D' }[form]}"`;
}
