import { itemsOf } from './items.ts';

/** A remembered answer. Its id, subject and answerer are digests. Only a withdrawal ever changes it. */
export interface DecisionRow {
  readonly id: string;
  /** Stands for the question, its scope and the kind of its answerer. */
  readonly subject: string;
  readonly answerer: string;
  /** In milliseconds. Of two with the same time, the one that was stored later is the later. */
  readonly at: number;
  /** The runtime's own JSON, as a withdrawal is. */
  readonly body: string;
}

export interface StoredDecision extends DecisionRow {
  readonly withdrawal: string | null;
  /** A later one has the same subject and answerer. */
  readonly isReplaced: boolean;
}

export type DecisionOrder = 'latest' | 'oldest';

/** A commit adds decisions, and nothing deletes them. */
export interface DecisionStore {
  /** Withdrawn or not. Without `answerer`, whoever gave it. */
  latest(subject: string, answerer: string | undefined): Promise<StoredDecision | undefined>;
  get(id: string): Promise<StoredDecision | undefined>;
  /** `after` is the id of one that is stored. */
  list(order: DecisionOrder, after: string | undefined, limit: number): Promise<readonly StoredDecision[]>;
  /** For a copy. One that is there already only gains a withdrawal. */
  add(decision: Omit<StoredDecision, 'isReplaced'>): Promise<void>;
  /** The first withdrawal stands. */
  withdraw(id: string, withdrawal: string): Promise<void>;
}

export function decisionsIn(
  store: DecisionStore,
  order: DecisionOrder,
  after?: string,
): AsyncGenerator<StoredDecision> {
  return itemsOf(100, (last, limit) => store.list(order, last?.id ?? after, limit));
}
