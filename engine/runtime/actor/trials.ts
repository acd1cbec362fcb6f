// Finds the step that kills its worker, among those that only die with it.
//
// A step that has been through two crashes is a suspect, and each further attempt at it begins with a trial: for a
// while, it is the only step that this worker begins. A step during whose trial the worker dies, twice in a row, is
// guilty. Nothing waits for a slow step to finish, so steps that have outlived a trial's length may be at work
// beside it. If one of those brings the worker down, the suspect is wrongly marked once; but it is then tried first,
// and cleared. Trials double in length with each crash, so a step that kills late is found too.

import type { Crashes } from '../../machine/crashes.ts';

const crashesOfSuspect = 2;
const crashesInTrialsOfGuilty = 2;
const firstTrialMilliseconds = 1_000;
/** Well within what `setTimeout` takes. */
const longestTrialMilliseconds = 86_400_000;

export function isGuilty({ inTrials }: Crashes): boolean {
  return inTrials >= crashesInTrialsOfGuilty;
}

/** `undefined` for a step that is no suspect. */
function trialLength({ count }: Crashes): number | undefined {
  if (count < crashesOfSuspect) return undefined;
  return Math.min(firstTrialMilliseconds * 2 ** (count - crashesOfSuspect), longestTrialMilliseconds);
}

/** Higher goes first: the suspect with the most against it, then other suspects, then all other steps. */
export function priorityOf(crashes: Crashes): number {
  return trialLength(crashes) === undefined ? 0 : 1 + crashes.inTrials;
}

/** Leave to make one attempt. It has to be handed back. */
export interface Permit {
  /** In milliseconds, if the attempt begins with a trial. */
  readonly trial: number | undefined;
}

/** Says when a step may be begun in this worker. Without suspects, that is always. */
export class Trials {
  readonly #permits = new Set<Permit>();
  /** By the actor that waits to try it. */
  readonly #suspects = new Map<object, Crashes>();
  #onTrial: Permit | undefined;
  #lastBegunAt = -Infinity;

  allows(crashes: Crashes): boolean {
    if (this.#onTrial) return false;
    const priority = priorityOf(crashes);
    for (const suspect of this.#suspects.values()) if (priorityOf(suspect) > priority) return false;
    const length = trialLength(crashes);
    return length === undefined || this.#permits.size === 0 || performance.now() - this.#lastBegunAt > length;
  }

  permit(crashes: Crashes): Permit {
    const permit = { trial: trialLength(crashes) };
    this.#permits.add(permit);
    this.#lastBegunAt = performance.now();
    if (permit.trial !== undefined) this.#onTrial = permit;
    return permit;
  }

  endTrial(permit: Permit): void {
    if (this.#onTrial === permit) this.#onTrial = undefined;
  }

  handBack(permit: Permit): void {
    this.endTrial(permit);
    this.#permits.delete(permit);
  }

  /** Notes the step that an actor waits to begin, or that there is none. Others give way to a suspect. */
  setWaiting(actor: object, crashes: Crashes | undefined): void {
    if (crashes && priorityOf(crashes) > 0) this.#suspects.set(actor, crashes);
    else this.#suspects.delete(actor);
  }
}
