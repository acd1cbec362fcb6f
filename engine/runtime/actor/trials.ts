// Finds the step that kills its worker, among those that only die with it.
//
// A step that has been through two crashes is a suspect, and each further attempt at it begins with a trial: for a
// while, it is the only step that this worker begins. A step whose worker keeps dying during its trials is guilty.
// Trials double in length with each crash, so a step that kills late is found too.
//
// Nothing waits for a slow step to finish, so a trial may begin beside steps that have been at work for longer than
// it lasts. One of those can bring the worker down during two of an innocent suspect's trials, but not during a
// third: by then, the suspect waits past the moment at which that step kills.

import type { Trial } from '../../api/entry.ts';
import type { Crashes } from '../../machine/crashes.ts';

const crashesOfSuspect = 2;
/** How many failed trials in a row make a step guilty, by the kind of the last. */
const failedTrialsOfGuilty: Readonly<Record<Trial, number>> = { alone: 2, 'beside-others': 3 };
const firstTrialMilliseconds = 1_000;
/** A worker wakes runs one by one. Suspects wait so long for each other, so that the likeliest is tried first. */
const gatheringMilliseconds = 200;

export function isGuilty({ failedTrials }: Crashes): boolean {
  const last = failedTrials.at(-1);
  return last !== undefined && failedTrials.length >= failedTrialsOfGuilty[last];
}

function isSuspect({ count }: Crashes): boolean {
  return count >= crashesOfSuspect;
}

/**
 * Higher goes first, and suspects before all other steps. Among those with as many failed trials, one with fewer
 * crashes is ahead: its trial is shorter, and a slow step is not begun only to die beside each guilty one.
 */
export function priorityOf(crashes: Crashes): number {
  return isSuspect(crashes) ? crashes.failedTrials.length + 1 / crashes.count : 0;
}

/** Leave to make one attempt. It has to be handed back. */
export interface Permit {
  readonly crashes: Crashes;
  /** Set if the attempt begins with a trial. */
  readonly trial: Trial | undefined;
}

/** Says when a step may be begun in this worker. Without suspects, that is always. */
export class Trials {
  /**
   * Set once this worker has found a guilty step. That explains the other suspects' crashes, so their trials are
   * short again. Otherwise a slow step's would double with every guilty one, and hold up the worker for hours.
   */
  hasVerdict = false;
  readonly #permits = new Set<Permit>();
  /** By the run that waits to try it. */
  readonly #suspects = new Map<object, Crashes>();
  #onTrial: Permit | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lastBegunAt = -Infinity;
  #gatheredAt = Infinity;

  allows(crashes: Crashes): boolean {
    if (this.#onTrial) return false;
    const priority = priorityOf(crashes);
    for (const suspect of this.#suspects.values()) if (priorityOf(suspect) > priority) return false;
    if (!isSuspect(crashes)) return true;
    const now = performance.now();
    if (this.#suspects.size === 0 || now < this.#gatheredAt) return false;
    return this.#permits.size === 0 || now - this.#lastBegunAt > this.#lengthOf(crashes);
  }

  permit(crashes: Crashes): Permit {
    const trial = this.#permits.size === 0 ? 'alone' : 'beside-others';
    const permit: Permit = { crashes, trial: isSuspect(crashes) ? trial : undefined };
    this.#permits.add(permit);
    this.#lastBegunAt = performance.now();
    if (permit.trial) this.#onTrial = permit;
    return permit;
  }

  /**
   * Calls `clear` if the attempt outlives its trial. Other steps are begun only once that has resolved: until the
   * journal says that the trial is over, their crash would count against this step.
   */
  timeTrial(permit: Permit, clear: (isExcused: boolean) => Promise<unknown>): void {
    let elapsed = 0;
    // A verdict can shorten a trial that has begun, so its length is looked up again and again.
    this.#timer = setInterval(() => {
      elapsed += firstTrialMilliseconds;
      if (elapsed < this.#lengthOf(permit.crashes)) return;
      clearInterval(this.#timer);
      const end = (): void => this.#endTrial(permit);
      clear(this.hasVerdict).then(end, end);
    }, firstTrialMilliseconds);
  }

  handBack(permit: Permit): void {
    this.#endTrial(permit);
    this.#permits.delete(permit);
  }

  /** Notes the step that a run waits to begin, or that there is none. Others give way to a suspect. */
  setWaiting(run: object, crashes: Crashes | undefined): void {
    if (this.#suspects.size === 0) this.#gatheredAt = performance.now() + gatheringMilliseconds;
    if (crashes && isSuspect(crashes)) this.#suspects.set(run, crashes);
    else this.#suspects.delete(run);
  }

  #lengthOf({ unexplained }: Crashes): number {
    const doublings = this.hasVerdict ? 0 : Math.max(unexplained - crashesOfSuspect, 0);
    return firstTrialMilliseconds * 2 ** doublings;
  }

  #endTrial(permit: Permit): void {
    if (this.#onTrial !== permit) return;
    clearInterval(this.#timer);
    this.#onTrial = undefined;
  }
}
