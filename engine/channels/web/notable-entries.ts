import type { Engine } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import { lastMigration } from '../../journal/migrations.ts';
import { outlineOf } from '../../journal/outline.ts';
import { elementIn } from '../../journal/request-id.ts';

/**
 * An outline of a run's journal without its routine requests, which are most of a long one. What is left still
 * says what is open, what went wrong, and what came of each question. An entry that `isWanted` is always there.
 */
export async function notableEntries(
  engine: Engine,
  run: string,
  isWanted: (entry: Entry) => boolean,
): Promise<Entry[]> {
  const entries = await outlineOf(withoutRoutine(engine.pages(run), isWanted));
  // A migration's history refers to earlier entries by their position, so none may be missing.
  if (lastMigration(entries)) return outlineOf(engine.pages(run));
  return entries.sort((one, other) => one.seq - other.seq);
}

/**
 * A request is routine if it is opened and resolved with nothing but attempts in between, writes no record, and its
 * element has never asked. An `opened` entry is held back until that is known, so the result is out of order.
 */
async function* withoutRoutine(
  pages: AsyncIterable<readonly Entry[]>,
  isWanted: (entry: Entry) => boolean,
): AsyncGenerator<Entry[]> {
  const held = new Map<string, Entry>();
  const askers = new Set<string>();
  /** `placesIn` finds the call in which a run failed by the last request that was resolved. */
  let lastRoutine: Entry[] = [];
  for await (const page of pages) {
    const kept: Entry[] = [];
    for (const entry of page) {
      const request = 'request' in entry ? entry.request : '';
      const opened = held.get(request);
      if (entry.type === 'asked') askers.add(elementIn(request));
      if (!isWanted(entry)) {
        if (entry.type === 'opened' && entry.kind !== 'record') {
          held.set(request, entry);
          continue;
        }
        if (opened && entry.type === 'attempted') continue;
        if (opened && entry.type === 'resolved' && !entry.error && !askers.has(elementIn(request))) {
          held.delete(request);
          lastRoutine = [opened, entry];
          continue;
        }
      }
      if (opened && held.delete(request)) kept.push(opened);
      kept.push(entry);
    }
    yield kept;
  }
  yield [...held.values(), ...lastRoutine];
}
