import type { Clock } from '../api/parley.ts';
import type { Run } from '../api/run.ts';
import { pause } from '../values/pause.ts';

/** When the clock next moves a run: a timer, a retry and, if asked for, a deadline. Infinity for never. */
export function nextDue(
  run: Run,
  { deadlines, after = -Infinity }: { readonly deadlines: boolean; readonly after?: number },
): number {
  const times = [
    ...run.open.map(({ due, deadline }) => due ?? (deadlines ? deadline : undefined)),
    ...(run.pending ?? []).map(({ retryAt }) => retryAt),
  ];
  return times
    .map((time) => (time === undefined ? Infinity : Date.parse(time)))
    .reduce((first, time) => (time > after ? Math.min(first, time) : first), Infinity);
}

/** Node's timers overflow at 24.8 days and stand still while the machine sleeps, and a user's clock may jump. */
const longestNap = 1000;
/** A time that has passed and yet moves nothing here must not make a busy loop. */
const shortestNap = 10;

/** Resolves at `time`, or as soon as `signal` aborts. */
export async function sleepUntil(time: number, signal: AbortSignal, clock: Clock = Date): Promise<void> {
  do {
    const nap = Math.max(shortestNap, Math.min(time - clock.now(), longestNap));
    await pause(nap, signal);
  } while (clock.now() < time && !signal.aborted);
}
