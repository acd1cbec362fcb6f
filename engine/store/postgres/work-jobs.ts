import { pause } from '../../values/pause.ts';
import type { Work } from '../contract/queue.ts';
import type { Database } from './database.ts';
import {
  analyzeIfGrown,
  enqueueDue,
  expireJobs,
  fetchJobs,
  giveBack,
  watchSeconds,
  type Job,
} from './jobs.ts';
import type { Leases } from './leases.ts';
import { Orphans } from './orphans.ts';

const pollMilliseconds = 200;
const longestLeaveSeconds = 20;
/** How often what a dead worker has left is looked for: once a second, by default. */
const searchesPerLease = 15;

/**
 * `WorkQueue.work` on pg-boss's jobs. It fetches whenever a place is free: pg-boss's own `work` waits for the slowest
 * job of a batch, and then for its polling interval.
 */
export async function workJobs(
  database: Database,
  leases: Leases,
  { queue, concurrency, signal, now, wake, onError }: Work,
): Promise<void> {
  const { lease } = database.address;
  const watch = watchSeconds(database.address);
  const mayReport = atMostEvery(watch * 1_000);
  const report = (error: unknown): void => {
    if (mayReport()) onError(error);
  };
  const orphans = new Orphans(lease);
  const turns = new Set<Promise<unknown>>();
  let onFreed: (() => void) | undefined;
  const mayEnqueue = atMostEvery(pollMilliseconds / 2);
  const mayAnalyze = atMostEvery(1_000);

  function begin(turn: Promise<unknown>): void {
    turns.add(turn);
    void turn.finally(() => {
      turns.delete(turn);
      onFreed?.();
    });
  }

  async function takeTurn({ data, retryCount }: Job): Promise<void> {
    await wake(data.run);
    const seconds = data.isClaimed ? watch : leaveSeconds(retryCount);
    // If this fails, the job expires.
    await giveBack(database, queue, data.run, seconds).catch(report);
  }

  /** False if it found too little to fill the free places. */
  async function fillPlaces(): Promise<boolean> {
    for (const run of orphans.take(concurrency - turns.size)) begin(wake(run));
    if (turns.size === concurrency) return true;
    if (mayEnqueue()) await enqueueDue(database, queue, now());
    if (mayAnalyze()) await analyzeIfGrown(database, queue);
    const free = concurrency - turns.size;
    const jobs = await fetchJobs(database, queue, free);
    for (const job of jobs) begin(takeTurn(job));
    return jobs.length === free;
  }

  async function keepFetching(): Promise<void> {
    while (!signal.aborted) {
      if (turns.size === concurrency) await new Promise<void>((resolve) => (onFreed = resolve));
      else if ((await fillPlaces().catch(report)) !== true) await pause(pollMilliseconds, signal);
    }
    await Promise.all(turns);
  }

  async function keepRecovering(): Promise<void> {
    while (!signal.aborted) {
      const search = leases.orphans().then((found) => orphans.update(found));
      await Promise.all([search.catch(report), expireJobs(database).catch(report)]);
      await pause(Math.max(lease / searchesPerLease, pollMilliseconds), signal);
    }
  }

  // Only steps are claimed, and expiry covers both queues.
  await Promise.all([keepFetching(), queue === 'steps' && keepRecovering()]);
}

/** The function that this returns is true when first asked, and then once in each interval. */
function atMostEvery(milliseconds: number): () => boolean {
  let lastAt = -Infinity;
  return () => {
    if (performance.now() - lastAt < milliseconds) return false;
    lastAt = performance.now();
    return true;
  };
}

/**
 * How long a run that needs other handlers is left. It grows slowly, so that a worker which has them soon
 * gets a turn, and is uneven, so that the same worker is not always first.
 */
function leaveSeconds(turns: number): number {
  return Math.min(0.2 * 1.2 ** turns, longestLeaveSeconds) * (0.5 + Math.random() / 2);
}
