// What lets a published message find its run. The runtime gives each topic, key and correlation as a short digest,
// so a store need not escape them, and they always fit in an index.

/** An open request that a published message or signal can resolve. */
export interface Subscription {
  /** Unique within its run. */
  readonly id: string;
  /** Stands for the name and the correlation key. */
  readonly topic: string;
  readonly since: number;
}

export interface SubscriptionChanges {
  readonly added: readonly Subscription[];
  /** Ids, or all that the run had before. */
  readonly removed: readonly string[] | 'all';
}

export interface Subscriber {
  readonly run: string;
  readonly since: number;
}

export type MessageState =
  /** One commit may take it. */
  | 'kept'
  /** It is on its way to several runs, and nobody can take it. */
  | 'spreading'
  | 'done';

/** A message or signal that was published. Times are milliseconds. */
export interface StoredMessage {
  readonly id: string;
  /** Unique, if the publisher gave one. */
  readonly key: string | undefined;
  readonly topic: string;
  readonly state: MessageState;
  readonly publishedAt: number;
  readonly expiresAt: number;
  /** If it can start a run: the `correlation` of that run's row, or `''` if it would have none. */
  readonly correlation: string | undefined;
  /** The run that took it. */
  readonly run: string | undefined;
  /** JSON of the runtime's own. */
  readonly body: string;
}

/** What a message becomes. */
export type MessageChange = Pick<StoredMessage, 'id' | 'body'> & { readonly state: 'spreading' | 'done' };

export interface MessageStore {
  /** Who waits for a topic, by `since` and then by run, once for each subscription. */
  subscribers(topic: string, after: Subscriber | undefined, limit: number): Promise<readonly Subscriber[]>;
  /** The run whose row has this `correlation`. */
  findByCorrelation(correlation: string): Promise<string | undefined>;

  /** Stores it, unless its id or key is taken. Gives the one that is stored, or none if that has just gone. */
  add(message: StoredMessage): Promise<StoredMessage | undefined>;
  get(id: string): Promise<StoredMessage | undefined>;
  /** For each topic, the first kept message that expires after `now`; all in the order in which they were added. */
  firstKept(topics: readonly string[], now: number): Promise<readonly StoredMessage[]>;
  /**
   * The ids of those that are spreading, and of the kept ones that have somewhere to go, in the order in which they
   * were added. It reads every kept message, and so is not for each turn.
   */
  deliverable(now: number): Promise<readonly string[]>;
  /** Makes it done, if it is still in this state. */
  finish(id: string, state: MessageState, body: string): Promise<void>;
  /** False if it is not there in this state. */
  remove(id: string, state: MessageState): Promise<boolean>;
  /** A page of all ids, in the order in which they were added. `after` is the last `place` of the page before. */
  list(after: number, limit: number): Promise<readonly { readonly id: string; readonly place: number }[]>;

  /** Deletes those that expired at or before `until`, if they are kept, or are done and have no key. */
  clearExpired(until: number): Promise<void>;
  /** Deletes those published at or before `until`, unless they are kept, or the run that took them is still stored. */
  prune(until: number): Promise<void>;
}
