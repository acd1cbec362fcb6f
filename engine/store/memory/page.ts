import { isConsequence, type Entry } from '../../api/entry.ts';
import { charactersIn } from '../../values/data-size.ts';
import { pageSize, type JournalPage } from '../contract/journals.ts';

/** The entries are in memory already, but whoever writes a page out needs it to be small. */
export function pageOf(journal: readonly Entry[], after: number, until = Infinity): JournalPage {
  let end = after;
  for (
    let size = 0;
    end < journal.length && ((size < pageSize && end < until) || isConsequence(journal[end]!));
    end++
  )
    size += charactersIn(journal[end]);
  return { entries: journal.slice(after, end), last: journal.length };
}
