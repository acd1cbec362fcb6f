import { accessSync, constants, mkdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { DatabaseSync, type StatementSyncInstance } from '@photostructure/sqlite';
import { explain, notAStore, storeError } from './failure.ts';
import { LockQueue, whileLocked } from './lock-queue.ts';

export type Value = string | number | Uint8Array | null;

/** A statement that both SQL stores share. To SQLite, `$1` is a name and no position. */
export function numbered(sql: string): string {
  return sql.replaceAll('$', '?');
}

const smallestDatabase = 512;

/**
 * One SQLite file, as the schema `store`. It is attached to a database in memory because the driver cannot
 * finalize a statement: its `close` leaves a file and its log open until all are garbage-collected, while
 * `DETACH` lets go of them at once.
 */
export class Connection {
  /** As the user named it. */
  readonly file: string;
  // With a timeout, SQLite would wait for a lock itself, and block the event loop.
  readonly #database = new DatabaseSync(':memory:', { timeout: 0, returnArrays: true });
  readonly #statements = new Map<string, StatementSyncInstance>();
  readonly #writers = new LockQueue();
  #attached = false;

  constructor(file: string) {
    this.file = file;
  }

  /** Creates the file and its folders if need be, and gives its path without symbolic links. */
  attach(): string {
    // An absolute path is never taken for a URI or for `:memory:`.
    const path = resolve(this.file);
    if (!this.#attached) {
      mkdirSync(dirname(path), { recursive: true });
      this.#inspect(path);
      this.run('ATTACH ? AS store', [path]);
      this.#attached = true;
    }
    return realpathSync(path);
  }

  // Never opens the file: closing any descriptor of it would drop every lock that this process has on it.
  #inspect(path: string): void {
    const found = statSync(path, { throwIfNoEntry: false });
    if (found === undefined) return accessSync(dirname(path), constants.W_OK);
    if (!found.isFile()) {
      const problem = 'expected a file for the store, but found a folder or a device. Name a file.';
      throw storeError('STORE_UNAVAILABLE', this.file, problem);
    }
    // SQLite would take a file of one byte for an empty one, and overwrite it.
    if (found.size > 0 && found.size < smallestDatabase) {
      throw notAStore(this.file, 'a file that is too short to be a SQLite database');
    }
    // Even a reader makes `-wal` and `-shm` files, and read-only ones would stay to block later writers.
    accessSync(path, constants.R_OK | constants.W_OK);
    accessSync(dirname(realpathSync(path)), constants.W_OK);
  }

  /** Does `action`, which only reads, without waiting for any writer. Rejects with a `ParleyError`. */
  read<T>(action: () => T): Promise<T> {
    return whileLocked(() => this.#ifOpen(action)).catch(this.#fail);
  }

  /** Does `action` after earlier writes, and again while another program holds the write lock. */
  write<T>(action: () => T): Promise<T> {
    return this.#writers.add(() => this.#ifOpen(action)).catch(this.#fail);
  }

  #ifOpen<T>(action: () => T): T {
    if (!this.#database.isOpen) throw storeError('CLOSED', this.file, 'the store has been closed.');
    return action();
  }

  readonly #fail = (thrown: unknown): never => {
    throw explain(this.file, thrown);
  };

  /** Holds the write lock around `action`, and keeps all of its changes or none. */
  transaction<T>(action: () => T): T {
    try {
      this.run('BEGIN IMMEDIATE');
      const result = action();
      this.run('COMMIT');
      return result;
    } finally {
      this.#rollBack();
    }
  }

  /** Lets `action` read one state of the file, whatever others write meanwhile. */
  reading<T>(action: () => T): T {
    try {
      this.run('BEGIN');
      return action();
    } finally {
      this.#rollBack();
    }
  }

  // After some failures, such as a full disk, SQLite has rolled back by itself.
  #rollBack(): void {
    if (this.#database.isTransaction) this.run('ROLLBACK');
  }

  exec(sql: string): void {
    this.#database.exec(sql);
  }

  /** Gives the number of rows changed. */
  run(sql: string, values: readonly Value[] = []): number {
    return Number(this.#prepared(sql).run(...values).changes);
  }

  /** The first row's columns. */
  get<Row extends readonly unknown[]>(sql: string, values: readonly Value[] = []): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  all<Row extends readonly unknown[]>(sql: string, values: readonly Value[] = []): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** Reads no more rows than are asked for. */
  *each<Row extends readonly unknown[]>(sql: string, values: readonly Value[]): Generator<Row> {
    const rows = this.#prepared(sql).iterate(...values);
    try {
      yield* rows as Iterable<Row>;
    } finally {
      // The driver leaves the statement active if a step fails.
      rows.return?.();
    }
  }

  #prepared(sql: string): StatementSyncInstance {
    let statement = this.#statements.get(sql);
    if (statement === undefined) {
      statement = this.#database.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  close(): void {
    if (!this.#database.isOpen) return;
    try {
      if (this.#attached) this.exec('DETACH store');
    } finally {
      this.#statements.clear();
      this.#database.close();
    }
  }
}
