import type { Commit } from '../contract/journals.ts';
import type {
  MessageChange,
  MessageState,
  MessageStore,
  StoredMessage,
  Subscriber,
} from '../contract/messages.ts';
import { MemorySubscriptions } from './memory-subscriptions.ts';

interface Placed {
  readonly place: number;
  message: StoredMessage;
}

export class MemoryMessages implements MessageStore {
  readonly #subscriptions = new MemorySubscriptions();
  readonly #runsByCorrelation = new Map<string, string>();
  readonly #byId = new Map<string, Placed>();
  readonly #byKey = new Map<string, Placed>();
  readonly #keptByTopic = new Map<string, Set<Placed>>();
  readonly #hasRun: (run: string) => boolean;
  #lastPlace = 0;

  constructor(hasRun: (run: string) => boolean) {
    this.#hasRun = hasRun;
  }

  allows({ row, taken }: Commit): boolean {
    const holder = row.correlation === undefined ? undefined : this.#runsByCorrelation.get(row.correlation);
    if (holder !== undefined && holder !== row.id) return false;
    return taken?.every(({ id }) => this.#byId.get(id)?.message.state === 'kept') ?? true;
  }

  /** `formerCorrelation` is that of the run's row before this commit. */
  apply({ row, subscriptions, taken }: Commit, formerCorrelation: string | undefined): void {
    if (formerCorrelation !== undefined) this.#runsByCorrelation.delete(formerCorrelation);
    if (row.correlation !== undefined) this.#runsByCorrelation.set(row.correlation, row.id);
    if (subscriptions) this.#subscriptions.change(row.id, subscriptions);
    if (taken)
      for (const change of taken) this.#change(this.#byId.get(change.id)!, { ...change, run: row.id });
  }

  async subscribers(topic: string, after: Subscriber | undefined, limit: number): Promise<Subscriber[]> {
    return this.#subscriptions.page(topic, after, limit);
  }

  async findByCorrelation(correlation: string): Promise<string | undefined> {
    return this.#runsByCorrelation.get(correlation);
  }

  async add(message: StoredMessage): Promise<StoredMessage> {
    const { id, key, topic, state } = message;
    const earlier = this.#byId.get(id) ?? (key === undefined ? undefined : this.#byKey.get(key));
    if (earlier) return earlier.message;
    const placed = { place: ++this.#lastPlace, message };
    this.#byId.set(id, placed);
    if (key !== undefined) this.#byKey.set(key, placed);
    if (state === 'kept')
      this.#keptByTopic.set(topic, (this.#keptByTopic.get(topic) ?? new Set()).add(placed));
    return message;
  }

  async get(id: string): Promise<StoredMessage | undefined> {
    return this.#byId.get(id)?.message;
  }

  async firstKept(topics: readonly string[], now: number): Promise<StoredMessage[]> {
    const firstOf = (topic: string): Placed[] => {
      for (const placed of this.#keptByTopic.get(topic) ?? [])
        if (placed.message.expiresAt > now) return [placed];
      return [];
    };
    return topics
      .flatMap(firstOf)
      .sort((one, other) => one.place - other.place)
      .map(({ message }) => message);
  }

  async deliverable(now: number): Promise<string[]> {
    const hasReceiver = ({ topic, correlation }: StoredMessage): boolean =>
      this.#subscriptions.has(topic) ||
      (correlation !== undefined && !this.#runsByCorrelation.has(correlation));
    return this.#messages()
      .filter(
        (each) =>
          each.state === 'spreading' || (each.state === 'kept' && each.expiresAt > now && hasReceiver(each)),
      )
      .map(({ id }) => id);
  }

  async finish(id: string, state: MessageState, body: string): Promise<void> {
    const placed = this.#byId.get(id);
    if (placed?.message.state === state) this.#change(placed, { id, state: 'done', body });
  }

  async remove(id: string, state: MessageState): Promise<boolean> {
    const message = this.#byId.get(id)?.message;
    if (message?.state === state) this.#delete(message);
    return message?.state === state;
  }

  async list(after: number, limit: number): Promise<{ id: string; place: number }[]> {
    return [...this.#byId]
      .map(([id, { place }]) => ({ id, place }))
      .filter(({ place }) => place > after)
      .slice(0, limit);
  }

  async clearExpired(until: number): Promise<void> {
    for (const message of this.#messages()) {
      const { state, key, expiresAt } = message;
      if (expiresAt <= until && (state === 'kept' || (state === 'done' && key === undefined)))
        this.#delete(message);
    }
  }

  async prune(until: number): Promise<void> {
    for (const message of this.#messages()) {
      const { state, run, publishedAt } = message;
      if (publishedAt <= until && state !== 'kept' && (run === undefined || !this.#hasRun(run)))
        this.#delete(message);
    }
  }

  #messages(): StoredMessage[] {
    return [...this.#byId.values()].map(({ message }) => message);
  }

  #change(placed: Placed, change: MessageChange & { readonly run?: string }): void {
    this.#stopKeeping(placed);
    placed.message = { ...placed.message, ...change };
  }

  #delete({ id, key }: StoredMessage): void {
    this.#stopKeeping(this.#byId.get(id)!);
    this.#byId.delete(id);
    if (key !== undefined) this.#byKey.delete(key);
  }

  #stopKeeping(placed: Placed): void {
    const { topic } = placed.message;
    const kept = this.#keptByTopic.get(topic);
    if (kept?.delete(placed) && kept.size === 0) this.#keptByTopic.delete(topic);
  }
}
