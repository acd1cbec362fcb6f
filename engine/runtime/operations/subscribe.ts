import type { Entry } from '../../api/entry.ts';
import { ParleyError } from '../../values/errors.ts';
import { deepFreeze } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import type { Runner } from '../actor/runner.ts';
import type { Services } from '../actor/services.ts';
import { skipIfPruned } from './list.ts';

/** How often the store is asked for what other workers have written. */
const pollMilliseconds = 250;

export function acceptAfter(after: number): number {
  if (Number.isInteger(after) && after >= 0 && after < 2 ** 31) return after;
  throw new ParleyError(
    'INVALID_OPTION',
    `expected after to be a sequence number, but found ${show(after)}.`,
  );
}

/** It stops by itself once the run has finished. */
export function subscribe(
  runner: Runner,
  id: string,
  listener: (entry: Entry) => void,
  after: number,
): () => void {
  const { services, closed } = runner;
  runner.checkOpen();
  /** Of the last entry that was read, which may be one before `after`. */
  let seq: number | undefined;
  let reading = Promise.resolve();
  let isQueued = false;
  let isStopped = false;

  async function read(): Promise<void> {
    isQueued = false;
    if (isStopped) return;
    const unread = seq === undefined ? firstEntries(services, id, after) : services.runs.journal(id, seq);
    const entries = await unread.catch(skipIfPruned);
    for (const entry of entries ?? []) {
      if (isStopped) return;
      seq = entry.seq;
      if (seq <= after) continue;
      try {
        listener(deepFreeze(entry));
      } catch (error) {
        services.logFailure(error, id);
      }
    }
    if (entries === undefined || entries.some(({ type }) => type === 'finished')) stop();
  }
  function look(): void {
    if (isQueued) return;
    isQueued = true;
    reading = reading.then(read).catch((error: unknown) => services.logFailure(error, id));
  }
  function stop(): void {
    isStopped = true;
    clearInterval(timer);
    closed.removeEventListener('abort', stop);
    services.commits.remove(id, look);
  }

  const timer = setInterval(look, pollMilliseconds);
  services.commits.add(id, look);
  closed.addEventListener('abort', stop);
  look();
  return stop;
}

/**
 * The entries after `after`, and enough before them to include `finished`, if the run has. Only refusals can
 * follow that one, and `after` may be past the journal's end.
 */
async function firstEntries({ runs }: Services, id: string, after: number): Promise<readonly Entry[]> {
  for (let back = 1; ; back *= 16) {
    const entries = await runs.journal(id, Math.max(0, after - back));
    if (back >= after || entries.some(({ type }) => type !== 'refused')) return entries;
  }
}
