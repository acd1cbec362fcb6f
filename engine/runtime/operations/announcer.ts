import { setMaxListeners } from 'node:events';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Backoffs } from '../../values/backoffs.ts';
import { ParleyError } from '../../values/errors.ts';
import { pause } from '../../values/pause.ts';
import type { Services } from '../actor/services.ts';
import { skipIfPruned } from './list.ts';
import { scopeOf } from './notice-kinds.ts';
import { announceRun, type Listener } from './notices.ts';

const runsPerPage = 100;
const roundMilliseconds = 1_000;
const mostAtOnce = 10;
/** The other places stay free for new notices, however many old ones keep hanging. */
const mostRetriesAtOnce = 5;
/** After so many failures in a row the hook is taken to be down, and only one run is retried in each round. */
const failuresOfOutage = 10;
/** A notice that is cut off is delivered again, so a stop waits only briefly for one. */
const longestGrace = 2_000;

/** Decides when each run's notices are handed to the hook, so that no run's hold up another's. */
export class Announcer {
  readonly #services: Services;
  readonly #listener: Listener;
  readonly #stop: AbortSignal;
  readonly #giveUp = new AbortController();
  readonly #delivering = new Map<string, Promise<void>>();
  readonly #backoffs = new Backoffs();
  #failuresInARow = 0;

  constructor(services: Services, listener: Listener, stop: AbortSignal) {
    this.#services = services;
    this.#listener = listener;
    this.#stop = stop;
    setMaxListeners(0, this.#giveUp.signal, stop);
  }

  /** Tries every run that has notices once. */
  async once(): Promise<void> {
    await this.#round();
    await Promise.all(this.#delivering.values());
  }

  /** Resolves once `stop` has aborted, and the deliveries under way have ended or been given up. */
  async untilStopped(grace: number): Promise<void> {
    while (!this.#stop.aborted) {
      await this.#round().catch((error: unknown) => this.#services.logFailure(error));
      await pause(roundMilliseconds, this.#stop);
    }
    const giveUp = (): void => this.#giveUp.abort(new ParleyError('CLOSED', 'Parley is stopping.'));
    const timer = setTimeout(giveUp, Math.min(grace, longestGrace));
    await Promise.all(this.#delivering.values());
    clearTimeout(timer);
  }

  /** Begins to deliver for the runs that have not failed, and then for those whose back-off is over. */
  async #round(): Promise<void> {
    const forgotten = new Set(this.#backoffs.runs());
    const retries: string[] = [];
    for await (const run of this.#unannounced()) {
      forgotten.delete(run);
      if (this.#delivering.has(run)) continue;
      if (!this.#backoffs.has(run)) {
        if (!(await this.#hasRoom(mostAtOnce))) return;
        this.#begin(run);
      } else if (this.#backoffs.isDue(run)) {
        retries.push(run);
      }
    }
    for (const run of forgotten) this.#backoffs.forget(run);
    await this.#retry(retries);
  }

  /** Those that have waited longest go first. What does not fit into a round's time is left for the next. */
  async #retry(runs: readonly string[]): Promise<void> {
    const until = performance.now() + roundMilliseconds;
    const dueAt = (run: string): number => this.#backoffs.dueAt(run);
    for (const run of runs.toSorted((one, other) => dueAt(one) - dueAt(other))) {
      if (!(await this.#hasRoom(mostRetriesAtOnce, until))) return;
      this.#begin(run);
      if (this.#failuresInARow >= failuresOfOutage) return;
    }
  }

  async *#unannounced(): AsyncGenerator<string> {
    const scope = scopeOf(this.#listener.kinds);
    for (let after = ''; await this.#mayAnnounce();) {
      const page = await this.#services.store.unannounced(after, runsPerPage, scope);
      for (const { run } of page) yield run;
      if (page.length < runsPerPage) return;
      after = page.at(-1)!.run;
    }
  }

  /** Waits until fewer than `most` deliveries are under way. False if nothing more is to be begun by then. */
  async #hasRoom(most: number, until = Infinity): Promise<boolean> {
    // A store and a hook that answer at once would otherwise hold the event loop through a whole backlog.
    await yieldTurn();
    while ((await this.#mayAnnounce()) && performance.now() < until) {
      if (this.#delivering.size < most) return true;
      await Promise.race([...this.#delivering.values(), pause(roundMilliseconds, this.#stop)]);
    }
    return false;
  }

  /** Where one worker announces for all, asking is also what keeps it that one. */
  async #mayAnnounce(): Promise<boolean> {
    return !this.#stop.aborted && (await this.#services.store.isAnnouncer?.()) !== false;
  }

  #begin(run: string): void {
    this.#delivering.set(
      run,
      this.#deliver(run).finally(() => this.#delivering.delete(run)),
    );
  }

  async #deliver(run: string): Promise<void> {
    try {
      await announceRun(this.#services, run, this.#listener, this.#giveUp.signal).catch(skipIfPruned);
      this.#backoffs.forget(run);
      this.#failuresInARow = 0;
    } catch (error) {
      if (this.#giveUp.signal.aborted) return;
      this.#backoffs.noteFailure(run);
      this.#failuresInARow++;
      this.#services.logFailure(error, run);
    }
  }
}
