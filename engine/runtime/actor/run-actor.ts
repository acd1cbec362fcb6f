import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Run } from '../../api/run.ts';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import type { Move } from '../../api/entry.ts';
import type { Binding } from '../deployment/deployment.ts';
import type { Request } from '../../machine/state.ts';
import { Advance } from './scheduler.ts';
import { claimOn, Flights, releasing } from './active-jobs.ts';
import type { LiveRun } from './live-run.ts';
import type { RunShelf } from './run-repository.ts';

/** Appends moves to a run, or throws. It is run again, on a fresh copy, if somebody else commits first. */
export interface Command {
  (run: LiveRun): void | Promise<void>;
  /** Is shown the run as its caller could have seen it, before overdue timers fire. */
  readonly aim?: (run: LiveRun) => void;
}

/** The run as it was stored at some moment. */
export interface Standing {
  readonly run: Run;
  readonly hasMoved: boolean;
  /** Whether a step is due that this program cannot take. */
  readonly isLeft: boolean;
}

interface Waiter {
  readonly resolve: (standing: Standing) => void;
  readonly reject: (error: unknown) => void;
}

interface Letter {
  readonly command?: Command;
  /** None for what a handler sends, which is kept until the store takes it. */
  readonly waiter?: Waiter & { readonly untilRest: boolean };
  /** Whether the run must first be brought up to date with the store. */
  readonly looks: boolean;
}

const passingFailures: readonly ErrorCode[] = ['STORE_UNAVAILABLE', 'STORE_FULL', 'STORE_READ_ONLY'];

const stepsPerYield = 1_000;

const handedBack = AbortSignal.abort();

/** The mailbox of one run, for as long as this program has something to do for it. Moves never interleave. */
export class Session {
  /** Set when a worker alone wants the run carried on: once it aborts, no further step is begun. */
  stop: AbortSignal | undefined;
  readonly #id: string;
  readonly #shelf: RunShelf;
  readonly #onIdle: () => void;
  readonly #flights: Flights;
  #mailbox: Letter[] = [];
  /** What the store refused, to be tried again. */
  #undelivered: Letter[] = [];
  #resting: Waiter[] = [];
  #advance: Advance | undefined;
  #stepsSinceRest = 0;
  #stepsAtYield = 0;
  #isDraining = false;
  #hasMoved = false;
  /** The store may say that a step is ours, and then nobody else will take it while this program lives. */
  #mayOweWork = false;

  constructor(id: string, shelf: RunShelf, onIdle: () => void, unsaved?: LiveRun) {
    this.#id = id;
    this.#shelf = shelf;
    this.#onIdle = onIdle;
    this.#advance = unsaved && new Advance(unsaved);
    this.#flights = new Flights(shelf, (command) => this.#post({ command, looks: false }));
  }

  /** Resolves once the command is stored, or with `untilRest`, once nothing more can be done here. */
  ask(command: Command | undefined, untilRest: boolean): Promise<Standing> {
    return new Promise((resolve, reject) =>
      this.#post({ command, looks: true, waiter: { resolve, reject, untilRest } }),
    );
  }

