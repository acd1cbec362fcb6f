import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Entry } from '../../api/entry.ts';
import type { JournalPage } from './journals.ts';

/** A journal after entry `after`, a page at a time. It stops early if `read` finds no run. */
export async function* pagesOf(
  read: (after: number) => Promise<JournalPage | undefined>,
  after = 0,
  until = Infinity,
): AsyncGenerator<readonly Entry[], undefined> {
  for (let page = await read(after); page !== undefined;) {
    yield page.entries;
    if (isLastPage(page) || page.entries.at(-1)!.seq >= until) return;
    // A store that answers at once would otherwise keep everything else waiting through a long journal.
    await yieldTurn();
    page = await read(page.entries.at(-1)!.seq);
  }
}

export function isLastPage({ entries, last }: JournalPage): boolean {
  return entries.length === 0 || entries.at(-1)!.seq >= last;
}

/** Whether a page after entry `after` is without gaps, as it is unless the store was damaged. */
export function isSound({ entries, last }: JournalPage<Pick<Entry, 'seq'>>, after: number): boolean {
  if (entries.length === 0) return last >= 1 && after >= last;
  return after + entries.length <= last && entries.every(({ seq }, index) => seq === after + index + 1);
}
