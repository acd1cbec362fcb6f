// What one recorded move comes to at today's request of the same id. playback.ts explains the whole.

import { isCrashIncident, type Move, type Resolved } from '../../api/entry.ts';
import type { Request } from '../../machine/state.ts';
import { messageOf } from '../../values/errors.ts';
import type { Question } from '../../values/question.ts';
import { resolverOf } from '../actor/resolver.ts';
import type { Binding } from '../deployment/deployment.ts';
import type { OfflineRun } from './offline-run.ts';
import type { RecordedMove, RecordingIndex } from './recording-index.ts';

/** How a recording is played: what is taken from it, and what is done again. */
export interface ReplayPolicy {
  /** Whether today's handlers and judges run, and files are looked for. */
  readonly isLive: boolean;
  /** The elements whose handlers and judges do not run even then. */
  readonly kept?: ReadonlySet<string>;
  /** Whether a timer may fire at a time at which it did not in the recording. */
  readonly firesTimers: boolean;
  /**
   * Whether the recording is believed, where the engine would otherwise work the request out again. Without a
   * move, the question is whether to keep the engine from the request until its move comes.
   */
  trusts(request: Request, move?: RecordedMove): boolean;
  /** What a recorded answer from outside comes to today. It throws if that would be refused. */
  answer(request: Request, move: Resolved): Resolved;
}

/** Whether today's handler or judge of a request runs. If not, its recorded moves are taken. */
export function runsLive({ isLive, kept }: ReplayPolicy, { node }: Request): boolean {
  return isLive && !kept?.has(node.id);
}

/** Takes a recorded move as it is, has its work done again, or notes why neither can be. */
export class MoveGiver {
  readonly objections = new Map<RecordedMove, string>();
  /** How much longer today's timers have made the run wait than the recorded ones did, in milliseconds. */
  delay = 0;
  readonly #offline: OfflineRun;
  readonly #index: RecordingIndex;
  readonly #policy: ReplayPolicy;
  #turn: { readonly request: Request; readonly failures: number } | undefined;

  constructor(offline: OfflineRun, index: RecordingIndex, policy: ReplayPolicy) {
    this.#offline = offline;
    this.#index = index;
    this.#policy = policy;
  }

  /** Whether its work is being done again now. A turn is one attempt: the next waits for its own recorded move. */
  hasTurn(request: Request): boolean {
    return request === this.#turn?.request && request.failures === this.#turn.failures;
  }

