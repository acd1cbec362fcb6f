import { setMaxListeners } from 'node:events';
import { ParleyError } from '../../values/errors.ts';
import type { LiveRun } from './live-run.ts';
import { RunActor, type Command, type CommandResult } from './run-actor.ts';
import type { RunRepository } from './run-repository.ts';

const pulseMilliseconds = 50;
/** Every so many pulses, each run with a step in flight is looked up in the store. */
const pulsesPerLook = 20;

/** Routes each call to its run's mailbox. */
export class Runner {
  readonly repository: RunRepository;
  readonly #actors = new Map<string, RunActor>();
  readonly #closing = new AbortController();
  #pulse: NodeJS.Timeout | undefined;

  constructor(repository: RunRepository) {
    this.repository = repository;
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
    if (busy) return busy.ask(undefined, false);
    const actor = this.#open(id);
    actor.stop = stop;
    return actor.ask(undefined, true);
  }

  /** Hands back the steps in flight: those begun under `stop`, or all. */
  async releaseJobs(stop?: AbortSignal): Promise<void> {
    const actors = [...this.#actors.values()].filter((actor) => stop === undefined || actor.stop === stop);
    await Promise.all(actors.map((actor) => actor.releaseJobs()));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.releaseJobs();
    clearInterval(this.#pulse);
  }

  #open(id: string, unsaved?: LiveRun): RunActor {
    this.checkOpen();
    const actor: RunActor = new RunActor(id, this.repository, () => this.#forget(id, actor), unsaved);
    this.#actors.set(id, actor);
    (this.#pulse ??= this.#startPulse()).ref();
    return actor;
  }

  #forget(id: string, actor: RunActor): void {
    if (this.#actors.get(id) === actor) this.#actors.delete(id);
    if (this.#actors.size === 0) this.#pulse?.unref();
  }

  #startPulse(): NodeJS.Timeout {
    let count = 0;
    return setInterval(() => {
      const looks = ++count % pulsesPerLook === 0;
      for (const actor of this.#actors.values()) actor.pulse(this.repository.settings.clock.now(), looks);
      if (this.#actors.size > 0) return;
      clearInterval(this.#pulse);
      this.#pulse = undefined;
    }, pulseMilliseconds);
  }
}
