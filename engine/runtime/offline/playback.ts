// Plays a recorded journal into a new run on today's diagram. The new run writes a journal of its own, which the
// caller compares with the recording (a replay) or keeps (a fork, a migration).
//
// What is taken from the recording, and what is done again:
//
//   answers from outside, time, retries, refusals, cancelling   always taken
//   what the store remembered                                   always taken
//   results of handlers and judges                              taken, unless the policy is live and does not keep them
//   the engine's own work (conditions, tables, calls, records)  done again, unless the policy trusts the recording
//   consequences (opened, withdrawn, caught, finished)          never taken: they follow from the moves
//
// Why a request is held back. Left alone, the scheduler does all that it can at once and in its own order. The
// recorded run had another, because its handlers took time, and the order decides what data a step sees and which
// branch wins a race. So a request that the recording closes further on is held until playback gets to that entry.
// That is its turn. A request that the recording does not know is new in the diagram, and is not held.
//
// An example: Build and Scan are parallel tasks, Scan finished first, and the gateway Big comes after their join.
//
//   recording               playback                      live playback
//   2 opened Build:1        opened by the diagram; held   the same
//   3 opened Scan:1         opened by the diagram; held   the same
//   4 attempted Build:1     taken                         Build's handler starts; what it returns is kept back
//   5 attempted Scan:1      taken                         Scan's handler starts; what it returns is kept back
//   6 resolved Scan:1       taken                         Scan's result is awaited and appended
//   7 resolved Build:1      taken                         Build's is appended now, even if it came first today
//   8 opened Big:1          opened by the diagram; held   the same
//   9 resolved Big:1        its turn: evaluated again     the same
//
// Had a task been drawn in before Big since, Big:1 would not be open at entry 9. The move then waits in a queue,
// and is given if its request opens later. So playing goes on past a difference, and the moves still queued at the
// end are the ones that today's diagram has no use for.

import {
  isConsequence,
  type Entry,
  type Move,
  type Started,
  type Timed,
  type Updated,
} from '../../api/entry.ts';
import type { PlainEntry } from '../../journal/migrations.ts';
import type { Request } from '../../machine/state.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { resolverOf } from '../actor/resolver.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { MoveGiver, runsLive, unstamped, type ReplayPolicy } from './move-giver.ts';
import { OfflineRun, passCheck, type OfflineOptions, type OfflineResolver } from './offline-run.ts';
import { RecordingIndex, type RecordedMove } from './recording-index.ts';

/** Decides when each recorded move is given and which requests wait for theirs. `MoveGiver` does the giving. */
export class Playback {
  readonly #recording: readonly PlainEntry[];
  readonly #index: RecordingIndex;
  readonly #policy: ReplayPolicy;
  readonly #offline: OfflineRun;
  readonly #giver: MoveGiver;
  /** By request id: the moves whose request was not open when playback got to them. */
  readonly #queued = new Map<string, RecordedMove[]>();
  /** Of the entry that playback has got to. */
  #seq = 1;
  /** The request that this entry answers. A posted reply that was written in time may be stored after its deadline. */
  #answered: string | undefined;
  #isFinishing = false;
  /** The updates that came when, on today's diagram, their request was not open or the run had finished. */
  readonly skippedUpdates: (Entry & Updated)[] = [];

