import type { Parley } from '../api/parley.ts';
import { runnerOf } from '../create-engine.ts';
import { headerOf } from '../run/live-run.ts';
import type { RunShelf } from '../run/run-shelf.ts';
import { openStore } from '../store/open-store.ts';
import type { Position } from '../store/store.ts';

export interface CopyOptions {
  readonly from: Parley;
  /** A SQLite file or a `postgres://` URL. */
  readonly to: string;
  /** Left out, all. */
  readonly runs?: readonly string[];
}

/** Copies runs, whole, with the diagrams that they are on. Those that the other store has already are skipped. */
export async function copyRuns({
  from,
  to,
  runs,
}: CopyOptions): Promise<{ copied: number; skipped: number }> {
  const { shelf } = runnerOf(from);
  const target = await openStore(to, shelf.settings.limits);
  const kept = new Set<string>();
  const counts = { copied: 0, skipped: 0 };
  try {
    for await (const id of runs ?? allRuns(shelf)) {
      const entries = await shelf.journal(id);
      const { row } = await shelf.replay(entries);
      for (const { hash } of headerOf(entries).sources) {
        if (!kept.has(hash)) await target.keepSources(new Map([[hash, (await shelf.store.source(hash))!]]));
        kept.add(hash);
      }
      counts[(await target.commit({ row, entries })) ? 'copied' : 'skipped']++;
    }
  } finally {
    await target.close();
  }
  return counts;
}

async function* allRuns({ store }: RunShelf): AsyncGenerator<string> {
  for (let after: Position | undefined; ;) {
    const page = await store.list({ order: 'latest', after, limit: 500 });
    if (page.length === 0) return;
    for (const { id } of page) yield id;
    after = page.at(-1);
  }
}
