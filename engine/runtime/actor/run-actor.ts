import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Move } from '../../api/entry.ts';
import type { Run } from '../../api/run.ts';
import type { Request } from '../../machine/state.ts';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import type { Binding } from '../deployment/deployment.ts';
import { ActiveJobs, claimOn, releasing } from './active-jobs.ts';
import type { LiveRun } from './live-run.ts';
import type { RunRepository } from './run-repository.ts';
import { Scheduler } from './scheduler.ts';

/** Appends moves to a run, or throws. It is run again, on a fresh copy, if somebody else commits first. */
export interface Command {
  (run: LiveRun): void | Promise<void>;
  /** Is shown the run as its caller could have seen it, before overdue timers fire. */
  readonly aim?: (run: LiveRun) => void;
}

/** The run as it was stored at some moment. */
export interface CommandResult {
  readonly run: Run;
  readonly hasMoved: boolean;
  /** Whether a step is due that this program cannot take. */
  readonly isLeft: boolean;
}

interface Waiter {
  readonly resolve: (result: CommandResult) => void;
  readonly reject: (error: unknown) => void;
}

interface QueuedCommand {
  readonly command?: Command;
  /** None for what a handler sends, which is kept until the store takes it. */
  readonly waiter?: Waiter & { readonly untilRest: boolean };
  /** Whether the run must first be brought up to date with the store. */
  readonly looks: boolean;
}

const passingFailures: readonly ErrorCode[] = ['STORE_UNAVAILABLE', 'STORE_FULL', 'STORE_READ_ONLY'];

const stepsPerYield = 1_000;

const jobsReleased = AbortSignal.abort();

/** The mailbox of one run, for as long as this program has something to do for it. Moves never interleave. */
export class RunActor {
  /** Set when a worker alone wants the run carried on: once it aborts, no further step is begun. */
  stop: AbortSignal | undefined;
  readonly #id: string;
  readonly #repository: RunRepository;
  readonly #onIdle: () => void;
  readonly #jobs: ActiveJobs;
  #mailbox: QueuedCommand[] = [];
  /** What the store refused, to be tried again. */
  #undelivered: QueuedCommand[] = [];
  #resting: Waiter[] = [];
  #scheduler: Scheduler | undefined;
  #stepsSinceRest = 0;
  #stepsAtYield = 0;
  #isDraining = false;
  #hasMoved = false;
  /** The store may say that a step is ours, and then nobody else will take it while this program lives. */
  #mayOweWork = false;

  constructor(id: string, repository: RunRepository, onIdle: () => void, unsaved?: LiveRun) {
    this.#id = id;
    this.#repository = repository;
    this.#onIdle = onIdle;
    this.#scheduler = unsaved && new Scheduler(unsaved);
    this.#jobs = new ActiveJobs(repository, (command) => this.#post({ command, looks: false }));
  }

  /** Resolves once the command is stored, or with `untilRest`, once nothing more can be done here. */
  ask(command: Command | undefined, untilRest: boolean): Promise<CommandResult> {
    return new Promise((resolve, reject) =>
      this.#post({ command, looks: true, waiter: { resolve, reject, untilRest } }),
    );
  }