  /** While handlers work, timers fall due and other programs move the run. */
  pulse(now: number, looks: boolean): void {
    const timed = [...(this.#advance?.run.state.timed ?? [])];
    if (!this.#isDraining && (looks || timed.some(({ retryAt, due }) => (retryAt ?? due!) <= now)))
      this.#post({ looks: true });
  }

  /** Aborts the steps in flight, and leaves them for another program. */
  async handBack(): Promise<void> {
    this.stop = handedBack;
    const release = this.#flights.abandon();
    await this.ask(release, true).catch(() => undefined);
    this.#undelivered = [];
    this.#onIdle();
  }

  #post(letter: Letter): void {
    this.#mailbox.push(letter);
    if (!this.#isDraining) void this.#drain();
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    while (this.#mailbox.length > 0) {
      const letters =
        this.#undelivered.length > 0 ? [...this.#undelivered.splice(0), ...this.#mailbox] : this.#mailbox;
      this.#mailbox = [];
      try {
        while (!(await this.#turn(letters))) this.#advance = undefined;
      } catch (error) {
        this.#fail(letters, error);
      }
      if (this.#stepsSinceRest - this.#stepsAtYield > stepsPerYield) {
        this.#stepsAtYield = this.#stepsSinceRest;
        await yieldTurn();
      }
    }
    this.#isDraining = false;
    if (this.#flights.size > 0 || this.#undelivered.length > 0) return;
    this.#onIdle();
    if (this.#advance === undefined) return;
    for (const { resolve } of this.#resting.splice(0)) resolve(this.#standing(this.#advance.run));
    this.#shelf.putBack(this.#advance.run);
  }

  /** Applies the letters and commits. False if somebody else committed first. */
  async #turn(letters: readonly Letter[]): Promise<boolean> {
    const held = this.#advance;
    const advance = held ?? new Advance(await this.#shelf.take(this.#id));
    const { run } = advance;
    this.#advance = advance;
    const isBehind = held !== undefined && run.unsaved.length === 0 && letters.some(({ looks }) => looks);
    if (isBehind) {
      if (!(await this.#shelf.refresh(run))) return false;
      advance.reconsider();
    }
    advance.restedAt = run.machine.steps - this.#stepsSinceRest;

    const before = this.#shelf.telemetry && new Map(run.state.requests);
    for (const { command } of letters) command?.aim?.(run);
    let isAtRest = advance.toRest();
    let refusals: Map<Letter, unknown> | undefined;
    for (const letter of letters) {
      if (letter.command === undefined) continue;
      if (letter.waiter) {
        // Overdue timers come first, however many there are.
        while (!isAtRest) isAtRest = advance.toRest();
        advance.restedAt = run.machine.steps;
      }
      try {
        const pending = letter.command(run);
        if (pending) await pending;
      } catch (error) {
        if (!(error instanceof ParleyError) || error.code.startsWith('STORE_')) throw error;
        (refusals ??= new Map()).set(letter, error);
      }
      isAtRest = advance.toRest();
    }
    const claims = advance.claimable.size > 0 && !this.stop?.aborted ? await this.#claim(advance) : [];

    const { unsaved } = run;
    if (unsaved.length > 0) {
      this.#mayOweWork ||= claims.length > 0;
      if (!(await this.#shelf.save(run))) return false;
      this.#hasMoved = true;
      this.#shelf.telemetry?.recordCommit(run.row.process, unsaved, before!);
    }
    this.#mayOweWork = this.#hasMoved && run.row.wakeAt === 0;
    this.#stepsSinceRest = run.machine.steps - advance.restedAt;
    for (const letter of letters) {
      const { waiter } = letter;
      if (refusals?.has(letter)) waiter?.reject(refusals.get(letter));
      else if (waiter?.untilRest) this.#resting.push(waiter);
      else waiter?.resolve(this.#standing(run));
    }
    this.#flights.abortLost(run, held && !isBehind ? unsaved : undefined);
    // Steps that were claimed while the others were handed back would have nobody to abort them.
    if (this.stop === handedBack && claims.length > 0)
      this.#mailbox.push({ command: releasing(claims.map(([request]) => claimOn(request))), looks: false });
    else for (const [request, binding] of claims) this.#flights.launch(run, request, binding);
    if (!isAtRest) this.#mailbox.push({ looks: false });
    return true;
  }

  /** A step is ours once the store has the entry that says so. One that a living program has is left to it. */
  async #claim(advance: Advance): Promise<[Request, Binding][]> {
    const { run, claimable } = advance;
    const { store } = this.#shelf;
    const claims: [Request, Binding][] = [];
    const living = new Map<string, boolean>();
    const now = run.program.settings.clock.now();
    let worker: string | undefined;
    for (const [request, binding] of claimable) {
      const holder = request.worker;
      if (holder !== undefined && (!request.isOpen || this.#flights.has(request))) continue;
      if (holder !== undefined && holder !== this.#shelf.worker) {
        if (!living.has(holder)) living.set(holder, await store.isAlive(holder));
        if (living.get(holder)) continue;
      }
      if (!advance.isReady(request, now)) continue;
      worker ??= await this.#shelf.enlist();
      const claim: Move = { type: 'attempted', request: request.id, attempt: request.attempts + 1, worker };
      run.append(claim, now);
      claims.push([request, binding]);
    }
    claimable.clear();
    return claims;
  }

  #fail(letters: readonly Letter[], error: unknown): void {
    this.#advance = undefined;
    for (const { waiter } of letters) waiter?.reject(error);
    for (const { reject } of this.#resting.splice(0)) reject(error);
    // A finished step must not run again just because the store was away when it finished.
    if (error instanceof ParleyError && passingFailures.includes(error.code)) {
      this.#undelivered = letters.filter(({ command, waiter }) => command && !waiter);
      if (this.#mayOweWork && this.#undelivered.length === 0) this.#undelivered.push({ looks: true });
    } else {
      this.#flights.abandon();
    }
    if (!letters.some(({ waiter }) => waiter)) this.#shelf.report(error, this.#id);
  }

  #standing(run: LiveRun): Standing {
    const { wakeAt } = run.row;
    const isLeft = wakeAt !== undefined && wakeAt <= run.program.settings.clock.now();
    return { run: run.view(), hasMoved: this.#hasMoved, isLeft };
  }
}
