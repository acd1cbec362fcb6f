import type { StoredMessage } from '../../store/contract/messages.ts';
import { affectsAllRuns } from '../../values/errors.ts';
import { bodyOf } from '../actor/published-messages.ts';
import type { Runner } from '../actor/runner.ts';
import { Delivery, type DeliveryOptions, type OnMoved } from './delivery.ts';
import { findReceiver, type InOrder } from './find-receiver.ts';
import { spread } from './spread.ts';

/**
 * In milliseconds: how long a message that is not to be kept stays deliverable, in case its publisher dies; and how
 * long after it has expired a message is still stored, so that a publisher who is slow learns what came of it.
 */
export const publishingTime = 60_000;

/** Delivers the stored messages of one Parley: those that it publishes, and those that others have left. */
export class Dispatcher {
  readonly runner: Runner;
  /** For each topic, the last of those in line. Publishers that looked at once would all ask each waiting run. */
  readonly #lines = new Map<string, Promise<unknown>>();
  #clearedAt = -Infinity;

  constructor(runner: Runner) {
    this.runner = runner;
  }

  /** Gives the message as it is afterwards, or none if it has been removed. */
  async deliver(message: StoredMessage, options: DeliveryOptions): Promise<StoredMessage | undefined> {
    const delivery = new Delivery(this.runner, message, options);
    await findReceiver(delivery, this.#inOrder);
    if (delivery.message?.state === 'spreading') await spread(delivery, delivery.message);
    return delivery.message;
  }

  readonly #inOrder: InOrder = (topic, work) => {
    const done = (this.#lines.get(topic) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#lines.get(topic) === done) this.#lines.delete(topic);
    });
    this.#lines.set(topic, done);
    return done;
  };

  /** Delivers those of `MessageStore.deliverable`. It begins no step, and so needs no room among the handlers. */
  async deliverLeft(ids: readonly string[], onMoved: OnMoved, stop: AbortSignal): Promise<void> {
    const { logFailure } = this.runner.services;
    for (const id of ids) {
      if (stop.aborted) return;
      await this.#deliverIfLeft(id, onMoved).catch((thrown: unknown) => {
        if (affectsAllRuns(thrown)) throw thrown;
        logFailure(thrown);
      });
    }
  }

  async #deliverIfLeft(id: string, onMoved: OnMoved): Promise<void> {
    const { store, settings } = this.runner.services;
    const message = await store.messages.get(id);
    if (message === undefined || message.state === 'done') return;
    const now = settings.clock.now();
    const { name, payload, worker } = bodyOf(message).publication!;
    // Its publisher could not say whom it reached, if others took part.
    const isInHand = message.state === 'spreading' && now <= message.publishedAt + publishingTime;
    if (isInHand && worker !== undefined && (await store.isAlive(worker))) return;
    const after = await this.deliver(message, { beginsSteps: false, now, onMoved });
    const refusal = after && bodyOf(after).receipt?.refusal;
    // A refusal by a run is in its journal.
    if (refusal && refusal.run === undefined)
      settings
        .logger()
        .error({ published: name, payload }, `a kept message started no run: ${refusal.message}`);
  }

  /** Forgets the keys of what was published by `until`, unless the run that got it is still stored. */
  async prune(until: number): Promise<void> {
    const { store, settings } = this.runner.services;
    await store.messages.clearExpired(settings.clock.now() - publishingTime);
    await store.messages.prune(until);
  }

  /** It asks the store at most once in a `publishingTime`. */
  async clearExpired(): Promise<void> {
    const { store, settings } = this.runner.services;
    const now = settings.clock.now();
    if (Math.abs(now - this.#clearedAt) < publishingTime) return;
    this.#clearedAt = now;
    await store.messages.clearExpired(now - publishingTime);
  }
}
