import { setMaxListeners } from 'node:events';
import { ParleyError } from '../../values/errors.ts';
import type { LiveRun } from './live-run.ts';
import type { RunShelf } from './run-repository.ts';
import { Session, type Command, type Standing } from './run-actor.ts';

const pulseMilliseconds = 50;
/** Every so many pulses, each run with a step in flight is looked up in the store. */
const pulsesPerLook = 20;

/** Routes each call to its run's mailbox. */
export class Runner {
  readonly shelf: RunShelf;
  readonly #sessions = new Map<string, Session>();
  readonly #closing = new AbortController();
  #pulse: NodeJS.Timeout | undefined;

  constructor(shelf: RunShelf) {
    this.shelf = shelf;
    setMaxListeners(0, this.closed);
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  checkOpen(): void {
    if (this.closed.aborted) throw new ParleyError('CLOSED', 'this Parley has been closed.');
  }

  /** Stores a new run and carries it on. */
  begin(run: LiveRun, untilRest: boolean): Promise<Standing> {
    return this.#open(run.state.id, run).ask(undefined, untilRest);
  }

  ask(id: string, command: Command | undefined, untilRest: boolean): Promise<Standing> {
    const session = this.#sessions.get(id) ?? this.#open(id);
    this.checkOpen();
    session.stop = undefined;
    return session.ask(command, untilRest);
  }

  /** For a worker: once `stop` aborts, no further step is begun, unless somebody else here wants the run. */
  wake(id: string, stop: AbortSignal): Promise<Standing> {
    const busy = this.#sessions.get(id);
    if (busy) return busy.ask(undefined, false);
    const session = this.#open(id);
    session.stop = stop;
    return session.ask(undefined, true);
  }

  /** Hands back the steps in flight: those begun under `stop`, or all. */
  async handBack(stop?: AbortSignal): Promise<void> {
    const sessions = [...this.#sessions.values()].filter(
      (session) => stop === undefined || session.stop === stop,
    );
    await Promise.all(sessions.map((session) => session.handBack()));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.handBack();
    clearInterval(this.#pulse);
  }

  #open(id: string, unsaved?: LiveRun): Session {
    this.checkOpen();
    const session: Session = new Session(id, this.shelf, () => this.#forget(id, session), unsaved);
    this.#sessions.set(id, session);
    (this.#pulse ??= this.#startPulse()).ref();
    return session;
  }

  #forget(id: string, session: Session): void {
    if (this.#sessions.get(id) === session) this.#sessions.delete(id);
    if (this.#sessions.size === 0) this.#pulse?.unref();
  }

  #startPulse(): NodeJS.Timeout {
    let count = 0;
    return setInterval(() => {
      const looks = ++count % pulsesPerLook === 0;
      for (const session of this.#sessions.values()) session.pulse(this.shelf.settings.clock.now(), looks);
      if (this.#sessions.size > 0) return;
      clearInterval(this.#pulse);
      this.#pulse = undefined;
    }, pulseMilliseconds);
  }
}
