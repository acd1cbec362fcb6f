import type { Entry } from '../../../api/entry.ts';
import type { Parley } from '../../../api/parley.ts';
import { cyan, tell } from './terminal.ts';

export interface Notes {
  /** Keeps notes back while `work` has the screen. */
  holdDuring<T>(work: () => Promise<T>): Promise<T>;
  /** Shows what has not been shown yet, and stops watching. */
  finish(): Promise<void>;
}

/** Shows what a run's handlers `notify` after entry `after`, as it happens. */
export function watchNotes(parley: Parley, run: string, after = 0): Notes {
  let seen = after;
  let held: Entry[] | undefined;
  const show = (entry: Entry): void => {
    if (held) return void held.push(entry);
    if (entry.seq <= seen) return;
    seen = entry.seq;
    if (entry.type === 'notified') tell(cyan('note: '), entry.text);
  };
  const stop = parley.subscribe(run, show, { after });
  return {
    async holdDuring(work) {
      const kept: Entry[] = (held = []);
      try {
        return await work();
      } finally {
        held = undefined;
        kept.forEach(show);
      }
    },
    async finish() {
      stop();
      (await parley.journal(run, { after: seen })).forEach(show);
    },
  };
}
