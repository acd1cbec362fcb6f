// A channel has no mark in the outbox, and hears no notices. It compares each run's journal with the threads that the
// store keeps for that channel, and sends what is missing. So it has its own progress, needs nothing of a commit, and
// finds the questions that were open before it was turned on.

import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Engine } from '../../api/engine.ts';
import { skipIfPruned } from '../../runtime/operations/list.ts';
import { Backoffs } from '../../values/backoffs.ts';
import { messageOf } from '../../values/errors.ts';
import { pause } from '../../values/pause.ts';
import { isForPerson } from '../open-requests.ts';
import { RunQuestions } from './run-questions.ts';
import type { PostingService } from './service.ts';
import { Threads } from './threads.ts';
import { tryEach } from './try-each.ts';

const roundMilliseconds = 1_000;
/** All open runs are looked at this often, which finds those that were copied in, or stamped by a slow clock. */
const sweepMilliseconds = 60_000;
/** A commit is stored a little after the time that it carries. */
const overlap = 10_000;
/** While a failure lasts, it is logged this often. */
const logInterval = 600_000;
/** No listing shows that a run has finished or reminded, so those with a thread are looked at in turn, so many a round. */
const mostFollowedPerRound = 100;

export class Postings {
  readonly threads: Threads;
  readonly #engine: Engine;
  readonly #service: PostingService;
  readonly #only: string | undefined;
  /** The runs that have a thread which is not done. */
  readonly #followed = new Map<string, RunQuestions>();
  /** For each run, the last entry that has been dealt with. */
  #seen = new Map<string, number>();
  #backoffs = new Backoffs();
  #nextFollowed = 0;
  #movedSince = 0;
  #sweptAt = -Infinity;
  /** When each failure was logged, by its message. */
  readonly #logged = new Map<string, number>();

  /** With `only`, it posts for that run alone. An engine has at most one for each service. */
  constructor(engine: Engine, service: PostingService, only?: string) {
    this.#engine = engine;
    this.#service = service;
    this.#only = only;
    this.threads = new Threads(engine, service, only);
  }

  /** Posts and changes all that is due. It tries every run, and then throws the first failure. */
  async once(): Promise<void> {
    this.#sweptAt = -Infinity;
    this.#backoffs = new Backoffs();
    const failures: unknown[] = [];
    await this.#round((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  /** It tells of what fails, in the log unless `onFailure` is given, and tries again. It never rejects. */
  async untilStopped(stop: AbortSignal, onFailure = this.report.bind(this)): Promise<void> {
    const onError = (error: unknown, run?: string): void => {
      if (!stop.aborted) onFailure(error, run);
    };
    while (!stop.aborted) {
      await this.#round(onError, stop).catch(onError);
      await pause(roundMilliseconds, stop);
    }
  }

  /** Logs a failure, unless it was logged a short while ago: an outage fails every run in the same way. */
  report(error: unknown, run?: string): void {
    const [message, now] = [messageOf(error), performance.now()];
    for (const [each, at] of this.#logged) if (now - at > logInterval) this.#logged.delete(each);
    if (this.#logged.has(message)) return;
    this.#logged.set(message, now);
    this.#engine.log().error({ run }, message);
  }

  async #round(onError: (error: unknown, run: string) => void, stop?: AbortSignal): Promise<void> {
    for (const run of await this.#candidates()) {
      await yieldTurn();
      if (stop?.aborted) return;
      if (!this.#backoffs.isDue(run)) continue;
      try {
        await this.#look(run).catch((error: unknown) => {
          skipIfPruned(error);
          this.#followed.delete(run);
          this.threads.forget(run);
        });
        if (this.#backoffs.forget(run) && this.#backoffs.isEmpty) this.#logged.clear();
      } catch (error) {
        this.#backoffs.noteFailure(run);
        onError(error, run);
      }
    }
  }

  async #candidates(): Promise<Set<string>> {
    const isSweep = performance.now() - this.#sweptAt >= sweepMilliseconds;
    const now = this.#engine.now();
    if (isSweep) await this.threads.all();
    const followed = [...new Set([...this.threads.unfinishedRuns(), ...this.#followed.keys()])];
    const from = this.#nextFollowed < followed.length ? this.#nextFollowed : 0;
    this.#nextFollowed = from + mostFollowedPerRound;
    const runs = new Set([
      ...followed.filter(
        (run, at) => isSweep || (at >= from && at < this.#nextFollowed) || this.threads.isBehind(run),
      ),
      ...this.#backoffs.runs(),
    ]);
    if (this.#only !== undefined) runs.add(this.#only);
    else
      for await (const run of this.#engine.waitingRuns(isSweep ? undefined : this.#movedSince)) runs.add(run);
    this.#movedSince = now - overlap;
    if (isSweep) {
      this.#sweptAt = performance.now();
      this.#seen = new Map([...this.#seen].filter(([run]) => runs.has(run)));
    }
    return runs;
  }

  async #look(run: string): Promise<void> {
    const last = await this.#engine.lastSeq(run);
    const known = this.threads.ofRun(run);
    if (this.#seen.get(run) === last && !this.threads.isBehind(run)) return;
    if (known.length > 0 || (await this.#engine.parley.get(run)).open.some(isForPerson)) {
      const questions = this.#followed.get(run) ?? new RunQuestions(this.#engine, run, this.#service.name);
      this.#followed.set(run, questions);
      await questions.catchUp();
      const firsts = new Set([...known, ...questions.open()].map(({ first }) => first));
      // One thread that the service refuses must not keep back the run's others.
      await tryEach(firsts, (first) => this.threads.update(run, first, questions));
    }
    if (this.threads.ofRun(run).length === 0) this.#followed.delete(run);
    this.#seen.set(run, last);
  }
}
