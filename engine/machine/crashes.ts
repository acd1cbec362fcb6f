import type { Move, Trial } from '../api/entry.ts';

/** How often workers died during a step. runtime/actor/trials.ts says what follows from it. */
export interface Crashes {
  readonly count: number;
  /** How many came after the last time that they were put down to another step. */
  readonly unexplained: number;
  /** The trials during which the latest came, as long as they are in a row. */
  readonly failedTrials: readonly Trial[];
  /** Set while the attempt that is being made is on trial. */
  readonly trial?: Trial;
}

export const noCrashes: Crashes = { count: 0, unexplained: 0, failedTrials: [] };

/** The crashes so far, and the death of the worker that is making an attempt. */
export function oneMore({ count, unexplained, failedTrials, trial }: Crashes = noCrashes): Crashes {
  return {
    count: count + 1,
    unexplained: unexplained + 1,
    failedTrials: trial ? [...failedTrials, trial] : [],
  };
}

/** A dead worker writes nothing. Its crash shows as an attempt that another begins while its claim stands. */
export function crashesAfter(
  move: Move,
  { crashes, worker }: { readonly crashes?: Crashes; readonly worker: string | undefined },
): Crashes | undefined {
  if (move.type === 'attempted') {
    const counted = worker === undefined || worker === move.worker ? crashes : oneMore(crashes);
    return counted && { ...counted, trial: move.trial };
  }
  if (crashes === undefined) return undefined;
  if (move.type === 'cleared')
    return { count: crashes.count, unexplained: move.isExcused ? 0 : crashes.unexplained, failedTrials: [] };
  return move.type === 'released' ? { ...crashes, trial: undefined } : undefined;
}
