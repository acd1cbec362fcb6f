import type { DecisionOrder, DecisionRow, DecisionStore, StoredDecision } from '../contract/decisions.ts';
import type { Commit } from '../contract/journals.ts';

export class MemoryDecisions implements DecisionStore {
  /** Oldest first. */
  readonly #rows: DecisionRow[] = [];
  readonly #byId = new Map<string, DecisionRow>();
  /** By subject, and by subject and answerer. */
  readonly #latest = new Map<string, DecisionRow>();
  readonly #withdrawals = new Map<string, string>();

  apply({ decisions = [] }: Commit): void {
    for (const row of decisions) this.#add(row);
  }

  async add({ withdrawal, ...row }: Omit<StoredDecision, 'isReplaced'>): Promise<void> {
    this.#add(row);
    if (withdrawal !== null) await this.withdraw(row.id, withdrawal);
  }

  #add(row: DecisionRow): void {
    if (this.#byId.has(row.id)) return;
    this.#byId.set(row.id, row);
    this.#rows.splice(this.#rows.findLastIndex(({ at }) => at <= row.at) + 1, 0, row);
    for (const key of [keyOf(row.subject), keyOf(row.subject, row.answerer)])
      if ((this.#latest.get(key)?.at ?? -Infinity) <= row.at) this.#latest.set(key, row);
  }

  async latest(subject: string, answerer: string | undefined): Promise<StoredDecision | undefined> {
    const row = this.#latest.get(keyOf(subject, answerer));
    return row && this.#stored(row);
  }

  async get(id: string): Promise<StoredDecision | undefined> {
    const row = this.#byId.get(id);
    return row && this.#stored(row);
  }

  async list(order: DecisionOrder, after: string | undefined, limit: number): Promise<StoredDecision[]> {
    const rows = this.#rows;
    const last = after === undefined ? undefined : rows.indexOf(this.#byId.get(after)!);
    const [from, until] = [(last ?? -1) + 1, last ?? rows.length];
    const page =
      order === 'oldest'
        ? rows.slice(from, from + limit)
        : rows.slice(Math.max(until - limit, 0), until).reverse();
    return page.map((row) => this.#stored(row));
  }

  async withdraw(id: string, withdrawal: string): Promise<void> {
    if (this.#byId.has(id) && !this.#withdrawals.has(id)) this.#withdrawals.set(id, withdrawal);
  }

  #stored(row: DecisionRow): StoredDecision {
    const isReplaced = this.#latest.get(keyOf(row.subject, row.answerer)) !== row;
    return { ...row, withdrawal: this.#withdrawals.get(row.id) ?? null, isReplaced };
  }
}

function keyOf(subject: string, answerer = ''): string {
  return `${subject} ${answerer}`;
}
