import { setMaxListeners } from 'node:events';
import { ParleyError } from '../../values/errors.ts';
import { Claimant } from './claims.ts';
import type { Command, CommandResult } from './command.ts';
import type { LiveRun } from './live-run.ts';
import { RunActor } from './run-actor.ts';
import type { Services } from './services.ts';

/** How often the runs with jobs at work are checked for timers that are due. */
const pollMilliseconds = 50;
/** Every so many polls, each run with a job at work is read again from the store. */
const pollsPerRefresh = 20;

/** The `stop` of an actor that is there only to fire timers or deliver messages, and so claims no step. */
const timersOnly = AbortSignal.abort();

/** Routes each call to its run's actor, which it makes when one is needed and drops when that is idle. */
export class Runner {
  readonly services: Services;
  readonly #claimant: Claimant;
  readonly #actors = new Map<string, RunActor>();
  readonly #closing = new AbortController();
  #poller: NodeJS.Timeout | undefined;

  constructor(services: Services) {
    this.services = services;
    this.#claimant = new Claimant(services.store);
    setMaxListeners(0, this.closed);
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  checkOpen(): void {
    if (this.closed.aborted) throw new ParleyError('CLOSED', 'this Parley has been closed.');
  }

  /** Stores a new run and carries it on. */
  begin(run: LiveRun, untilRest: boolean): Promise<CommandResult> {
    return this.#open(run.state.id, run).ask(undefined, untilRest);
  }

  ask(id: string, command: Command | undefined, untilRest: boolean): Promise<CommandResult> {
    const actor = this.#actors.get(id) ?? this.#open(id);
    this.checkOpen();
    actor.stop = undefined;
    return actor.ask(command, untilRest);
  }

  /** For a worker: once `stop` aborts, no further step is begun, unless somebody else here wants the run. */
  wake(id: string, stop: AbortSignal): Promise<CommandResult> {
    const busy = this.#actors.get(id);
    if (busy && busy.stop !== timersOnly) return busy.ask(undefined, false);
    const actor = busy ?? this.#open(id);
    actor.stop = stop;
    return actor.ask(undefined, true);
  }

  /** Takes one turn, and waits for no handler. The steps that follow are left to a worker that has room. */
  askWithoutSteps(id: string, command?: Command, unsaved?: LiveRun): Promise<CommandResult> {
    const busy = this.#actors.get(id);
    if (busy) return busy.ask(command, false);
    const actor = this.#open(id, unsaved);
    actor.stop = timersOnly;
    return actor.ask(command, false);
  }

  /** Gives up the jobs that were begun under `stop`, or all. */
  async releaseJobs(stop?: AbortSignal): Promise<void> {
    const actors = [...this.#actors.values()].filter((actor) => stop === undefined || actor.stop === stop);
    await Promise.all(actors.map((actor) => actor.releaseJobs()));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.releaseJobs();
    clearInterval(this.#poller);
  }

  #open(id: string, unsaved?: LiveRun): RunActor {
    this.checkOpen();
    const actor: RunActor = new RunActor(
      id,
      this.services,
      this.#claimant,
      () => this.#forget(id, actor),
      unsaved,
    );
    this.#actors.set(id, actor);
    (this.#poller ??= this.#startPolling()).ref();
    return actor;
  }

  #forget(id: string, actor: RunActor): void {
    if (this.#actors.get(id) === actor) this.#actors.delete(id);
    if (this.#actors.size === 0) this.#poller?.unref();
  }

  #startPolling(): NodeJS.Timeout {
    let count = 0;
    return setInterval(() => {
      const refreshes = ++count % pollsPerRefresh === 0;
      for (const actor of this.#actors.values()) actor.poll(this.services.settings.clock.now(), refreshes);
      if (this.#actors.size > 0) return;
      clearInterval(this.#poller);
      this.#poller = undefined;
    }, pollMilliseconds);
  }
}
