import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { isBusy } from './failure.ts';

const longestWait = 30_000;
const longestPause = 20;

/** Does `action`, and again after a pause while it meets a lock, until 30 seconds after `since`. */
export async function whileLocked<T>(action: () => T, since = performance.now()): Promise<T> {
  for (;;) {
    try {
      return action();
    } catch (thrown) {
      const waited = performance.now() - since;
      if (!isBusy(thrown) || waited > longestWait) throw thrown;
      // Most locks are held for one commit, so pauses begin short. Chance keeps programs out of step.
      await sleep(Math.random() * Math.min(2 + waited / 10, longestPause));
    }
  }
}

/**
 * A connection's writers, in the order in which they came. Only the first asks for the lock, so waiting
 * costs the same however many wait.
 */
export class LockQueue {
  #length = 0;
  #last: Promise<unknown> = Promise.resolve();
  #lastWriteAt = 0;

  add<T>(action: () => T): Promise<T> {
    const cameAt = performance.now();
    const write = async (): Promise<T> => {
      try {
        // Time spent behind writers who got the lock does not count as being locked out.
        const result = await whileLocked(action, Math.max(cameAt, this.#lastWriteAt));
        this.#lastWriteAt = performance.now();
        return result;
      } finally {
        this.#length--;
      }
    };
    // Each write blocks until the disk has it, so timers and requests get a turn between two of them.
    const written = this.#length++ === 0 ? write() : this.#last.then(() => nextTurn()).then(write);
    this.#last = written.catch(() => undefined);
    return written;
  }
}
