import { messageOf } from '../../values/errors.ts';
import { isConsequence, type Entry, type Move, type Resolved, type Timed } from '../../api/entry.ts';
import type { PlainEntry } from '../../journal/migrations.ts';
import type { Request } from '../../machine/state.ts';
import { Advance } from '../actor/scheduler.ts';
import { dutyOf } from '../actor/resolver.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { Script } from './recording-index.ts';
import { StepsInFlight } from './offline-jobs.ts';

/** A recorded move on a request. */
export type Cue = Entry & Move & { readonly request: string };

/** How a recording is played: what is taken from it, and what is done again. */
export interface Direction {
  /** Whether today's handlers and judges run, and files are looked for. */
  readonly isLive: boolean;
  /** Whether a timer may fire that did not in the recording. */
  readonly firesTimers: boolean;
  /** Whether the recording stands in for the engine at this request, or in this move. */
  trusts(request: Request, cue?: Cue): boolean;
  /** What a recorded answer from outside comes to today. It throws if that would be refused. */
  answer(request: Request, cue: Resolved): Resolved;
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
  readonly objections = new Map<Cue, string>();
  readonly #script: Script;
  readonly #direction: Direction;
  readonly #advance: Advance;
  readonly #flights: StepsInFlight;
  readonly #waiting = new Map<string, Cue[]>();
  readonly #checks = new Set<Request>();
  #seq = 1;
  #now: number;
  /** How much longer today's timers have made the run wait than the recorded ones did. */
  #delay = 0;
  #turn: Request | undefined;
  #failuresAtTurn = 0;
  #isOver = false;

