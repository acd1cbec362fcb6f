import { setTimeout as sleep } from 'node:timers/promises';
import type { Address } from './address.ts';
import type { Statement } from './connection.ts';
import { explain, isInDoubt, isTransient, refusesWrites } from './failure.ts';
import { Pool, type PoolOptions } from './pool.ts';

/** How long a call keeps trying to reach the server, which is enough for a quick restart. */
const patience = 5_000;
const longestQuery = 60_000;
const longestOnce = 600_000;

/**
 * Each call is one statement and so one transaction, and nothing is kept in a session: a worker that freezes between
 * two calls holds no lock, and a pooler may hand each call to another server process.
 */
export class Database {
  readonly address: Address;
  /** Told, at each answer, for how many milliseconds this program had been trying in vain to use the server. */
  onOutage: ((milliseconds: number) => void) | undefined;
  readonly #pool: Pool;
  readonly #names = new Map<string, string>();

  constructor(address: Address, options: Partial<PoolOptions> = {}) {
    this.address = address;
    const onAnswer = (wait: number): void => this.onOutage?.(wait);
    this.#pool = new Pool(address, {
      connections: address.connections,
      silence: patience,
      onAnswer,
      ...options,
    });
  }

  /** A prepared statement that is safe to repeat. `onDoubt` is told when an attempt's outcome is unknown. */
  async query<Row>(text: string, values: unknown[] = [], onDoubt?: () => void): Promise<Row[]> {
    let name = this.#names.get(text);
    if (name === undefined) this.#names.set(text, (name = `parley_${this.#names.size}`));
    let deadline: number | undefined;
    for (let wait = 10; ; wait = Math.min(2 * wait, 500)) {
      try {
        return await this.#send<Row>({ name, text, values, longest: longestQuery });
      } catch (thrown) {
        if (isInDoubt(thrown)) onDoubt?.();
        deadline ??= performance.now() + patience;
        if (!isTransient(thrown) || performance.now() > deadline) throw explain(this.address, thrown);
        await sleep(wait);
      }
    }
  }

  /** One attempt, planned afresh, which may take minutes. Without values, the text may hold several statements. */
  async once<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    try {
      return await this.#send<Row>({ text, values, longest: longestOnce });
    } catch (thrown) {
      throw explain(this.address, thrown);
    }
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  async #send<Row>(statement: Statement): Promise<Row[]> {
    try {
      return await this.#pool.send<Row>(statement);
    } catch (thrown) {
      // It still answers those who only read, so there is no telling since when.
      if (refusesWrites(thrown)) this.onOutage?.(Infinity);
      throw thrown;
    }
  }
}
