import type { Parley } from '../api/parley.ts';
import type { Run } from '../api/run.ts';
import { pause } from '../values/pause.ts';
import { nextDue, sleepUntil } from './due-times.ts';

const retryMilliseconds = 2_000;

export interface WatchOptions {
  /** Asked of the run at once, and again after every change. */
  readonly until: (run: Run) => boolean;
  /** Ends the watch early. */
  readonly signal: AbortSignal;
  /** Told if a timer could not be fired. The watch goes on, and tries again. */
  readonly onError: (error: unknown) => void;
  /** An entry that the journal is known to have. It saves reading those before it. */
  readonly after?: number;
}

/**
 * Waits for a run to change as wanted, whoever changes it. Meanwhile it fires the run's timers, deadlines
 * and retries, as there may be no worker to do that.
 */
export async function watchRun(
  parley: Parley,
  id: string,
  { until, signal, onError, after }: WatchOptions,
): Promise<void> {
  let change = new AbortController();
  const wake = (): void => change.abort();
  async function moveOn(changed: AbortSignal): Promise<void> {
    while (!changed.aborted) {
      try {
        await parley.next(id);
        return;
      } catch (error) {
        onError(error);
        await pause(retryMilliseconds, changed);
      }
    }
  }
  const unsubscribe = parley.subscribe(id, wake, { after });
  signal.addEventListener('abort', wake);
  try {
    while (!signal.aborted) {
      // Renewed before the run is read, so that an entry written in between is not missed.
      change = new AbortController();
      const run = await parley.get(id);
      if (until(run)) return;
      // Each due time is tried once. One that moves nothing here, such as another worker's retry, is passed over.
      for (let tried = -Infinity; !change.signal.aborted;) {
        tried = nextDue(run, { deadlines: true, after: tried });
        await sleepUntil(tried, change.signal);
        // Not awaited: `next` lasts until the run rests, and the change may be wanted before that.
        if (!change.signal.aborted) void moveOn(change.signal);
      }
    }
  } finally {
    signal.removeEventListener('abort', wake);
    unsubscribe();
    wake();
  }
}
