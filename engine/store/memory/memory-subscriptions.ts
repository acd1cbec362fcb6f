import { firstIndexWhere } from '../../values/collections.ts';
import type { Subscriber, Subscription, SubscriptionChanges } from '../contract/messages.ts';

export class MemorySubscriptions {
  /** Each list is in the order of `MessageStore.subscribers`, and none is empty. */
  readonly #byTopic = new Map<string, Subscriber[]>();
  readonly #byRun = new Map<string, Map<string, Subscription>>();

  change(run: string, { added, removed }: SubscriptionChanges): void {
    const own = this.#byRun.get(run) ?? new Map<string, Subscription>();
    for (const id of removed === 'all' ? own.keys() : removed) {
      const subscription = own.get(id);
      if (subscription === undefined) continue;
      const { topic, since } = subscription;
      const subscribers = this.#byTopic.get(topic)!;
      subscribers.splice(indexAfter(subscribers, { run, since }) - 1, 1);
      if (subscribers.length === 0) this.#byTopic.delete(topic);
      own.delete(id);
    }
    for (const subscription of added) {
      const { id, topic, since } = subscription;
      const subscribers = this.#byTopic.get(topic) ?? [];
      subscribers.splice(indexAfter(subscribers, { run, since }), 0, { run, since });
      this.#byTopic.set(topic, subscribers);
      own.set(id, subscription);
    }
    if (own.size === 0) this.#byRun.delete(run);
    else this.#byRun.set(run, own);
  }

  has(topic: string): boolean {
    return this.#byTopic.has(topic);
  }

  page(topic: string, after: Subscriber | undefined, limit: number): Subscriber[] {
    const subscribers = this.#byTopic.get(topic) ?? [];
    const from = after === undefined ? 0 : indexAfter(subscribers, after);
    return subscribers.slice(from, from + limit);
  }
}

/** Of the first subscriber that comes after this one. */
function indexAfter(subscribers: readonly Subscriber[], { since, run }: Subscriber): number {
  return firstIndexWhere(
    subscribers,
    (other) => other.since > since || (other.since === since && other.run > run),
  );
}
