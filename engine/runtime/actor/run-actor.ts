import { setImmediate as yieldTurn } from 'node:timers/promises';
import { wakeOf } from '../../machine/state.ts';
import { dueAt, hasSteps, queues } from '../../store/contract/queue.ts';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import { ActiveJobs } from './active-jobs.ts';
import { applyCommands, BrokenCall, type Applied } from './apply-commands.ts';
import type { Claimant } from './claims.ts';
import type { Command, CommandResult, QueuedCommand, Waiter } from './command.ts';
import { mayBeDue } from './demand.ts';
import { BrokenMove } from './incident.ts';
import type { LiveRun } from './live-run.ts';
import { takingKept } from './published-messages.ts';
import { Scheduler } from './scheduler.ts';
import type { Services } from './services.ts';
import { StepStarter } from './step-starter.ts';

const passingFailures: readonly ErrorCode[] = ['STORE_UNAVAILABLE', 'STORE_FULL', 'STORE_READ_ONLY'];

/** A store in memory never really waits, so a long run has to let the event loop turn now and then. */
const stepsPerYield = 1_000;

/** Of jobs that finish at once. Whoever wants one entry has to read its whole commit. */
const resultsPerTurn = 100;

/** The value of `stop` once the jobs have been given up. */
const jobsReleased = AbortSignal.abort();

/**
 * The mailbox of one run, for as long as this worker has something to do for it. Calls and the results of jobs
 * are queued as commands, and one turn at a time applies and commits them, so moves never interleave.
 */
export class RunActor {
  /** Set when only `work` wants the run carried on: once it aborts, no further step is claimed. */
  stop: AbortSignal | undefined;
  readonly #id: string;
  readonly #services: Services;
  readonly #onIdle: () => void;
  readonly #jobs: ActiveJobs;
  readonly #starter: StepStarter;
  #mailbox: QueuedCommand[] = [];
  /** What jobs sent while the store was away, to be tried again. */
  #undelivered: QueuedCommand[] = [];
  /** Callers whose commands are stored, and who wait for the run to rest. */
  #awaitingRest: Waiter[] = [];
  /** It holds the copy of the run in memory. None when that has to be read from the store. */
  #scheduler: Scheduler | undefined;
  #stepsSinceRest = 0;
  #stepsAtYield = 0;
  #isDraining = false;
  #hasMoved = false;
  /** The store may hold a claim of ours. No other worker will take that step, so a failed turn is repeated. */
  #mayOweWork = false;
  /** Requests at whose result the machine threw during this turn. */
  #broken: Map<string, unknown> | undefined;

  constructor(id: string, services: Services, claimant: Claimant, onIdle: () => void, unsaved?: LiveRun) {
    this.#id = id;
    this.#services = services;
    this.#onIdle = onIdle;
    this.#scheduler = unsaved && new Scheduler(unsaved);
    this.#jobs = new ActiveJobs(services, (command) => this.#post({ command, refreshes: false }));
    this.#starter = new StepStarter(claimant, this.#jobs, (command) => this.ask(command, false));
  }

  /** Resolves once the command is stored, or with `untilRest`, once nothing more can be done here. */
  ask(command: Command | undefined, untilRest: boolean): Promise<CommandResult> {
    const link = this.#services.telemetry?.linkForCall();
    return new Promise((resolve, reject) =>
      this.#post({ command, refreshes: true, waiter: { resolve, reject, untilRest, link } }),
    );
  }

