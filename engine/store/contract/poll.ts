import { pause } from '../../values/pause.ts';
import type { Work, WorkQueue } from './queue.ts';

const pollMilliseconds = 200;
/** A run that was left to somebody else is looked at less and less often, down to this. */
const longestLeave = 5_000;

/** `WorkQueue.work` for a store that can only be asked what is due. */
export async function pollWork(
  store: Pick<WorkQueue, 'due'>,
  { queue, concurrency, signal, now, wake, onError }: Work,
): Promise<void> {
  const awake = new Set<string>();
  const lanes = new Set<Promise<void>>();
  const left = new Map<string, { readonly until: number; readonly wait: number }>();
  let ready: string[] = [];

  async function takeTurns(): Promise<void> {
    for (let run = ready.pop(); run !== undefined && !signal.aborted; run = ready.pop()) {
      awake.add(run);
      const wait = Math.min(2 * (left.get(run)?.wait ?? pollMilliseconds / 2), longestLeave);
      if ((await wake(run)) === 'left') left.set(run, { until: performance.now() + wait, wait });
      else left.delete(run);
      awake.delete(run);
    }
  }

  while (!signal.aborted) {
    try {
      if (ready.length === 0) {
        const due = new Set(await store.due(queue, now()));
        for (const run of left.keys()) if (!due.has(run)) left.delete(run);
        ready = [...due]
          .filter((run) => !awake.has(run) && (left.get(run)?.until ?? 0) <= performance.now())
          .reverse();
      }
      while (lanes.size < concurrency && ready.length > 0 && !signal.aborted) {
        const lane = takeTurns().finally(() => lanes.delete(lane));
        lanes.add(lane);
      }
    } catch (error) {
      onError(error);
      await pause(longestLeave, signal);
    }
    await pause(pollMilliseconds, signal);
  }
  await Promise.all(lanes);
}
