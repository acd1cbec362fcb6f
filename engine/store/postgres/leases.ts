import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { escaped } from '../contract/escaped.ts';
import { Database } from './database.ts';
import type { Orphan } from './orphans.ts';

const renewalsPerLease = 5;

/** No worker can renew while the server is down, so each gets a whole lease from its start. */
const leaseHolds = 'greatest(seen_at, pg_postmaster_start_time()) + lease > now()';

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
  /** Until then, by `performance.now`, no worker counts as dead. */
  #graceUntil = -Infinity;

  constructor(database: Database) {
    this.#database = database;
    database.onOutage = (milliseconds) => this.#allowFor(milliseconds);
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

  async isAlive(worker: string): Promise<boolean> {
    const [found] = await this.#database.query<{ holds: boolean }>(
      `SELECT ${leaseHolds} AS holds FROM ${this.#database.address.schema}.workers WHERE name = $1`,
      [escaped(worker)],
    );
    return found !== undefined && (found.holds || performance.now() < this.#graceUntil);
  }

  /** Each run and claimant for which `isAlive` is false. */
  async orphans(): Promise<Orphan[]> {
    const { schema } = this.#database.address;
    const lapsed = await this.#database.query<Orphan & { isGone: boolean }>(
      `SELECT id AS run, worker, name IS NULL AS "isGone"
       FROM ${schema}.runs CROSS JOIN unnest(claimants) worker LEFT JOIN ${schema}.workers ON name = worker
       WHERE claimants IS NOT NULL AND (${leaseHolds}) IS NOT TRUE`,
    );
    return lapsed.filter(({ isGone }) => isGone || performance.now() >= this.#graceUntil);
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
    const resigned =
      this.#electedAt > -Infinity &&
      giveUp(this.#database, `UPDATE ${schema}.announcer SET until = '-infinity' WHERE worker = $1`);
    if (this.#own) {
      await this.#renewal?.catch(() => undefined);
      await giveUp(this.#own, `DELETE FROM ${schema}.workers WHERE name = $1`);
      await this.#own.close();
    }
    await resigned;
  }

  /**
   * What kept this program from the server may have kept the others from renewing, so they get as long again to do
   * it. A connection that is cut and made anew costs them no renewal, and must not put off a takeover.
   */
  #allowFor(outage: number): void {
    const { lease } = this.#database.address;
    if (outage < lease / renewalsPerLease) return;
    this.#graceUntil = Math.max(this.#graceUntil, performance.now() + Math.min(outage, lease));
  }

  #renew(): Promise<void> {
    return (this.#renewal ??= this.#write().finally(() => (this.#renewal = undefined)));
  }

  async #write(): Promise<void> {
    const { address } = this.#database;
    const sentAt = performance.now();
    const silence = Math.min(Math.max(address.lease / 3, 1_000), 5_000);
    await (this.#own ??= new Database(address, { connections: 1, silence })).query(
      `INSERT INTO ${address.schema}.workers VALUES ($1, now(), $2 * interval '1 ms')
       ON CONFLICT (name) DO UPDATE SET seen_at = now()`,
      [this.#name, address.lease],
    );
    this.#renewedAt = sentAt;
  }
}
