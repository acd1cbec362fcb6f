import type { Crashes } from '../../machine/crashes.ts';
import type { ActiveJobs } from './active-jobs.ts';
import { claimOn, marking, type Claimant, type ClaimedStep } from './claims.ts';
import type { Command } from './command.ts';
import type { LiveRun } from './live-run.ts';
import type { Scheduler } from './scheduler.ts';

/** Resolves once the command is stored. */
type Ask = (command: Command) => Promise<unknown>;

/** Claims one run's steps in a turn, and begins them once that turn is committed. */
export class StepStarter {
  readonly #claimant: Claimant;
  readonly #jobs: ActiveJobs;
  readonly #ask: Ask;
  /** Claimed in this turn, and not begun yet. */
  #claimed: ClaimedStep[] = [];
  #waiting: Crashes | undefined;

  constructor(claimant: Claimant, jobs: ActiveJobs, ask: Ask) {
    this.#claimant = claimant;
    this.#jobs = jobs;
    this.#ask = ask;
  }

  get hasClaims(): boolean {
    return this.#claimed.length > 0;
  }

  /** Whether a step waits for a trial, its own or another's. */
  get isWaiting(): boolean {
    return this.#waiting !== undefined;
  }

  get hasWaitedEnough(): boolean {
    return this.#waiting !== undefined && this.#claimant.trials.allows(this.#waiting);
  }

  async claim(scheduler: Scheduler): Promise<void> {
    const { steps, waiting } = await this.#claimant.claim(scheduler, (request) => this.#jobs.has(request));
    this.#claimed = steps;
    this.#waitWith(waiting);
  }

  stopWaiting(): void {
    this.#waitWith(undefined);
  }

  begin(run: LiveRun): void {
    if (!this.hasClaims) return;
    const { trials } = this.#claimant;
    for (const { request, binding, permit } of this.#claimed.splice(0)) {
      const claim = claimOn(request);
      if (permit.trial) {
        trials.timeTrial(permit, (isExcused) =>
          this.#ask(marking({ type: 'cleared', ...(isExcused && { isExcused }) }, [claim])),
        );
      }
      this.#jobs.launch(run, request, binding, () => trials.handBack(permit));
    }
  }

  /** Instead of `begin`: gives the command that frees the steps for another worker. */
  release(): Command {
    const claims = this.#claimed.map(({ request }) => claimOn(request));
    this.dropClaims();
    return marking({ type: 'released' }, claims);
  }

  /** For a turn whose commit did not go through. */
  dropClaims(): void {
    if (!this.hasClaims) return;
    for (const { permit } of this.#claimed.splice(0)) this.#claimant.trials.handBack(permit);
  }

  #waitWith(crashes: Crashes | undefined): void {
    if (crashes === this.#waiting) return;
    this.#waiting = crashes;
    this.#claimant.trials.setWaiting(this, crashes);
  }
}
