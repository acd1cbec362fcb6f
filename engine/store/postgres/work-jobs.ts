import type PgBoss from 'pg-boss';
import { pause } from '../../values/pause.ts';
import type { Work } from '../contract/queue.ts';
import type { Database } from './database.ts';
import { bossOn, giveBack, hasten, queueNames, watchSeconds, type JobData } from './jobs.ts';

const pollMilliseconds = 200;
const longestLeaveSeconds = 20;
/** A clock that is no further ahead than this is taken for the system's. */
const clockSlack = 100;

/**
 * `WorkQueue.work` on pg-boss. It fetches whenever a place is free: pg-boss's own `work` waits for the slowest
 * job of a batch, and then for its polling interval.
 */
export async function workJobs(
  database: Database,
  { queue, concurrency, signal, now, wake, onError }: Work,
): Promise<void> {
  const watch = watchSeconds(database.address);
  let reportedAt = -Infinity;
  const report = (error: unknown): void => {
    if (performance.now() - reportedAt < watch * 1_000) return;
    reportedAt = performance.now();
    onError(error);
  };
  const boss = await bossOn(database, report);
  const turns = new Set<Promise<void>>();
  let onFreed: (() => void) | undefined;

  async function takeTurn({ data, retryCount }: PgBoss.JobWithMetadata<JobData>): Promise<void> {
    await wake(data.run);
    const seconds = data.isClaimed ? watch : leaveSeconds(retryCount);
    // If this fails, the job expires.
    await giveBack(database, queue, data.run, seconds).catch(report);
  }

  async function keepFetching(): Promise<void> {
    while (!signal.aborted) {
      if (turns.size === concurrency) await new Promise<void>((resolve) => (onFreed = resolve));
      if (signal.aborted) break;
      if (now() > Date.now() + clockSlack) await hasten(database, queue, now()).catch(report);
      const batchSize = concurrency - turns.size;
      const jobs = await boss.fetch<JobData>(queueNames[queue], {
        batchSize,
        priority: false,
        includeMetadata: true,
      });
      for (const job of jobs) {
        const turn = takeTurn(job).finally(() => {
          turns.delete(turn);
          onFreed?.();
        });
        turns.add(turn);
      }
      if (jobs.length < batchSize) await pause(pollMilliseconds, signal);
    }
    await Promise.all(turns);
  }

  async function keepExpiring(): Promise<void> {
    while (!signal.aborted) {
      await boss.expire().catch(report);
      await pause(watch * 1_000, signal);
    }
  }

  // `expire` covers both queues, so one loop is enough.
  await Promise.all([keepFetching(), queue === 'steps' && keepExpiring()]);
}

/**
 * How long a run that needs other handlers is left. It grows slowly, so that a worker which has them soon
 * gets a turn, and is uneven, so that the same worker is not always first.
 */
function leaveSeconds(turns: number): number {
  return Math.min(0.2 * 1.2 ** turns, longestLeaveSeconds) * (0.5 + Math.random() / 2);
}
