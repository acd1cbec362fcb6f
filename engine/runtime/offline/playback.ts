import { isConsequence, type Entry, type Move, type Resolved, type Timed } from '../../api/entry.ts';
import type { PlainEntry } from '../../journal/migrations.ts';
import type { Request } from '../../machine/state.ts';
import { messageOf } from '../../values/errors.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { resolverOf } from '../actor/resolver.ts';
import { Scheduler } from '../actor/scheduler.ts';
import { OfflineJobs } from './offline-jobs.ts';
import { RecordingIndex } from './recording-index.ts';

/** A recorded move on a request. */
export type RecordedMove = Entry & Move & { readonly request: string };

/** How a recording is played: what is taken from it, and what is done again. */
export interface ReplayPolicy {
  /** Whether today's handlers and judges run, and files are looked for. */
  readonly isLive: boolean;
  /** Whether a timer may fire that did not in the recording. */
  readonly firesTimers: boolean;
  /** Whether the recording stands in for the engine at this request, or in this move. */
  trusts(request: Request, recordedMove?: RecordedMove): boolean;
  /** What a recorded answer from outside comes to today. It throws if that would be refused. */
  answer(request: Request, recordedMove: Resolved): Resolved;
  /** Told of the virtual time whenever it moves. */
  onTime?(now: number): void;
}

/**
 * Gives a run the moves of a recording, in their order, and lets the runner do whatever the recording does not
 * know of. A move whose request is not open waits until it is, so playing goes on past a difference.
 */
export class Playback {
  readonly run: LiveRun;
  /** Why today's request would not take a recorded move. */
  readonly objections = new Map<RecordedMove, string>();
  readonly #index: RecordingIndex;
  readonly #policy: ReplayPolicy;
  readonly #scheduler: Scheduler;
  readonly #jobs: OfflineJobs;
  readonly #waiting = new Map<string, RecordedMove[]>();
  readonly #checks = new Set<Request>();
  #seq = 1;
  #now: number;
  /** How much longer today's timers have made the run wait than the recorded ones did. */
  #delay = 0;
  #turn: Request | undefined;
  #failuresAtTurn = 0;
  #isOver = false;

