import type { Entry } from '../../api/entry.ts';
import { isFinal } from '../../api/run.ts';
import { ParleyError } from '../../values/errors.ts';
import { deepFreeze } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import { isUnknownRun } from '../actor/journal-reader.ts';
import type { Runner } from '../actor/runner.ts';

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
  let hasFinished = false;
  let reading = Promise.resolve();
  let isQueued = false;
  let isStopped = false;
  /** A failure is logged once, and not at every poll for as long as it lasts. */
  let isFailing = false;

  async function read(): Promise<void> {
    isQueued = false;
    if (isStopped) return;
    if (seq === undefined) {
      // The run may have finished before `after`, or do so later at an entry before it.
      const { status, last } = await services.runs.head(id);
      [seq, hasFinished] = [Math.min(after, last), isFinal(status)];
    }
    for await (const page of services.runs.pages(id, seq)) {
      for (const entry of page) {
        if (isStopped) return;
        seq = entry.seq;
        hasFinished ||= entry.type === 'finished';
        if (seq > after) tell(entry);
      }
    }
    isFailing = false;
    if (hasFinished) stop();
  }
  function tell(entry: Entry): void {
    try {
      listener(deepFreeze(entry));
    } catch (error) {
      services.logFailure(error, id);
    }
  }
  function fail(error: unknown): void {
    if (isUnknownRun(error)) stop();
    else if (!isFailing) services.logFailure(error, id);
    isFailing = true;
  }
  function look(): void {
    if (isQueued) return;
    isQueued = true;
    reading = reading.then(read).catch(fail);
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
