// What is kept beside the journals: how far each schedule has got, what a channel has posted, and the like.
// Spaces and keys are at most 200 characters of printable ASCII, so a store need not escape them, and they fit an index.

import { itemsOf } from './items.ts';

export interface StoredValue {
  /** JSON. */
  readonly text: string;
  /** It is pruned with this run. */
  readonly run?: string;
  /** From then on, in milliseconds, it may be deleted. */
  readonly expiresAt?: number;
}

export interface KeyedValue extends StoredValue {
  readonly key: string;
}

/** Replaces a value's text along with a commit, if that is still `from`. */
export interface ValueChange {
  readonly space: string;
  readonly key: string;
  readonly from: string;
  readonly to: string;
}

export interface ValueStore {
  get(space: string, key: string): Promise<KeyedValue | undefined>;
  /** In order of key, and after the key `after`. */
  list(space: string, after: string, limit: number): Promise<readonly KeyedValue[]>;
  /** Those that have a value, in no order. */
  spaces(): Promise<readonly string[]>;
  /**
   * Compare-and-set: false if the value's text is not `from`. Without `from`, there must be no value yet. A server
   * whose answer was lost is asked again, and then says false of a change that it has made: read the value anew.
   */
  set(space: string, key: string, from: string | undefined, to: StoredValue): Promise<boolean>;
  /** False if the value's text is not `from`. */
  remove(space: string, key: string, from: string): Promise<boolean>;
  /** Deletes those that expired at or before `until`. */
  clearExpired(until: number): Promise<void>;
  /** Deletes those whose run is not stored. */
  prune(): Promise<void>;
}

export function valuesIn(store: ValueStore, space: string): AsyncGenerator<KeyedValue> {
  return itemsOf(500, (last, limit) => store.list(space, last?.key ?? '', limit));
}
