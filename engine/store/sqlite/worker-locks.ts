import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { isBusy } from './failure.ts';

const workerName = /^\d+-[0-9a-f]{8}$/;

/**
 * Each worker that runs handlers holds SQLite's exclusive lock on an empty file beside the store. The
 * kernel keeps it however long the event loop is blocked, and frees it the moment the process dies.
 * Only `exec` is used here: a prepared statement would keep the file open, and locked, after `close`.
 */
export class WorkerLocks {
  readonly #prefix: string;
  #held: { readonly worker: string; readonly lock: DatabaseSyncInstance } | undefined;

  /** `store` is the store's path without symbolic links, so that all workers look in one place. */
  constructor(store: string) {
    this.#prefix = `${store}-worker-`;
  }

  get own(): string | undefined {
    return this.#held?.worker;
  }

  /** Call it under the store's write lock, or another's sweep could find the new file not yet locked. */
  acquire(): string {
    if (this.#held) return this.#held.worker;
    this.#sweep();
    const worker = `${process.pid}-${randomBytes(4).toString('hex')}`;
    const lock = new DatabaseSync(this.#prefix + worker);
    this.#held = { worker, lock };
    try {
      lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    } catch (thrown) {
      this.release();
      throw thrown;
    }
    return worker;
  }

  /** Removes the file of a worker that is found dead. */
  isHeld(worker: string): boolean {
    if (worker === this.own) return true;
    // The name comes from a journal, which may have been written by another kind of store.
    if (!workerName.test(worker)) return false;
    const file = this.#prefix + worker;
    if (isLocked(file)) return true;
    discard(file);
    return false;
  }

  release(): void {
    if (this.#held === undefined) return;
    this.#held.lock.close();
    discard(this.#prefix + this.#held.worker);
    this.#held = undefined;
  }

  #sweep(): void {
    const prefix = basename(this.#prefix);
    for (const name of readdirSync(dirname(this.#prefix))) {
      if (name.startsWith(prefix)) this.isHeld(name.slice(prefix.length));
    }
  }
}

/** Asks for a shared lock, so that two who ask at once do not take each other for the worker. */
function isLocked(file: string): boolean {
  let probe: DatabaseSyncInstance | undefined;
  try {
    probe = new DatabaseSync(file, { readOnly: true });
    probe.exec('SELECT count(*) FROM sqlite_schema');
    return false;
  } catch (thrown) {
    if (isBusy(thrown)) return true;
    if (existsSync(file)) throw thrown;
    return false;
  } finally {
    probe?.close();
  }
}

function discard(file: string): void {
  try {
    rmSync(file, { force: true });
  } catch {
    // It is another user's, or open elsewhere on Windows. An unlocked file misleads nobody.
  }
}
