import type { Commit } from '../contract/journals.ts';
import type { KeyedValue, StoredValue, ValueStore } from '../contract/values.ts';

export class MemoryValues implements ValueStore {
  readonly #spaces = new Map<string, Map<string, KeyedValue>>();
  readonly #isStored: (run: string) => boolean;
  #count = 0;
  #pruneAt = 1_000;

  constructor(isStored: (run: string) => boolean) {
    this.#isStored = isStored;
  }

  allows({ mark }: Commit): boolean {
    return mark === undefined || this.#spaces.get(mark.space)?.get(mark.key)?.text === mark.from;
  }

  apply({ mark }: Commit): void {
    const values = mark && this.#spaces.get(mark.space);
    if (values) values.set(mark.key, { ...values.get(mark.key)!, text: mark.to });
  }

  async get(space: string, key: string): Promise<KeyedValue | undefined> {
    return this.#spaces.get(space)?.get(key);
  }

  async list(space: string, after: string, limit: number): Promise<readonly KeyedValue[]> {
    return [...(this.#spaces.get(space)?.values() ?? [])]
      .filter(({ key }) => key > after)
      .sort((one, other) => (one.key < other.key ? -1 : 1))
      .slice(0, limit);
  }

  async spaces(): Promise<readonly string[]> {
    return [...this.#spaces.keys()];
  }

  async set(space: string, key: string, from: string | undefined, to: StoredValue): Promise<boolean> {
    const values = this.#spaces.get(space) ?? new Map<string, KeyedValue>();
    if (values.get(key)?.text !== from) return false;
    this.#spaces.set(space, values.set(key, { ...to, key }));
    // This store forgets finished runs by itself. Their values follow each time that the count has doubled.
    if (from === undefined && ++this.#count >= this.#pruneAt) await this.prune();
    return true;
  }

  async remove(space: string, key: string, from: string): Promise<boolean> {
    if (this.#spaces.get(space)?.get(key)?.text !== from) return false;
    this.#delete(space, key);
    return true;
  }

  async clearExpired(until: number): Promise<void> {
    this.#deleteAll(({ expiresAt = Infinity }) => expiresAt <= until);
  }

  async prune(): Promise<void> {
    this.#deleteAll(({ run }) => run !== undefined && !this.#isStored(run));
    this.#pruneAt = Math.max(this.#pruneAt, 2 * this.#count);
  }

  #deleteAll(isGone: (value: KeyedValue) => boolean): void {
    for (const [space, values] of this.#spaces) {
      for (const value of values.values()) if (isGone(value)) this.#delete(space, value.key);
    }
  }

  #delete(space: string, key: string): void {
    const values = this.#spaces.get(space)!;
    values.delete(key);
    this.#count--;
    if (values.size === 0) this.#spaces.delete(space);
  }
}
