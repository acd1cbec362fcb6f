import { accessSync, constants, mkdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'libsql';
import { explain, isBusy, isInterrupt, notAStore, storeError } from './failure.ts';

/** libsql aborts the process when it is given a boolean, an array or an object to bind. */
export type Value = string | number | null;

type Statement = Database.Statement<[readonly Value[]]>;

/** SQLite's own wait for a lock blocks the event loop, so it is short, and `patiently` does the rest. */
const blockingWait = 20;
const longestWait = 30_000;
const smallestDatabase = 512;

/**
 * One SQLite file, as the schema `store`. It is attached to a database in memory because libsql's `close`
 * leaves a file open until every statement is garbage-collected, while `DETACH` lets go of it at once.
 */
export class Connection {
  /** As the user named it. */
  readonly file: string;
  readonly #database = new Database(':memory:', { timeout: blockingWait });
  readonly #statements = new Map<string, Statement>();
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

  /** Does `action`, again for as long as another worker holds the lock. Rejects with a `ParleyError`. */
  async patiently<T>(action: () => T): Promise<T> {
    for (let giveUpAt: number | undefined; ; await sleep(Math.random() * blockingWait)) {
      if (!this.#database.open) throw storeError('CLOSED', this.file, 'the store has been closed.');
      try {
        return action();
      } catch (thrown) {
        giveUpAt ??= performance.now() + longestWait;
        if (!isBusy(thrown) || performance.now() > giveUpAt) throw explain(this.file, thrown);
      }
    }
  }

  /** Holds the write lock around `action`, and keeps all of its changes or none. */
  transaction<T>(action: () => T): T {
    try {
      this.exec('BEGIN IMMEDIATE');
      const result = action();
      this.exec('COMMIT');
      return result;
    } finally {
      this.#rollBack();
    }
  }

  /** Lets `action` read one state of the file, whatever others write meanwhile. */
  reading<T>(action: () => T): T {
    try {
      this.exec('BEGIN');
      return action();
    } finally {
      this.#rollBack();
    }
  }

  // After some failures, such as a full disk, SQLite has rolled back by itself.
  #rollBack(): void {
    if (this.#database.inTransaction) this.exec('ROLLBACK');
  }

  exec(sql: string): void {
    this.#database.exec(sql);
  }

  /** Gives the number of rows changed. */
  run(sql: string, values: readonly Value[]): number {
    return this.#use(sql, (statement) => statement.run(values).changes);
  }

  /** The first row's columns. Select stored text as a BLOB: libsql aborts on text that is not UTF-8. */
  get<Row extends readonly unknown[]>(sql: string, values: readonly Value[] = []): Row | undefined {
    return this.#use(sql, (statement) => statement.get(values) as Row | undefined);
  }

  #use<T>(sql: string, action: (statement: Statement) => T): T {
    let statement = this.#statements.get(sql);
    if (statement === undefined) {
      statement = this.#database.prepare<[readonly Value[]]>(sql);
      if (statement.reader) statement.raw();
      this.#statements.set(sql, statement);
    }
    try {
      return action(statement);
    } catch (thrown) {
      // libsql does not reset a statement that failed, so it would run next with its old values.
      this.#statements.delete(sql);
      if (isBusy(thrown)) this.#halt(statement);
      throw thrown;
    }
  }

  /**
   * A statement that met a lock stays active, and SQLite commits nothing while one is. libsql can neither
   * finalize a statement nor reset one without running it, so it is run under an interrupt, which stops it
   * before its first instruction. An interrupt lasts only while something is active: that is `holder`.
   */
  #halt(statement: Statement): void {
    const holder = this.#database.prepare('SELECT 1');
    holder.iterate([]);
    (this.#database as Database.Database & { interrupt(): void }).interrupt();
    for (const finish of [() => statement.run([]), () => holder.get([])]) {
      try {
        finish();
      } catch (thrown) {
        if (!isInterrupt(thrown)) throw thrown;
      }
    }
  }

  close(): void {
    if (!this.#database.open) return;
    try {
      if (this.#attached) this.exec('DETACH store');
    } finally {
      this.#statements.clear();
      this.#database.close();
    }
  }
}
