import { isDeepStrictEqual } from 'node:util';
import type { Entry, SourceRef } from '../../api/entry.ts';
import type { SourceStore } from '../../store/contract/journals.ts';
import { ParleyError } from '../../values/errors.ts';
import { show } from '../../values/wording.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';

type Pages = AsyncIterable<readonly Entry[]> | Iterable<readonly Entry[]>;

/** A run that is to be copied, from a store or a folder. Its journal is known to fit its diagrams. */
export interface OriginalRun {
  readonly run: LiveRun;
  /** How far its notices have been delivered. */
  readonly announced: number;
  readonly sources: SourceStore;
  pages(after?: number): AsyncIterable<readonly Entry[]>;
}

export async function runInStore({ store, runs }: Services, id: string): Promise<OriginalRun> {
  const announced = await store.announced(id);
  return { run: await runs.rebuild(id), announced, sources: store, pages: (after) => runs.pages(id, after) };
}

/** Copies the files that it takes to rebuild the run. `copied` has the hashes that need not be copied again. */
export async function copySources(
  original: OriginalRun,
  to: SourceStore,
  copied: Set<string>,
): Promise<void> {
  let needed: readonly SourceRef[] = [];
  for await (const entry of entriesIn(original.pages())) {
    if (entry.type !== 'started' && entry.type !== 'migrated') continue;
    // What came before a migration by position is replayed on its own diagrams.
    needed = 'byPosition' in entry ? [...needed, ...entry.sources] : entry.sources;
  }
  for (const { hash } of needed) {
    if (!copied.has(hash)) await to.keepSources(new Map([[hash, (await original.sources.source(hash))!]]));
    copied.add(hash);
  }
}

/** How many entries the original and its copy both have. It throws if they are not the same ones. */
export async function commonEntries(original: OriginalRun, copy: Pages): Promise<number> {
  const { id } = original.run.state;
  const ours = entriesIn(original.pages());
  let common = 0;
  for await (const entry of entriesIn(copy)) {
    const { value: own } = await ours.next();
    if (own === undefined) break;
    if (!isDeepStrictEqual(own, entry)) {
      const message = `run ${id}: expected both sides to have the same journal, but they differ from entry ${own.seq}. It was moved in both; decide which stands.`;
      throw new ParleyError('INVALID_JOURNAL', message, { run: id });
    }
    common++;
  }
  return common;
}

async function* entriesIn(pages: Pages): AsyncGenerator<Entry, undefined> {
  for await (const page of pages) yield* page;
}

/** `holder` is the run that has this key where the copy is to go. */
export function checkIsFree(
  { row, state }: LiveRun,
  what: 'key' | 'correlation key',
  holder: string | undefined,
): void {
  const { id, process } = row;
  const key = what === 'key' ? row.key : state.correlationKey;
  if (holder === undefined || holder === id) return;
  const message = `run ${id}: expected its ${what} ${show(key)} to be free on the other side, but run ${holder} has it.`;
  throw new ParleyError('KEY_REUSED', message, { run: id, process });
}
