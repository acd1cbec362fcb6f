import pg from 'pg';
import { ParleyError } from '../../values/errors.ts';
import type { Address } from './address.ts';
import { Connection, Silence, type ConnectionConfig, type Inquiry, type Statement } from './connection.ts';

/** No connection has heard from the server for so long that there is no point in trying another. */
export class ServerSilent extends Error {}

export interface PoolOptions {
  readonly connections: number;
  /** Milliseconds without a sign of life, after which a connection counts as broken. */
  readonly silence: number;
  /** Told of each answer, with the milliseconds for which this program had been asking in vain. */
  readonly onAnswer?: (wait: number) => void;
}

// A statement that waits for its client is one whose connection is broken.
const activitySql = `SELECT query FROM pg_stat_activity
  WHERE state = 'active' AND wait_event_type IS DISTINCT FROM 'Client'`;

/** The driver's pool, with a bound on what silent connections cost. All times are by `performance.now`. */
export class Pool {
  readonly #options: PoolOptions;
  readonly #config: ConnectionConfig;
  readonly #pool: pg.Pool;
  /** Callers queue here and not in the driver's pool, where each in turn would wait for a silent server. */
  readonly #waiting: (() => void)[] = [];
  #free: number;
  #activity: Promise<readonly string[] | 'hidden' | 'no answer'> | undefined;
  #closing: Promise<void> | undefined;
  #heardAt = -Infinity;
  #askingSince: number | undefined;
  #connectionSilentAt = -Infinity;
  #serverSilentAt = -Infinity;

  constructor({ url }: Address, options: PoolOptions) {
    this.#options = options;
    this.#free = options.connections;
    const { silence } = options;
    const config = { connectionString: url, fallback_application_name: 'parley', keepAlive: true, silence };
    this.#config = config;
    this.#pool = new pg.Pool({
      ...config,
      // The pool hands its options to each connection, which its types do not say.
      Client: Connection as unknown as typeof pg.Client,
      max: options.connections,
      idleTimeoutMillis: 60_000,
      allowExitOnIdle: true,
    });
    // The pool drops an idle connection that breaks, and makes another when one is needed.
    this.#pool.on('error', () => undefined);
  }

  async send<Row>(statement: Statement): Promise<Row[]> {
    if (this.#closing) throw new ParleyError('CLOSED', 'this Parley has been closed.');
    const askedAt = performance.now();
    this.#askingSince ??= askedAt;
    await this.#takePlace();
    try {
      if (this.#serverSilentAt > askedAt) throw this.#serverSilent();
      return await this.#sendNow<Row>(statement);
    } catch (thrown) {
      if (!(thrown instanceof Silence)) throw thrown;
      this.#connectionSilentAt = performance.now();
      if (performance.now() - this.#heardAt < this.#options.silence / 2) throw thrown;
      this.#serverSilentAt = performance.now();
      throw this.#serverSilent();
    } finally {
      this.#leavePlace();
    }
  }

  /** Waits for the statements that were handed in. */
  close(): Promise<void> {
    const takeAll = (): Promise<unknown> =>
      Promise.all(Array.from({ length: this.#options.connections }, () => this.#takePlace()));
    return (this.#closing ??= takeAll().then(() => this.#pool.end()));
  }

  async #sendNow<Row>(statement: Statement): Promise<Row[]> {
    const connection = (await this.#pool.connect()) as Connection & pg.PoolClient;
    // What silenced one connection has most likely silenced those that were idle beside it.
    if (connection.answeredAt < this.#connectionSilentAt) {
      discard(connection);
      return this.#sendNow(statement);
    }
    try {
      const rows = await connection.send<Row>(statement, this.#inquire);
      connection.release();
      this.#heard();
      return rows;
    } catch (thrown) {
      discard(connection);
      throw thrown;
    }
  }

  readonly #inquire: Inquiry = async (mark) => {
    const activity = await (this.#activity ??= this.#readActivity().finally(
      () => (this.#activity = undefined),
    ));
    if (activity === 'no answer') return activity;
    return activity === 'hidden' || activity.some((text) => text.startsWith(mark)) ? 'at work' : 'idle';
  };

  /** A server that answers but will not tell, as when it has no connection to spare, counts as at work. */
  async #readActivity(): Promise<readonly string[] | 'hidden' | 'no answer'> {
    let connection: Connection | undefined;
    try {
      connection = new Connection(this.#config);
      // The statement in doubt keeps the program alive for as long as the answer matters.
      connection.socket.unref();
      await connection.connect();
      const rows = await connection.send<{ query: string }>({
        text: activitySql,
        longest: this.#config.silence,
      });
      this.#heard();
      const texts = rows.map(({ query }) => query);
      const { mark } = connection;
      return texts.some((text) => text.startsWith(mark)) ? texts : 'hidden';
    } catch (thrown) {
      return thrown instanceof pg.DatabaseError ? 'hidden' : 'no answer';
    } finally {
      void connection?.end();
    }
  }

  #heard(): void {
    this.#heardAt = performance.now();
    this.#options.onAnswer?.(this.#heardAt - (this.#askingSince ?? this.#heardAt));
    this.#askingSince = undefined;
  }

  #serverSilent(): ServerSilent {
    return new ServerSilent(`the server has not answered for ${this.#options.silence / 1_000} s`);
  }

  async #takePlace(): Promise<void> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  #leavePlace(): void {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#free++;
  }
}

/** Without waiting for the server's goodbye, which may never come. */
function discard(connection: Connection & pg.PoolClient): void {
  connection.release(true);
  connection.socket.destroy();
}