  /** `run` has its header already. */
  constructor(run: LiveRun, recording: readonly PlainEntry[], direction: Direction) {
    this.run = run;
    this.#script = new Script(recording);
    this.#direction = direction;
    this.#now = run.state.startedAt;
    this.#advance = new Advance(
      run,
      (request) => this.#holds(request),
      () => this.#now,
    );
    this.#flights = new StepsInFlight(run);
  }

  /** The recorded moves that nothing has taken. */
  get leftover(): Cue[] {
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
      this.#script.parts.get(last.request)?.purpose === 'signal';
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
    this.#advance.reconsider();
    await this.settle();
    this.#flights.abort();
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
      const cues = this.#waiting.get(id)!;
      if (cues.length === 1) this.#waiting.delete(id);
      await this.#give(cues.shift()!);
    }
  }

  async #work(): Promise<void> {
    const advance = this.#advance;
    for (let isBusy = true; isBusy;) {
      isBusy = !advance.toRest() || this.#checks.size > 0;
      for (const request of this.#checks) {
        if (request.isOpen)
          this.run.append({ type: 'resolved', request: request.id, resolver: 'engine' }, this.#now);
        this.#checks.delete(request);
      }
      if (advance.claimable.size > 0 && (await this.#flights.runClaimable(advance, this.#now))) isBusy = true;
    }
  }

  #holds(request: Request): boolean {
    const { isLive, firesTimers } = this.#direction;
    const duty = dutyOf(this.run.program, request);
    const part = this.#script.parts.get(request.id);
    const isAhead = (part !== undefined && part.closedAt > this.#seq) || this.#waiting.has(request.id);
    if (duty === 'clock' || duty === 'outside') return !firesTimers || (part?.due === request.due && isAhead);
    if (typeof duty === 'object' && (!isLive || request.worker !== undefined)) return true;
    if (request.purpose === 'check' && !isLive) {
      if (!isAhead) this.#checks.add(request);
      return true;
    }
    if (part && typeof duty !== 'object' && this.#direction.trusts(request)) return true;
    const isItsTurn = request === this.#turn && request.failures === this.#failuresAtTurn;
    return duty !== 'watch' && isAhead && !isItsTurn && !this.#isOver;
  }

  async #give(cue: Cue): Promise<void> {
    const request = this.run.state.requests.get(cue.request)!;
    const duty = dutyOf(this.run.program, request);
    const { isLive } = this.#direction;
    this.#advance.restedAt = this.run.machine.steps;
    const isAnswer = cue.type === 'resolved' && (cue.resolver === 'outside' || cue.resolver === 'clock');
    const isEngines =
      cue.type === 'resolved'
        ? cue.resolver === 'engine'
        : cue.type === 'faulted' && typeof duty !== 'object';
    const isTrusted =
      this.#direction.trusts(request, cue) ||
      (request.purpose === 'check' && !isLive) ||
      (cue.type === 'faulted' && cue.error.code === 'LIMIT_EXCEEDED');

    if (cue.type === 'retried') {
      if (request.incident) this.#append(cue);
    } else if (isAnswer) {
      if (duty !== 'outside' && duty !== 'clock' && !request.incident && !isTrusted)
        await this.#takeTurn(request);
      this.#answer(request, cue, isTrusted);
    } else if (isEngines ? isTrusted : !isLive) {
      this.#take(request, cue);
    } else if (isEngines || typeof duty !== 'object') {
      if (duty === 'outside')
        this.objections.set(cue, 'nothing is bound to it, and the diagram does not settle it.');
      else await this.#takeTurn(request);
    } else if (cue.type === 'attempted') {
      if (duty.pure || request.incident || this.#flights.has(request)) return;
      // An attempt that the recording saw no end of is not made: it may only be waiting to be aborted.
      if (this.#script.outcomes.has(cue)) this.#flights.launch(request, duty);
      else this.#append(cue);
    } else if (this.#flights.has(request)) {
      await (cue.type === 'notified' ? this.#flights.takeNext(request) : this.#flights.land(request));
    } else if (cue.type === 'notified' || cue.type === 'released') {
      if (request.worker !== undefined) this.#append(cue);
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

  #answer(request: Request, cue: Cue & Resolved, isTrusted: boolean): void {
    const duty = dutyOf(this.run.program, request);
    const isOpenToIt =
      cue.resolver === 'clock'
        ? request.due !== undefined
        : duty === 'outside' || request.incident || isTrusted;
    if (!request.isOpen || !isOpenToIt) {
      this.objections.set(
        cue,
        cue.resolver === 'clock' ? 'it has no time any more.' : 'it is no longer open to anybody outside.',
      );
    } else if (cue.resolver === 'outside') {
      try {
        this.#take(request, cue, this.#direction.answer(request, cue));
      } catch (thrown) {
        this.objections.set(cue, messageOf(thrown));
      }
    } else if (request.due! > this.#now && !this.#direction.firesTimers) {
      this.objections.set(cue, 'its time would not have come yet.');
    } else {
      this.#delay += Math.max(0, request.due! - this.#now);
      this.#moveTime(Math.max(request.due!, this.#now));
      const onDeadline = request.question?.onDeadline;
      this.#take(request, cue, onDeadline && this.#direction.isLive ? { ...cue, output: onDeadline } : cue);
    }
  }

  #take(request: Request, cue: Cue, move: Move = cue): void {
    const objection = move.type === 'resolved' ? this.#script.objection(request, move) : undefined;
    if (objection === undefined) this.#append(move);
    else this.objections.set(cue, objection);
  }

  #append(entry: Move): void {
    const { seq: _, at: __, ...move } = entry as Timed<Move> & { seq?: number };
    this.run.append(move, this.#now);
  }

  #moveTime(time: number): void {
    this.#now = time;
    this.#direction.onTime?.(time);
  }

  #isTimerDue(): boolean {
    for (const { due } of this.run.state.timed) if (due! <= this.#now) return true;
    return false;
  }

  /** Only conditions are left, and they are ones that cannot be evaluated again. */
  #isStuckUnseen(): boolean {
    const { requests, watching } = this.run.state;
    return (
      requests.size === watching.size && [...watching].some((request) => this.#direction.trusts(request))
    );
  }
}