  /** While handlers work, timers fall due and other programs move the run. */
  pulse(now: number, looks: boolean): void {
    const timed = [...(this.#scheduler?.run.state.timed ?? [])];
    if (!this.#isDraining && (looks || timed.some(({ retryAt, due }) => (retryAt ?? due!) <= now)))
      this.#post({ looks: true });
  }

  /** Aborts the steps in flight, and leaves them for another program. */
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
      const queue =
        this.#undelivered.length > 0 ? [...this.#undelivered.splice(0), ...this.#mailbox] : this.#mailbox;
      this.#mailbox = [];
      try {
        while (!(await this.#turn(queue))) this.#scheduler = undefined;
      } catch (error) {
        this.#fail(queue, error);
      }
      if (this.#stepsSinceRest - this.#stepsAtYield > stepsPerYield) {
        this.#stepsAtYield = this.#stepsSinceRest;
        await yieldTurn();
      }
    }
    this.#isDraining = false;
    if (this.#jobs.size > 0 || this.#undelivered.length > 0) return;
    this.#onIdle();
    if (this.#scheduler === undefined) return;
    for (const { resolve } of this.#resting.splice(0)) resolve(this.#result(this.#scheduler.run));
    this.#repository.putBack(this.#scheduler.run);
  }

  /** Applies the letters and commits. False if somebody else committed first. */
  async #turn(queue: readonly QueuedCommand[]): Promise<boolean> {
    const held = this.#scheduler;
    const scheduler = held ?? new Scheduler(await this.#repository.take(this.#id));
    const { run } = scheduler;
    this.#scheduler = scheduler;
    const isBehind = held !== undefined && run.unsaved.length === 0 && queue.some(({ looks }) => looks);
    if (isBehind) {
      if (!(await this.#repository.refresh(run))) return false;
      scheduler.reconsider();
    }
    scheduler.restedAt = run.machine.steps - this.#stepsSinceRest;

    const before = this.#repository.telemetry && new Map(run.state.requests);
    for (const { command } of queue) command?.aim?.(run);
    let isAtRest = scheduler.toRest();
    let refusals: Map<QueuedCommand, unknown> | undefined;
    for (const queued of queue) {
      if (queued.command === undefined) continue;
      if (queued.waiter) {
        // Overdue timers come first, however many there are.
        while (!isAtRest) isAtRest = scheduler.toRest();
        scheduler.restedAt = run.machine.steps;
      }
      try {
        const pending = queued.command(run);
        if (pending) await pending;
      } catch (error) {
        if (!(error instanceof ParleyError) || error.code.startsWith('STORE_')) throw error;
        (refusals ??= new Map()).set(queued, error);
      }
      isAtRest = scheduler.toRest();
    }
    const claims = scheduler.claimable.size > 0 && !this.stop?.aborted ? await this.#claim(scheduler) : [];

    const { unsaved } = run;
    if (unsaved.length > 0) {
      this.#mayOweWork ||= claims.length > 0;
      if (!(await this.#repository.save(run))) return false;
      this.#hasMoved = true;
      this.#repository.telemetry?.recordCommit(run.row.process, unsaved, before!);
    }
    this.#mayOweWork = this.#hasMoved && run.row.wakeAt === 0;
    this.#stepsSinceRest = run.machine.steps - scheduler.restedAt;
    for (const queued of queue) {
      const { waiter } = queued;
      if (refusals?.has(queued)) waiter?.reject(refusals.get(queued));
      else if (waiter?.untilRest) this.#resting.push(waiter);
      else waiter?.resolve(this.#result(run));
    }
    this.#jobs.abortLost(run, held && !isBehind ? unsaved : undefined);
    // Steps that were claimed while the others were handed back would have nobody to abort them.
    if (this.stop === jobsReleased && claims.length > 0)
      this.#mailbox.push({ command: releasing(claims.map(([request]) => claimOn(request))), looks: false });
    else for (const [request, binding] of claims) this.#jobs.launch(run, request, binding);
    if (!isAtRest) this.#mailbox.push({ looks: false });
    return true;
  }

  /** A step is ours once the store has the entry that says so. One that a living program has is left to it. */
  async #claim(scheduler: Scheduler): Promise<[Request, Binding][]> {
    const { run, claimable } = scheduler;
    const { store } = this.#repository;
    const claims: [Request, Binding][] = [];
    const living = new Map<string, boolean>();
    const now = run.deployment.settings.clock.now();
    let worker: string | undefined;
    for (const [request, binding] of claimable) {
      const holder = request.worker;
      if (holder !== undefined && (!request.isOpen || this.#jobs.has(request))) continue;
      if (holder !== undefined && holder !== this.#repository.worker) {
        if (!living.has(holder)) living.set(holder, await store.isAlive(holder));
        if (living.get(holder)) continue;
      }
      if (!scheduler.isReady(request, now)) continue;
      worker ??= await this.#repository.registerWorker();
      const claim: Move = { type: 'attempted', request: request.id, attempt: request.attempts + 1, worker };
      run.append(claim, now);
      claims.push([request, binding]);
    }
    claimable.clear();
    return claims;
  }

  #fail(queue: readonly QueuedCommand[], error: unknown): void {
    this.#scheduler = undefined;
    for (const { waiter } of queue) waiter?.reject(error);
    for (const { reject } of this.#resting.splice(0)) reject(error);
    // A finished step must not run again just because the store was away when it finished.
    if (error instanceof ParleyError && passingFailures.includes(error.code)) {
      this.#undelivered = queue.filter(({ command, waiter }) => command && !waiter);
      if (this.#mayOweWork && this.#undelivered.length === 0) this.#undelivered.push({ looks: true });
    } else {
      this.#jobs.abandon();
    }
    if (!queue.some(({ waiter }) => waiter)) this.#repository.report(error, this.#id);
  }

  #result(run: LiveRun): CommandResult {
    const { wakeAt } = run.row;
    const isLeft = wakeAt !== undefined && wakeAt <= run.deployment.settings.clock.now();
    return { run: run.view(), hasMoved: this.#hasMoved, isLeft };
  }
}
