import { countAfter, timeAt } from '../model/time/series.ts';
import { inUtc } from '../model/time/zones.ts';
import { parseDuration } from '../values/iso-time.ts';
import type { Request, State } from './state.ts';

/** For a question that has just been put. */
export function beginReminders(state: State, request: Request, at: number): void {
  const every = parseDuration(request.question?.remindEvery ?? '');
  if (every === undefined) return;
  const times = { from: inUtc(at), every, count: 1, last: undefined };
  (state.reminders ??= new Map()).set(request, { times });
}

/** One reminder stands for all that were due by then. */
export function noteReminder({ reminders }: State, request: Request, at: number): void {
  const times = reminders?.get(request)?.times;
  if (times) reminders!.set(request, { times: { ...times, count: countAfter(times, at) }, lastAt: at });
}

/** Infinity if none comes before the deadline. */
export function nextReminder({ reminders }: State, request: Request): number {
  const times = reminders?.get(request)?.times;
  const next = times ? timeAt(times, times.count) : Infinity;
  return next < (request.due ?? Infinity) ? next : Infinity;
}

/** Of the reminders that no hook was there to hear, only the latest is still worth telling, and only in time. */
export function isReminderNews(state: State, id: string, at: number, now: number): boolean {
  const request = state.requests.get(id)!;
  return state.reminders?.get(request)?.lastAt === at && now < (request.due ?? Infinity);
}
