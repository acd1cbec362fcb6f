import type { Move } from '../api/entry.ts';

/** How often workers died during a step. runtime/actor/trials.ts says what follows from it. */
export interface Crashes {
  readonly count: number;
  /** How many of the latest, in a row, came while the step was on trial. */
  readonly inTrials: number;
  /** Whether the attempt that is being made is on trial. */
  readonly isOnTrial: boolean;
}

export const noCrashes: Crashes = { count: 0, inTrials: 0, isOnTrial: false };

/** The crashes so far, and the death of the worker that is making an attempt. */
export function oneMore({ count, inTrials, isOnTrial }: Crashes = noCrashes): Crashes {
  return { count: count + 1, inTrials: isOnTrial ? inTrials + 1 : 0, isOnTrial: false };
}

/** A dead worker writes nothing. Its crash shows as an attempt that another begins while its claim stands. */
export function crashesAfter(
  move: Move,
  { crashes, worker }: { readonly crashes?: Crashes; readonly worker: string | undefined },
): Crashes | undefined {
  if (move.type === 'attempted') {
    const counted = worker === undefined || worker === move.worker ? crashes : oneMore(crashes);
    return counted && { ...counted, isOnTrial: move.onTrial === true };
  }
  if (move.type === 'cleared') return crashes && { ...crashes, inTrials: 0, isOnTrial: false };
  if (move.type === 'released') return crashes && { ...crashes, isOnTrial: false };
  return undefined;
}