  /** The move's request has to be open. */
  async give(move: RecordedMove): Promise<void> {
    const { state, deployment } = this.#offline.run;
    const request = state.requests.get(move.request)!;
    const resolver = resolverOf(deployment, request);
    const isBound = typeof resolver === 'object';
    const isTrusted = this.#isTrusted(request, move);
    // The recorded run got this far, so only the steps that today's diagram adds count towards the limit.
    this.#offline.resetStepCount();

    // What became of a worker cannot be done again.
    if (move.type === 'cleared' || isCrashIncident(move)) return this.#take(request, move);
    // A conditional event has no turn to wait for, so it may have failed already.
    if (move.type === 'faulted' && request.incident) return;
    if (move.type === 'reminded') return request.question && this.#offline.append(unstamped(move));
    if (move.type === 'passed') return this.#givePassing(request, move, isTrusted);
    if (move.type === 'retried') return this.#giveRetry(request, move);
    if (move.type === 'resolved' && move.resolver === 'outside')
      return this.#giveAnswer(request, move, isTrusted);
    if (move.type === 'resolved' && move.resolver === 'clock')
      return this.#giveTimeout(request, move, isTrusted);
    if (move.type === 'asked' && this.#index.repeatedQuestions.has(move))
      return this.#askAgain(request, move);
    // A fault does not say whose it is, so today's binding decides.
    const isEngineWork =
      move.type === 'resolved' ? move.resolver === 'engine' : move.type === 'faulted' && !isBound;
    if (isEngineWork) return isTrusted ? this.#take(request, move) : this.#redo(request, move);
    // What is left was done by a handler or a judge.
    if (!runsLive(this.#policy, request)) return this.#take(request, move);
    return isBound ? this.#followAttempt(request, move, resolver) : this.#redo(request, move);
  }

  /** No store is asked, and files are only looked for live. The limit on steps is never met again, as each move resets the count. */
  #isTrusted(request: Request, move: RecordedMove): boolean {
    return (
      this.#policy.trusts(request, move) ||
      request.purpose === 'recall' ||
      (request.purpose === 'check' && !this.#policy.isLive) ||
      (move.type === 'faulted' && move.error.code === 'LIMIT_EXCEEDED')
    );
  }

  /** If the step did not fail today, there is nothing to retry. */
  #giveRetry(request: Request, move: RecordedMove): void {
    if (request.incident) this.#offline.append(unstamped(move));
  }

  /** The question is today's, and its deadline the one that the fork gave it. */
  #askAgain({ id, question, passed }: Request, { deadline }: Question): void {
    if (question)
      this.#offline.append({
        type: 'asked',
        request: id,
        ...question,
        ...(passed && { askedOf: passed.to }),
        ...(question.deadline && deadline && { deadline }),
      });
  }

  async #givePassing(request: Request, move: RecordedMove, isTrusted: boolean): Promise<void> {
    if (!isTrusted) await this.#workUntilItWaits(request);
    if (request.isOpen && resolverOf(this.#offline.run.deployment, request) === 'outside')
      this.#take(request, move);
    else this.#object(move, 'it is no longer open to anybody outside.');
  }

  async #giveAnswer(request: Request, move: RecordedMove & Resolved, isTrusted: boolean): Promise<void> {
    if (!isTrusted) await this.#workUntilItWaits(request);
    const isOpenToOutside =
      resolverOf(this.#offline.run.deployment, request) === 'outside' || request.incident || isTrusted;
    if (!request.isOpen || !isOpenToOutside)
      return this.#object(move, 'it is no longer open to anybody outside.');
    try {
      this.#take(request, move, this.#policy.answer(request, move));
    } catch (thrown) {
      this.#object(move, messageOf(thrown));
    }
  }

  /** A timer fired, or a deadline passed. If it is due later today, all that follows is put off by as much. */
  async #giveTimeout(request: Request, move: RecordedMove & Resolved, isTrusted: boolean): Promise<void> {
    if (!isTrusted) await this.#workUntilItWaits(request);
    if (!request.isOpen || request.due === undefined) return this.#object(move, 'it has no time any more.');
    const { clock } = this.#offline;
    const remaining = Math.max(0, request.due - clock.now());
    if (remaining > 0 && !this.#policy.firesTimers)
      return this.#object(move, 'its time would not have come yet.');
    this.delay += remaining;
    clock.advance(remaining);
    const output = this.#policy.isLive ? request.question?.onDeadline : undefined;
    this.#take(request, move, output ? { ...move, output } : move);
  }

  /** The recorded request was waiting. Today a handler may first have to ask, or a condition to fail. */
  async #workUntilItWaits(request: Request): Promise<void> {
    const resolver = resolverOf(this.#offline.run.deployment, request);
    if (resolver !== 'outside' && resolver !== 'clock' && !request.incident) await this.#giveTurn(request);
  }

  /**
   * Live: keeps today's handler or judge in step with the recorded one. It starts at the recorded claim, and
   * each thing that it sends is appended where the recording has a note or the outcome.
   */
  async #followAttempt(request: Request, move: RecordedMove, binding: Binding): Promise<void> {
    const { jobs } = this.#offline;
    if (move.type === 'attempted') return this.#startAttempt(request, move, binding);
    if (jobs.has(request))
      return move.type === 'notified' ? jobs.takeNext(request) : jobs.runToOutcome(request);
    // An outcome with no claim before it: the function is pure, or the recording is of a fork, which has none.
    if (move.type !== 'notified' && move.type !== 'released') return this.#giveTurn(request);
    // If the request is claimed and nothing runs, this comes from an attempt that was cut off.
    if (request.worker !== undefined) this.#offline.append(unstamped(move));
  }

  #startAttempt(request: Request, claim: RecordedMove, binding: Binding): void {
    const { jobs } = this.#offline;
    if (binding.pure || request.incident || jobs.has(request)) return;
    // An attempt that was cut off is not made again: its handler may do nothing but wait to be aborted.
    if (this.#index.finishedClaims.has(claim)) jobs.launch(request, binding);
    else this.#offline.append(unstamped(claim));
  }

  /** Leaves the recorded result aside, and has whoever resolves the request today do so. */
  async #redo(request: Request, move: RecordedMove): Promise<void> {
    if (resolverOf(this.#offline.run.deployment, request) !== 'outside') return this.#giveTurn(request);
    this.#object(move, 'nothing is bound to it, and the diagram does not settle it.');
  }

  async #giveTurn(request: Request): Promise<void> {
    this.#turn = { request, failures: request.failures };
    this.#offline.reconsider(request);
    await this.#offline.settle();
    this.#turn = undefined;
  }

  /** Appends the recorded move, or `todays` form of it, if that fits the request. */
  #take(request: Request, move: RecordedMove, todays: Move = move): void {
    const objection =
      todays.type === 'resolved'
        ? this.#index.objection(this.#offline.run.deployment, request, todays)
        : undefined;
    if (objection === undefined) this.#offline.append(unstamped(todays));
    else this.#object(move, objection);
  }

  #object(move: RecordedMove, why: string): void {
    this.objections.set(move, why);
  }
}

/** An entry's move, without the `seq` and `at` that it had in its journal. */
export function unstamped<Kind extends Move>(entry: Kind): Kind {
  const { seq: _, at: __, ...move } = entry as Kind & { seq?: number; at?: string };
  return move as Kind;
}
