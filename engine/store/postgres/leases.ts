import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { escaped } from '../contract/escaped.ts';
import { Database } from './database.ts';

const renewalsPerLease = 5;

/** Who is alive: a worker that runs handlers renews a lease, by the server's clock, until it closes. */
export class Leases {
  readonly #name = escaped(`${hostname()}-${process.pid}-${randomUUID().slice(0, 8)}`);
  readonly #database: Database;
  /** A connection apart, so that a renewal never waits behind commits. */
  #own: Database | undefined;
  #timer: NodeJS.Timeout | undefined;
  #renewal: Promise<void> | undefined;
  #renewedAt = -Infinity;
  #electedAt = -Infinity;

  constructor(database: Database) {
    this.#database = database;
  }

  async registerWorker(): Promise<string> {
    const { lease, schema } = this.#database.address;
    if (this.#timer === undefined) {
      const renew = (): void => void this.#renew().catch(() => undefined);
      this.#timer = setInterval(renew, lease / renewalsPerLease).unref();
      await this.#database.query(`DELETE FROM ${schema}.workers WHERE seen_at < now() - interval '7 days'`);
    }
    // After a freeze, a step claimed under the lapsed lease would be taken over at once.
    if (performance.now() - this.#renewedAt > lease / 2) await this.#renew();
    return this.#name;
  }

  /** No worker can renew while the server is away, so none counts as dead until it has been back for a whole lease. */
  async isAlive(worker: string): Promise<boolean> {
    const { lease, schema } = this.#database.address;
    const [found] = await this.#database.query<{ holds: boolean }>(
      `SELECT greatest(seen_at, pg_postmaster_start_time()) + lease > now() AS holds
       FROM ${schema}.workers WHERE name = $1`,
      [escaped(worker)],
    );
    return found !== undefined && (found.holds || performance.now() - this.#database.lostAt < lease);
  }

  /** One worker at a time announces, or each of them would tell people of every question. */
  async isAnnouncer(): Promise<boolean> {
    const { lease, schema } = this.#database.address;
    const sentAt = performance.now();
    if (sentAt - this.#electedAt < lease / renewalsPerLease) return true;
    const elected = await this.#database.query(
      `UPDATE ${schema}.announcer SET worker = $1, until = now() + $2 * interval '1 ms'
       WHERE worker = $1 OR until < now() RETURNING worker`,
      [this.#name, lease],
    );
    if (elected.length > 0) this.#electedAt = sentAt;
    return elected.length > 0;
  }

  /** If the server is away, the leases are left to expire. */
  async close(): Promise<void> {
    const { schema } = this.#database.address;
    const giveUp = (database: Database, sql: string): Promise<unknown> =>
      database.once(sql, [this.#name]).catch(() => undefined);
    clearInterval(this.#timer);
    if (this.#electedAt > -Infinity)
      await giveUp(this.#database, `UPDATE ${schema}.announcer SET until = '-infinity' WHERE worker = $1`);
    const own = this.#own;
    if (own === undefined) return;
    await this.#renewal?.catch(() => undefined);
    await giveUp(own, `DELETE FROM ${schema}.workers WHERE name = $1`);
    await own.close();
  }

  #renew(): Promise<void> {
    return (this.#renewal ??= this.#write().finally(() => (this.#renewal = undefined)));
  }

  async #write(): Promise<void> {
    const { address } = this.#database;
    const sentAt = performance.now();
    await (this.#own ??= new Database(address, 1, Math.max(address.lease / 3, 1_000))).query(
      `INSERT INTO ${address.schema}.workers VALUES ($1, now(), $2 * interval '1 ms')
       ON CONFLICT (name) DO UPDATE SET seen_at = now()`,
      [this.#name, address.lease],
    );
    this.#renewedAt = sentAt;
  }
}