  /** Takes a turn if a timer is due or a step need wait no longer, or with `refreshes` to see others' commits. */
  poll(now: number, refreshes: boolean): void {
    if (this.#isDraining) return;
    const run = this.#scheduler?.run;
    const timed = run && mayBeDue(run, now) ? [...run.state.timed] : [];
    const isDue = timed.some((request) => wakeOf(request) <= now);
    const mayGoOn = this.stop?.aborted ? this.#starter.isWaiting : this.#starter.hasWaitedEnough;
    if (refreshes || isDue || mayGoOn) this.#post({ refreshes: true });
  }

  /** Aborts the jobs, and leaves their steps for another worker. */
  async releaseJobs(): Promise<void> {
    this.stop = jobsReleased;
    const release = this.#jobs.abandon();
    await this.ask(release, true).catch(() => undefined);
    this.#undelivered = [];
    this.#onIdle();
  }

  #post(queued: QueuedCommand): void {
    this.#mailbox.push(queued);
    if (!this.#isDraining) void this.#drain();
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    while (this.#mailbox.length > 0) {
      const isRetry = this.#undelivered.length > 0;
      const queue = isRetry ? [...this.#undelivered.splice(0), ...this.#mailbox] : this.#mailbox;
      // A retry takes them all, or what it left would keep this loop going for as long as the store is away.
      const isCut = !isRetry && queue.length > resultsPerTurn && !queue.some(({ waiter }) => waiter);
      this.#mailbox = isCut ? queue.splice(resultsPerTurn) : [];
      try {
        while (!(await this.#turn(queue))) this.#scheduler = undefined;
      } catch (error) {
        this.#recover(queue, error);
      }
      if (this.#stepsSinceRest - this.#stepsAtYield > stepsPerYield) {
        this.#stepsAtYield = this.#stepsSinceRest;
        await yieldTurn();
      }
    }
    this.#isDraining = false;
    if (this.#jobs.size === 0 && this.#undelivered.length === 0 && !this.#starter.isWaiting) this.#rest();
  }

  /**
   * Reads the run, applies the commands, claims steps and commits. Only after that does anybody outside see an
   * effect. False if another worker committed first: the turn is then taken again on a fresh copy.
   */
  async #turn(queue: readonly QueuedCommand[]): Promise<boolean> {
    const wasInMemory = this.#scheduler !== undefined;
    const scheduler = (this.#scheduler ??= new Scheduler(await this.#services.runs.take(this.#id)));
    const { run } = scheduler;
    const mayBeStale = wasInMemory && run.unsaved.length === 0 && queue.some(({ refreshes }) => refreshes);
    if (mayBeStale) {
      if (!(await this.#services.runs.refresh(run))) return false;
      scheduler.reconsider();
    }
    const openBefore = this.#services.telemetry && new Map(run.state.requests);

    scheduler.restedAt = run.machine.steps - this.#stepsSinceRest;
    run.broken = this.#broken;
    const applied = await applyCommands(scheduler, queue, this.#services);
    if (scheduler.claimable.size > 0 && !this.stop?.aborted && !scheduler.isBehind)
      await this.#starter.claim(scheduler);
    else this.#starter.stopWaiting();

    try {
      const entries = run.unsaved;
      if (entries.length > 0) {
        this.#mayOweWork ||= this.#starter.hasClaims;
        if (!(await this.#services.runs.save(run))) return false;
        this.#hasMoved = true;
        this.#services.telemetry?.recordCommit(run.row.process, entries, openBefore!);
      }
      this.#broken = run.broken = undefined;
      this.#mayOweWork = this.#hasMoved && hasSteps(run.row);
      this.#stepsSinceRest = run.machine.steps - scheduler.restedAt;

      const topics = entries.length > 0 ? run.topicsToCheck : undefined;
      if (topics) this.#mailbox.push({ command: takingKept(this.#services, topics), refreshes: false });
      this.#acknowledge(run, queue, applied, topics !== undefined);
      this.#jobs.abortLost(run, wasInMemory && !mayBeStale ? entries : undefined);
      // If the jobs were released during this turn, nobody would be left to abort new ones.
      if (this.stop === jobsReleased && this.#starter.hasClaims)
        this.#mailbox.push({ command: this.#starter.release(), refreshes: false });
      else this.#starter.begin(run);
    } finally {
      this.#starter.dropClaims();
    }
    if (!applied.isAtRest) this.#mailbox.push({ refreshes: false });
    return true;
  }

  #acknowledge(
    run: LiveRun,
    queue: readonly QueuedCommand[],
    { refusals }: Applied,
    looksForMessages: boolean,
  ): void {
    // Whoever leaves the steps to a later turn, as `tick` does, has to know of those that a kept message leads to.
    const isEarly = looksForMessages && this.stop?.aborted;
    for (const queued of queue) {
      const { waiter } = queued;
      waiter?.link?.(run.origin.traceparent);
      if (refusals?.has(queued)) waiter?.reject(refusals.get(queued));
      else if (waiter?.untilRest) this.#awaitingRest.push(waiter);
      else if (waiter && isEarly) this.#mailbox.push({ waiter, refreshes: false });
      else waiter?.resolve(this.#result(run));
    }
  }

  #rest(): void {
    this.#onIdle();
    if (this.#scheduler === undefined) return;
    const { run } = this.#scheduler;
    for (const { resolve } of this.#awaitingRest.splice(0)) resolve(this.#result(run));
    this.#services.runs.putBack(run);
  }

  /** The copy may be half changed, so it is dropped. A fault in one call or one step is kept from all the others. */
  #recover(queue: readonly QueuedCommand[], error: unknown): void {
    const isNew = this.#scheduler?.run.unsaved[0]?.type === 'started';
    this.#scheduler = undefined;
    if (error instanceof BrokenCall) {
      error.queued.waiter?.reject(error.cause);
      this.#mailbox.unshift(...queue.filter((queued) => queued !== error.queued), { refreshes: false });
    } else if (error instanceof BrokenMove && !isNew && !this.#broken?.has(error.request)) {
      (this.#broken ??= new Map()).set(error.request, error.cause);
      this.#mailbox.unshift(...queue);
    } else {
      this.#fail(queue, error);
    }
  }

  #fail(queue: readonly QueuedCommand[], error: unknown): void {
    this.#starter.stopWaiting();
    for (const { waiter } of queue) waiter?.reject(error);
    for (const { reject } of this.#awaitingRest.splice(0)) reject(error);
    // A finished step must not run again just because the store was away when it finished.
    if (!(error instanceof ParleyError) || passingFailures.includes(error.code)) {
      this.#undelivered = queue.filter(({ command, waiter }) => command && !waiter);
      if (this.#mayOweWork && this.#undelivered.length === 0) this.#undelivered.push({ refreshes: true });
    } else {
      this.#jobs.abandon();
    }
    if (!queue.some(({ waiter }) => waiter)) this.#services.logFailure(error, this.#id);
  }

  #result(run: LiveRun): CommandResult {
    const now = run.deployment.settings.clock.now();
    const dueIn = queues.filter((queue) => (dueAt(run.row, queue) ?? Infinity) <= now);
    return { run: run.view(), hasMoved: this.#hasMoved, dueIn };
  }
}