  /** `run` has its header already. */
  constructor(run: LiveRun, recording: readonly PlainEntry[], policy: ReplayPolicy) {
    this.run = run;
    this.#index = new RecordingIndex(recording);
    this.#policy = policy;
    this.#now = run.state.startedAt;
    this.#scheduler = new Scheduler(
      run,
      (request) => this.#holds(request),
      () => this.#now,
    );
    this.#jobs = new OfflineJobs(run);
  }

  /** The recorded moves that nothing has taken. */
  get leftover(): RecordedMove[] {
    return [...this.objections.keys(), ...[...this.#waiting.values()].flat()].sort(
      (one, other) => one.seq - other.seq,
    );
  }

  /** Plays one entry, after doing what today's diagram puts before it. */
  async play(entry: PlainEntry): Promise<void> {
    const { run } = this;
    const request = 'request' in entry ? run.state.requests.get(entry.request) : undefined;
    if (isConsequence(entry) || entry.type === 'started') {
      this.#seq = entry.seq;
      if (request && entry.type !== 'opened') run.fresh.push(request);
      return;
    }
    // One signal resolves all who wait for it, with nothing in between.
    const last = run.unsaved.findLast((each) => !isConsequence(each));
    const isSameSignal =
      request?.purpose === 'signal' &&
      last?.type === 'resolved' &&
      this.#index.parts.get(last.request)?.purpose === 'signal';
    if (!isSameSignal) await this.settle();
    this.#seq = entry.seq;
    this.#moveTime(Date.parse(entry.at) + this.#delay);
    if (entry.type === 'refused') return this.#append(entry);
    if (entry.type === 'stopped') {
      if (run.state.outcome === undefined && (entry.status === 'cancelled' || this.#isStuckUnseen()))
        this.#append(entry);
      return;
    }
    if (entry.type === 'resolved' && !isSameSignal && this.#isTimerDue()) await this.settle();
    if (!this.#waiting.has(entry.request) && run.state.requests.has(entry.request)) await this.#give(entry);
    else this.#waiting.set(entry.request, [...(this.#waiting.get(entry.request) ?? []), entry]);
  }

  /** Does what is left to do where the recording stops, and aborts what is still in flight. */
  async finish(): Promise<void> {
    await this.settle();
    this.#isOver = true;
    this.#scheduler.reconsider();
    await this.settle();
    this.#jobs.abort();
  }

  /** Does all that needs nothing more from the recording. */
  async settle(): Promise<void> {
    for (;;) {
      await this.#work();
      const id =
        this.#waiting.size > 0
          ? [...this.run.state.requests.keys()].find((each) => this.#waiting.has(each))
          : undefined;
      if (id === undefined) return;
      const recordedMoves = this.#waiting.get(id)!;
      if (recordedMoves.length === 1) this.#waiting.delete(id);
      await this.#give(recordedMoves.shift()!);
    }
  }

  async #work(): Promise<void> {
    const scheduler = this.#scheduler;
    for (let isBusy = true; isBusy;) {
      isBusy = !scheduler.toRest() || this.#checks.size > 0;
      for (const request of this.#checks) {
        if (request.isOpen)
          this.run.append({ type: 'resolved', request: request.id, resolver: 'engine' }, this.#now);
        this.#checks.delete(request);
      }
      if (scheduler.claimable.size > 0 && (await this.#jobs.runClaimable(scheduler, this.#now)))
        isBusy = true;
    }
  }

  #holds(request: Request): boolean {
    const { isLive, firesTimers } = this.#policy;
    const resolver = resolverOf(this.run.deployment, request);
    const part = this.#index.parts.get(request.id);
    const isAhead = (part !== undefined && part.closedAt > this.#seq) || this.#waiting.has(request.id);
    if (resolver === 'clock' || resolver === 'outside')
      return !firesTimers || (part?.due === request.due && isAhead);
    if (typeof resolver === 'object' && (!isLive || request.worker !== undefined)) return true;
    if (request.purpose === 'check' && !isLive) {
      if (!isAhead) this.#checks.add(request);
      return true;
    }
    if (part && typeof resolver !== 'object' && this.#policy.trusts(request)) return true;
    const isItsTurn = request === this.#turn && request.failures === this.#failuresAtTurn;
    return resolver !== 'watch' && isAhead && !isItsTurn && !this.#isOver;
  }

  async #give(recordedMove: RecordedMove): Promise<void> {
    const request = this.run.state.requests.get(recordedMove.request)!;
    const resolver = resolverOf(this.run.deployment, request);
    const { isLive } = this.#policy;
    this.#scheduler.restedAt = this.run.machine.steps;
    const isAnswer =
      recordedMove.type === 'resolved' &&
      (recordedMove.resolver === 'outside' || recordedMove.resolver === 'clock');
    const isEngines =
      recordedMove.type === 'resolved'
        ? recordedMove.resolver === 'engine'
        : recordedMove.type === 'faulted' && typeof resolver !== 'object';
    const isTrusted =
      this.#policy.trusts(request, recordedMove) ||
      (request.purpose === 'check' && !isLive) ||
      (recordedMove.type === 'faulted' && recordedMove.error.code === 'LIMIT_EXCEEDED');

    if (recordedMove.type === 'retried') {
      if (request.incident) this.#append(recordedMove);
    } else if (isAnswer) {
      if (resolver !== 'outside' && resolver !== 'clock' && !request.incident && !isTrusted)
        await this.#takeTurn(request);
      this.#answer(request, recordedMove, isTrusted);
    } else if (isEngines ? isTrusted : !isLive) {
      this.#take(request, recordedMove);
    } else if (isEngines || typeof resolver !== 'object') {
      if (resolver === 'outside')
        this.objections.set(recordedMove, 'nothing is bound to it, and the diagram does not settle it.');
      else await this.#takeTurn(request);
    } else if (recordedMove.type === 'attempted') {
      if (resolver.pure || request.incident || this.#jobs.has(request)) return;
      // An attempt that the recording saw no end of is not made: it may only be waiting to be aborted.
      if (this.#index.outcomes.has(recordedMove)) this.#jobs.launch(request, resolver);
      else this.#append(recordedMove);
    } else if (this.#jobs.has(request)) {
      await (recordedMove.type === 'notified'
        ? this.#jobs.takeNext(request)
        : this.#jobs.runToOutcome(request));
    } else if (recordedMove.type === 'notified' || recordedMove.type === 'released') {
      if (request.worker !== undefined) this.#append(recordedMove);
    } else {
      await this.#takeTurn(request);
    }
  }

  async #takeTurn(request: Request): Promise<void> {
    [this.#turn, this.#failuresAtTurn] = [request, request.failures];
    this.run.fresh.push(request);
    await this.#work();
    this.#turn = undefined;
  }

  #answer(request: Request, recordedMove: RecordedMove & Resolved, isTrusted: boolean): void {
    const resolver = resolverOf(this.run.deployment, request);
    const isOpenToIt =
      recordedMove.resolver === 'clock'
        ? request.due !== undefined
        : resolver === 'outside' || request.incident || isTrusted;
    if (!request.isOpen || !isOpenToIt) {
      this.objections.set(
        recordedMove,
        recordedMove.resolver === 'clock'
          ? 'it has no time any more.'
          : 'it is no longer open to anybody outside.',
      );
    } else if (recordedMove.resolver === 'outside') {
      try {
        this.#take(request, recordedMove, this.#policy.answer(request, recordedMove));
      } catch (thrown) {
        this.objections.set(recordedMove, messageOf(thrown));
      }
    } else if (request.due! > this.#now && !this.#policy.firesTimers) {
      this.objections.set(recordedMove, 'its time would not have come yet.');
    } else {
      this.#delay += Math.max(0, request.due! - this.#now);
      this.#moveTime(Math.max(request.due!, this.#now));
      const onDeadline = request.question?.onDeadline;
      this.#take(
        request,
        recordedMove,
        onDeadline && this.#policy.isLive ? { ...recordedMove, output: onDeadline } : recordedMove,
      );
    }
  }

  #take(request: Request, recordedMove: RecordedMove, move: Move = recordedMove): void {
    const objection = move.type === 'resolved' ? this.#index.objection(request, move) : undefined;
    if (objection === undefined) this.#append(move);
    else this.objections.set(recordedMove, objection);
  }

  #append(entry: Move): void {
    const { seq: _, at: __, ...move } = entry as Timed<Move> & { seq?: number };
    this.run.append(move, this.#now);
  }

  #moveTime(time: number): void {
    this.#now = time;
    this.#policy.onTime?.(time);
  }

  #isTimerDue(): boolean {
    for (const { due } of this.run.state.timed) if (due! <= this.#now) return true;
    return false;
  }

  /** Only conditions are left, and they are ones that cannot be evaluated again. */
  #isStuckUnseen(): boolean {
    const { requests, watching } = this.run.state;
    return requests.size === watching.size && [...watching].some((request) => this.#policy.trusts(request));
  }
}
