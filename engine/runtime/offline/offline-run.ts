import type { Move, Resolution, Started } from '../../api/entry.ts';
import type { Observer } from '../../machine/execution-context.ts';
import { emptyState, type Request, type State } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Party } from '../../values/party.ts';
import { show } from '../../values/wording.ts';
import { LiveRun } from '../actor/live-run.ts';
import { Scheduler } from '../actor/scheduler.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { OfflineJobs } from './offline-jobs.ts';
import type { VirtualClock } from './virtual-clock.ts';

/** Makes a request's move in place of its handler, its judge or the engine. */
export type StandIn = (request: Request) => Move;

/**
 * Asked, perhaps more than once, whenever a request is about to be worked on or its time has come. `proceed`
 * does what a worker would. `hold` leaves the request open, and passes over it until it is reconsidered.
 */
export type OfflineResolver = (request: Request) => 'proceed' | 'hold' | StandIn;

export interface OfflineOptions {
  readonly resolver: OfflineResolver;
  /** Where handlers and judges run, the deployment must have been loaded with this clock. */
  readonly clock: VirtualClock;
  readonly observer?: Observer;
  /** Sees each move before it is made, and gives the one to make instead. */
  readonly amend?: (move: Move, run: LiveRun) => Move;
}

/** Lets a check of preconditions pass without looking for its files. */
export const passCheck: StandIn = ({ id }) => ({ type: 'resolved', request: id, resolver: 'engine' });

/**
 * Drives a run with no store, on virtual time: what `RunActor` is to a stored run. Replay, explore, fork and
 * migrate differ in their resolver, and in the moves that they make between two calls of `settle`.
 * Nothing is ever saved, so `run.unsaved` is the journal.
 */
export class OfflineRun {
  readonly run: LiveRun;
  readonly clock: VirtualClock;
  readonly jobs: OfflineJobs;
  readonly #resolver: OfflineResolver;
  /** Requests for which the resolver gave a stand-in. Its move waits until the scheduler has returned. */
  readonly #standIns = new Map<Request, StandIn>();
  #scheduler: Scheduler;

  /** Goes on from a state, which it changes in place. */
  constructor(deployment: Deployment, state: State, { resolver, clock, observer, amend }: OfflineOptions) {
    this.run = new AmendedRun(deployment, state, observer, amend);
    this.clock = clock;
    this.jobs = new OfflineJobs(this.run);
    this.#resolver = resolver;
    this.#scheduler = this.#newScheduler();
  }

  /** A new run at the clock's time. Its header names this deployment's files and bindings, whatever it named. */
  static start(
    deployment: Deployment,
    header: Omit<Started, 'format' | 'sources' | 'bound'>,
    options: OfflineOptions,
  ): OfflineRun {
    const { run, key, startAt, process } = header;
    if (startAt !== undefined && deployment.process(process).nodes.get(startAt)?.type !== 'start') {
      throw new ParleyError(
        'INVALID_START',
        `the run began at ${show(startAt)}, which is no start event of ${process} now.`,
      );
    }
    const offline = new OfflineRun(deployment, emptyState(run, key, options.clock.now()), options);
    const { format, sources, bound } = deployment.pinned;
    offline.append({ ...header, format, sources, bound });
    offline.#scheduler = offline.#newScheduler();
    return offline;
  }

  /** Works until the run has finished, or every open request is held or waits for somebody or for its time. */
  async settle(): Promise<void> {
    const scheduler = this.#scheduler;
    for (let isBusy = true; isBusy;) {
      isBusy = !scheduler.toRest() || this.#standIns.size > 0;
      for (const [request, standIn] of this.#standIns) {
        this.#standIns.delete(request);
        if (request.isOpen) this.append(standIn(request));
      }
      // Handlers and judges that are not pure run one after another, so that their order is always the same.
      for (const [request, binding] of scheduler.claimable) {
        scheduler.claimable.delete(request);
        if (scheduler.isReady(request, this.clock.now())) {
          this.jobs.launch(request, binding);
          await this.jobs.runToOutcome(request);
          isBusy = true;
        }
      }
      isBusy ||= this.#standIns.size > 0;
    }
  }

  /** Resolves a request from outside, with what `acceptAnswer` has made of the answer. */
  answer({ id }: Request, resolution: Resolution, by?: Party): void {
    this.append({ type: 'resolved', request: id, resolver: 'outside', ...resolution, ...(by && { by }) });
    this.#scheduler = this.#newScheduler();
  }

  /** Lets time pass. The timers that fall due fire at the next `settle`. */
  wait(milliseconds: number): void {
    this.clock.advance(milliseconds);
    this.#scheduler = this.#newScheduler();
  }

  append(move: Move): void {
    this.run.append(move, this.clock.now());
  }

  /** Has the next `settle` ask the resolver again about a request that it held, or about all. */
  reconsider(request?: Request): void {
    if (request) this.run.fresh.push(request);
    else this.#scheduler.reconsider();
  }

  /** Counts the steps towards `limits.steps` from here. */
  resetStepCount(): void {
    this.#scheduler.restedAt = this.run.machine.steps;
  }

  /** A new one looks at every open request and counts steps from nought, as a worker does after each call. */
  #newScheduler(): Scheduler {
    const holds = (request: Request): boolean => {
      const verdict = this.#resolver(request);
      if (typeof verdict === 'function') this.#standIns.set(request, verdict);
      return verdict !== 'proceed';
    };
    return new Scheduler(this.run, holds, () => this.clock.now());
  }
}

/** The scheduler and the jobs append to the run themselves, so this is the one place that sees every move. */
class AmendedRun extends LiveRun {
  readonly #amend: OfflineOptions['amend'];

  constructor(deployment: Deployment, state: State, observer?: Observer, amend?: OfflineOptions['amend']) {
    super(deployment, state, observer);
    this.#amend = amend;
  }

  override append(move: Move, now: number): void {
    super.append(this.#amend?.(move, this) ?? move, now);
  }
}
