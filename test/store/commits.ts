import type { Entry } from '../../engine/api/entry.ts';
import type { Commit, JournalStore, RunRow } from '../../engine/store/contract/journals.ts';
import { pagesOf } from '../../engine/store/contract/pages.ts';

/** Entries `from` to `to`, each of which says what run and place it belongs to. */
export const notes = (run: string, from: number, to: number): Entry[] =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => ({
    seq: from + index,
    at: new Date(Math.floor((from + index) / 3)).toISOString(),
    type: 'notified',
    request: 'A:1',
    text: `entry ${from + index} of ${run}`,
  }));

/** A commit of `notes` to a waiting run, with these fields of its row changed. */
export const commitOf = (row: Partial<RunRow> & { id: string }, from = 1, to = from): Commit => ({
  row: {
    process: 'Process',
    key: undefined,
    status: 'waiting',
    updatedAt: 1,
    timerAt: undefined,
    wakeAt: undefined,
    lanes: [],
    inboxRank: undefined,
    noticeSeq: 0,
    ...row,
  },
  entries: notes(row.id, from, to),
});

/** All the entries after `after`, or `undefined` if there is no such run. */
export async function entriesOf(store: JournalStore, run: string, after: number) {
  const pages = [];
  for await (const page of pagesOf((seq) => store.page(run, seq), after)) pages.push(page);
  return pages.length === 0 ? undefined : pages.flat();
}
