// A connection can go silent: a firewall drops it, or the server's machine is gone, and no error ever arrives. That
// looks like a slow statement, so after a while the server is asked, over another connection, which of the two it is.

import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import pg from 'pg';

/** Time is counted in checks, so that none passes while this program's event loop is blocked. */
const checksUntilSilent = 20;
const checksUntilDoubt = 8;
/** For an answer that was on its way when the server said that it had nothing to do. */
const lastChecks = 2;
/** The server knows nothing of a statement until all of it has arrived, which takes time on a slow link. */
const leastBytesPerMillisecond = 100;

export class Silence extends Error {}

/** The server is at work on the statement, but has been for too long. */
export class Overdue extends Error {}

export interface ConnectionConfig extends pg.ClientConfig {
  /** Milliseconds without a sign of life, after which the connection counts as broken. */
  readonly silence: number;
}

export interface Statement {
  readonly text: string;
  readonly values?: unknown[];
  /** Set for one that is worth preparing. */
  readonly name?: string;
  /** Milliseconds that the server may work on it. */
  readonly longest: number;
}

/** Whether the server is at work on a statement that has this mark. It never rejects. */
export type Inquiry = (mark: string) => Promise<'at work' | 'idle' | 'no answer'>;

export class Connection extends pg.Client {
  /** It begins each statement, by which the server's list of activity shows it, also behind a pooler. */
  readonly mark = `/* parley ${randomUUID()} */`;
  /** By `performance.now`. */
  answeredAt = Infinity;
  /** The driver's record of what the other end called itself. */
  declare readonly processID: number | null;
  readonly #silence: number;
  #isDirect: boolean | undefined;

  constructor(config: ConnectionConfig) {
    super(config);
    this.#silence = config.silence;
    // A statement in flight gets the same error.
    this.on('error', () => undefined);
    // The driver leaves the socket open when it gives up by itself, as for a missing password.
    this.connection.on('error', () => this.socket.destroy());
    const stopWatching = this.#watch();
    this.once('connect', stopWatching).once('end', stopWatching);
  }

  get socket(): Socket {
    return this.connection.stream as Socket;
  }

  async send<Row>(statement: Statement, inquire?: Inquiry): Promise<Row[]> {
    const { text, values } = statement;
    const name =
      statement.name !== undefined && (await this.#canPrepare(inquire)) ? statement.name : undefined;
    const stopWatching = this.#watch(statement, inquire);
    try {
      const { rows } = await this.query({ name, text: `${this.mark} ${text}`, values });
      this.answeredAt = performance.now();
      return rows as Row[];
    } finally {
      stopWatching();
    }
  }

  /**
   * A pooler may hand each statement to another server process, which does not know what was prepared. It gives
   * itself away by the made-up process id that it announces.
   */
  async #canPrepare(inquire: Inquiry | undefined): Promise<boolean> {
    if (this.#isDirect !== undefined) return this.#isDirect;
    const ask = { text: 'SELECT pg_backend_pid() AS id', longest: this.#silence };
    const [server] = await this.send<{ id: number }>(ask, inquire);
    return (this.#isDirect = server!.id === this.processID);
  }

  /** Breaks the connection if it goes silent before the function that this returns is called. */
  #watch(statement?: Statement, inquire?: Inquiry): () => void {
    const interval = this.#silence / checksUntilSilent;
    let read = this.socket.bytesRead;
    let waited = 0;
    let quietChecks = 0;

    const settleDoubt = async (): Promise<void> => {
      const verdict = await inquire?.(this.mark);
      if (verdict === undefined || verdict === 'no answer' || quietChecks < checksUntilDoubt) return;
      const mayBeOnItsWay = waited < sizeOf(statement) / leastBytesPerMillisecond;
      quietChecks = verdict === 'at work' || mayBeOnItsWay ? 0 : checksUntilSilent - lastChecks;
    };
    const timer = setInterval(() => {
      waited += interval;
      quietChecks = this.socket.bytesRead === read ? quietChecks + 1 : 0;
      read = this.socket.bytesRead;
      if (quietChecks >= checksUntilSilent) this.socket.destroy(new Silence('the connection went silent'));
      else if (statement && waited > statement.longest)
        this.socket.destroy(new Overdue(`a statement took more than ${statement.longest / 1_000} seconds`));
      else if (quietChecks === checksUntilDoubt) void settleDoubt();
    }, interval).unref();
    return () => clearInterval(timer);
  }
}

function sizeOf(statement: Statement | undefined): number {
  const texts = (statement?.values ?? []).flat().filter((value) => typeof value === 'string');
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
}
