import type { BatchObservableCallback, Meter } from '@opentelemetry/api';
import type { Clock } from '../../api/parley.ts';
import type { RunListings, Tally } from '../../store/contract/listings.ts';

/** Counting reads every unfinished run, so a count is reused for this many times as long as it took. */
const restPerCount = 100;

/** Gauges of the whole store, whoever moved its runs. Returns a stop. */
export function observeStore(
  meter: Meter,
  store: RunListings,
  clock: Clock,
  onError: (error: unknown) => void,
): () => void {
  const runs = meter.createObservableGauge('parley.runs.unfinished', {
    description: 'Runs that are running, are waiting or hold an incident',
    unit: '{run}',
  });
  const open = meter.createObservableGauge('parley.requests.open', {
    description: 'Requests that are open',
    unit: '{request}',
  });
  const age = meter.createObservableGauge('parley.requests.oldest_age', {
    description: 'How long the oldest request has been open',
    unit: 's',
  });
  // A group that has emptied stays, at 0, or its last value would stand for ever.
  const groups = new Map<string, Tally>();
  let restUntil = 0;

  async function countRuns(): Promise<void> {
    const began = performance.now();
    restUntil = Infinity;
    try {
      const tallies = await store.countRuns();
      for (const [key, old] of groups) groups.set(key, { ...old, runs: 0, openRequests: 0, openSince: null });
      for (const tally of tallies) groups.set(`${tally.status} ${tally.process}`, tally);
    } catch (error) {
      groups.clear();
      onError(error);
    }
    restUntil = began + restPerCount * (performance.now() - began);
  }

  const observe: BatchObservableCallback = async (result) => {
    if (performance.now() >= restUntil) await countRuns();
    const now = clock.now();
    for (const tally of groups.values()) {
      const attributes = { 'parley.process': tally.process, 'parley.status': tally.status };
      result.observe(runs, tally.runs, attributes);
      result.observe(open, tally.openRequests, attributes);
      result.observe(age, Math.max(0, now - (tally.openSince ?? now)) / 1000, attributes);
    }
  };
  meter.addBatchObservableCallback(observe, [runs, open, age]);
  return () => meter.removeBatchObservableCallback(observe, [runs, open, age]);
}
