import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { ParleyError } from '../../values/errors.ts';
import type { Address } from './address.ts';
import { explain, isTransient } from './failure.ts';

/** How long a call keeps trying to reach the server, which is enough for a quick restart. */
const patience = 5_000;

/**
 * A pool of connections. Each call is one statement and so one transaction: a worker that freezes
 * between two calls holds no lock.
 */
export class Database {
  readonly address: Address;
  /** When, by `performance.now`, the server was last found out of reach. */
  lostAt = -Infinity;
  readonly #pool: pg.Pool;
  readonly #names = new Map<string, string>();

  /** After `timeout` milliseconds without an answer, a connection counts as broken. */
  constructor(address: Address, connections = address.connections, timeout = 30_000) {
    this.address = address;
    this.#pool = new pg.Pool({
      connectionString: address.url,
      fallback_application_name: 'parley',
      max: connections,
      connectionTimeoutMillis: Math.min(timeout, 10_000),
      query_timeout: timeout,
      idleTimeoutMillis: 60_000,
      keepAlive: true,
      allowExitOnIdle: true,
    });
    // The pool drops an idle connection that breaks, and makes another when one is needed.
    this.#pool.on('error', () => undefined);
  }

  /** A prepared statement that is safe to repeat. `onRetry` is told when an attempt's outcome is unknown. */
  async query<Row>(text: string, values: unknown[] = [], onRetry?: () => void): Promise<Row[]> {
    let name = this.#names.get(text);
    if (name === undefined) this.#names.set(text, (name = `parley_${this.#names.size}`));
    let deadline: number | undefined;
    for (let wait = 10; ; wait = Math.min(2 * wait, 500)) {
      try {
        return await this.#send<Row>({ name, text, values });
      } catch (thrown) {
        deadline ??= performance.now() + patience;
        if (!isTransient(thrown) || performance.now() > deadline) throw explain(this.address, thrown);
        onRetry?.();
        await sleep(wait);
      }
    }
  }

  /** One attempt, planned afresh. Without values, the text may hold several statements. */
  async once<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    try {
      return await this.#send<Row>({ text, values });
    } catch (thrown) {
      throw explain(this.address, thrown);
    }
  }

  async close(): Promise<void> {
    if (!this.#pool.ending) await this.#pool.end();
  }

  async #send<Row>(query: pg.QueryConfig): Promise<Row[]> {
    if (this.#pool.ending) throw new ParleyError('CLOSED', 'this Parley has been closed.');
    try {
      return (await this.#pool.query(query)).rows as Row[];
    } catch (thrown) {
      if (isTransient(thrown)) this.lostAt = performance.now();
      throw thrown;
    }
  }
}
