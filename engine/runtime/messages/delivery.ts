import type { Request } from '../../machine/state.ts';
import type { StoredMessage } from '../../store/contract/messages.ts';
import { affectsAllRuns } from '../../values/errors.ts';
import type { Command, CommandResult } from '../actor/command.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { bodyWhenDone, type Receipt } from '../actor/published-messages.ts';
import type { Runner } from '../actor/runner.ts';
import type { Services } from '../actor/services.ts';
import { subscribedTo } from '../actor/subscriptions.ts';
import { skipIfPruned } from '../operations/list.ts';
import { closedByTime } from '../operations/overdue.ts';
import { beginUnlessBeaten } from '../operations/start.ts';

/** Told of a run that was moved, and whether a handler was at work in it already. */
export type OnMoved = (result: CommandResult, wasAtWork: boolean) => void;

export interface DeliveryOptions {
  /** False leaves the steps that follow to a worker that has room. */
  readonly beginsSteps: boolean;
  /** When the delivery began. Messages that had expired by then are passed over. */
  readonly now: number;
  readonly onMoved: OnMoved;
}

/** One attempt to take a stored message as far as it can go, and the writes of which that is made. */
export class Delivery {
  /** As it was last read. None once it has been removed. */
  message: StoredMessage | undefined;
  readonly services: Services;
  readonly options: DeliveryOptions;
  readonly #runner: Runner;

  constructor(runner: Runner, message: StoredMessage, options: DeliveryOptions) {
    this.#runner = runner;
    this.services = runner.services;
    this.message = message;
    this.options = options;
  }

  /** False if the run is gone or cannot be carried on, which must not keep the message from the others. */
  async move(id: string, command: Command, beginsSteps: boolean): Promise<boolean> {
    let [wasAtWork, hasMoved] = [false, false];
    const watched: Command = async (run) => {
      const { seq } = run;
      wasAtWork = run.groups.summaries(hasClaim).includes(true);
      await command(run);
      hasMoved = run.seq > seq;
    };
    try {
      const asked = beginsSteps
        ? this.#runner.ask(id, watched, false)
        : this.#runner.askWithoutSteps(id, watched);
      const result = await asked.catch(skipIfPruned);
      if (result && hasMoved) this.options.onMoved(result, wasAtWork);
      return result !== undefined;
    } catch (thrown) {
      if (affectsAllRuns(thrown)) throw thrown;
      this.services.logFailure(thrown, id);
      return false;
    }
  }

  async begin(run: LiveRun, beginsSteps: boolean): Promise<void> {
    const result = await beginUnlessBeaten(this.#runner, run, beginsSteps);
    if (result) this.options.onMoved(result, false);
  }

  /** It changes nothing if another delivery has taken the message further since it was read. */
  async finish(message: StoredMessage, receipt: Receipt): Promise<void> {
    await this.services.store.messages.finish(message.id, message.state, bodyWhenDone(message, receipt));
    await this.reread();
  }

  async reread(): Promise<StoredMessage['state'] | undefined> {
    this.message &&= await this.services.store.messages.get(this.message.id);
    return this.message?.state;
  }
}

function hasClaim(requests: Iterable<Request>): boolean {
  return [...requests].some(({ worker }) => worker !== undefined);
}

/** The requests that wait for a topic, oldest first, but for those that an overdue timer is about to close. */
export function waitingAt(run: LiveRun, topic: string): Request[] {
  const overdue = closedByTime(run, run.deployment.settings.clock.now());
  return subscribedTo(run, new Set([topic])).filter(({ id }) => !overdue.has(id));
}

/** The key that a publication has in the journals of the runs that it reaches, apart from those of other calls. */
export function keyOfPublication(keyOrId: string): string {
  return `published:${keyOrId}`;
}