  constructor(
    deployment: Deployment,
    recording: readonly PlainEntry[],
    policy: ReplayPolicy,
    options: Omit<OfflineOptions, 'resolver'>,
  ) {
    this.#recording = recording;
    this.#index = new RecordingIndex(recording);
    this.#policy = policy;
    const header = recording[0] as Entry & Started;
    options.clock.set(Date.parse(header.at));
    this.#offline = OfflineRun.start(deployment, unstamped(header), {
      ...options,
      resolver: (request) => this.#resolve(request),
      amend: (made, run) => {
        const move = this.#index.withRecordedSkip(made);
        return options.amend?.(move, run) ?? move;
      },
    });
    this.#giver = new MoveGiver(this.#offline, this.#index, policy);
  }

  get run(): LiveRun {
    return this.#offline.run;
  }

  /** The recorded moves that today's request would not take, and why. */
  get objections(): ReadonlyMap<RecordedMove, string> {
    return this.#giver.objections;
  }

  /** Those, and the moves whose request never opened, in their recorded order. */
  get leftover(): RecordedMove[] {
    return [...this.objections.keys(), ...[...this.#queued.values()].flat()].sort(
      (one, other) => one.seq - other.seq,
    );
  }

  /** Plays the whole recording. The requests that it leaves open are still held afterwards. */
  async play(): Promise<void> {
    for (const entry of this.#recording) await this.#playEntry(entry);
    await this.#settle();
  }

  /** After `play`: does the work whose turn never came, and aborts the handlers that are still running. */
  async finish(): Promise<void> {
    this.#isFinishing = true;
    this.#offline.reconsider();
    await this.#settle();
    this.#offline.jobs.abort();
  }

  async #playEntry(entry: PlainEntry): Promise<void> {
    const { requests } = this.run.state;
    if (isConsequence(entry) || entry.type === 'started') {
      this.#seq = entry.seq;
      // The recording closed this request without a move of its own. If it is still open today, it has no turn
      // to wait for.
      const request = 'request' in entry && entry.type !== 'opened' && requests.get(entry.request);
      if (request) this.#offline.reconsider(request);
      return;
    }
    const isSameSignal = this.#continuesSignal(entry);
    // What today's diagram puts before this entry is done first, at the time of the entry before.
    if (!isSameSignal) await this.#settle();
    this.#seq = entry.seq;
    this.#offline.clock.set(Date.parse(entry.at) + this.#giver.delay);
    if (entry.type === 'refused' || entry.type === 'kept') return this.#offline.append(unstamped(entry));
    if (entry.type === 'stopped') return this.#stop(entry);
    if (entry.type === 'updated') return this.#update(entry);
    this.#answered = entry.type === 'resolved' && entry.resolver === 'outside' ? entry.request : undefined;
    // A timer that is new or shorter today may have run out by now, and then it comes before the result.
    if (entry.type === 'resolved' && !isSameSignal && this.#isTimerDue()) await this.#settle();
    const queue = this.#queued.get(entry.request);
    if (queue) queue.push(entry);
    else if (requests.has(entry.request)) await this.#giver.give(entry);
    else this.#queued.set(entry.request, [entry]);
  }

  /** Does all that needs no further entry: the work that is not held, and queued moves whose request has opened. */
  async #settle(): Promise<void> {
    for (;;) {
      await this.#offline.settle();
      if (this.#queued.size === 0) return;
      const id = [...this.run.state.requests.keys()].find((each) => this.#queued.has(each));
      if (id === undefined) return;
      const queue = this.#queued.get(id)!;
      if (queue.length === 1) this.#queued.delete(id);
      await this.#giver.give(queue.shift()!);
    }
  }

  /** The offline run's resolver: one case for each kind of work. */
  #resolve(request: Request): ReturnType<OfflineResolver> {
    const resolver = resolverOf(this.run.deployment, request);
    if (resolver === 'clock' || resolver === 'outside') return this.#holdsTimer(request) ? 'hold' : 'proceed';
    if (typeof resolver === 'object') return this.#holdsHandler(request) ? 'hold' : 'proceed';
    if (request.purpose === 'recall') return this.#hasMoveToCome(request) ? 'hold' : 'proceed';
    // Only a live playback looks for files. Otherwise a check goes as recorded, and a new one passes.
    if (request.purpose === 'check' && !this.#policy.isLive)
      return this.#hasMoveToCome(request) ? 'hold' : passCheck;
    return this.#holdsEngineWork(request, resolver) ? 'hold' : 'proceed';
  }

  /** A timer or deadline that has its recorded time fires where the recording says. Any other fires when due. */
  #holdsTimer(request: Request): boolean {
    const isAsRecorded = this.#index.requests.get(request.id)?.dueTimes.includes(request.due!) === true;
    return (
      !this.#policy.firesTimers ||
      (isAsRecorded && (this.#hasMoveToCome(request) || request.id === this.#answered))
    );
  }

  /** A handler or judge runs only live, and not while an attempt of it is under way. */
  #holdsHandler(request: Request): boolean {
    return !runsLive(this.#policy, request) || request.worker !== undefined || this.#waitsForTurn(request);
  }

  /** A conditional event has no turn: it fires as soon as the data is right. */
  #holdsEngineWork(request: Request, resolver: 'engine' | 'watch'): boolean {
    const isTaken = this.#index.requests.has(request.id) && this.#policy.trusts(request);
    return isTaken || (resolver === 'engine' && this.#waitsForTurn(request));
  }

  #waitsForTurn(request: Request): boolean {
    return this.#hasMoveToCome(request) && !this.#giver.hasTurn(request) && !this.#isFinishing;
  }

  /** Whether the recording has the request open past this entry, or a move for it is queued. */
  #hasMoveToCome({ id }: Request): boolean {
    return (this.#index.requests.get(id)?.closedAt ?? 0) > this.#seq || this.#queued.has(id);
  }

  /** One signal resolves all who wait for it, one entry each and all at one time. Nothing may be done between those entries. */
  #continuesSignal(entry: Timed<Move>): boolean {
    const { state, unsaved } = this.run;
    if (!('request' in entry) || state.requests.get(entry.request)?.purpose !== 'signal') return false;
    const last = unsaved.findLast((each) => !isConsequence(each));
    if (last?.type !== 'resolved' || Date.parse(last.at) !== Date.parse(entry.at) + this.#giver.delay)
      return false;
    return this.#index.requests.get(last.request)?.purpose === 'signal';
  }

  /**
   * A cancellation is taken. That a run is stuck is left to the scheduler, which finds it by evaluating the
   * conditional events that are all that is open. It cannot where one is trusted, so then that is taken too.
   */
  #stop(entry: Entry & { readonly type: 'stopped' }): void {
    const { outcome, requests, watching } = this.run.state;
    if (outcome !== undefined) return;
    const isTaken =
      entry.status === 'cancelled' ||
      (requests.size === watching.size && [...watching].some((request) => this.#policy.trusts(request)));
    if (isTaken) this.#offline.append(unstamped(entry));
  }

  #update(entry: Entry & Updated): void {
    const { outcome, requests } = this.run.state;
    if (outcome === undefined && (entry.seenBy === undefined || requests.has(entry.seenBy)))
      this.#offline.append(unstamped(entry));
    else this.skippedUpdates.push(entry);
  }

  #isTimerDue(): boolean {
    for (const { due } of this.run.state.timed) if (due! <= this.#offline.clock.now()) return true;
    return false;
  }
}
