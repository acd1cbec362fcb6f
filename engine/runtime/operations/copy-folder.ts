import type { Entry } from '../../api/entry.ts';
import { pagesOf } from '../../store/contract/pages.ts';
import type { RunFolder } from '../../store/folder/run-folder.ts';
import { pageOf } from '../../store/memory/page.ts';
import { ParleyError } from '../../values/errors.ts';
import { RunRepository } from '../actor/run-repository.ts';
import type { Services } from '../actor/services.ts';
import { checkIsFree, commonEntries, copySources, type OriginalRun } from './original-run.ts';

/** Gives a reader of the folder's runs. Each is replayed on the folder's own diagrams before it is believed. */
export function runsInFolder(services: Services, folder: RunFolder): (id: string) => Promise<OriginalRun> {
  const { store, deployments, settings, commits } = services;
  const runs = new RunRepository(store, deployments.over(folder.sources), settings, commits);
  return async (id) => {
    const entries = await folder.journal(id);
    const run = await runs.replay(entries);
    if (run.isCutShort) {
      const file = folder.fileOf(id);
      const message = `${file}: expected what followed from its last move, but it ends at entry ${run.seq}. Its last lines are missing.`;
      throw new ParleyError('INVALID_JOURNAL', message, { run: id, file });
    }
    return {
      run,
      // A mark past the end would silence notices that are still to come.
      announced: Math.min(folder.announced.get(id), run.seq),
      sources: folder.sources,
      pages: (after) => pagesOf(async (seq) => pageOf(entries, seq), after),
    };
  };
}

/** True if the folder was behind. Only then is the journal written, and the lines that it had stay as they were. */
export async function copyToFolder(
  original: OriginalRun,
  folder: RunFolder,
  sources: Set<string>,
): Promise<boolean> {
  const { run, announced } = original;
  const { id, process, key } = run.row;
  const there = await folder.journal(id);
  const isBehind = (await commonEntries(original, [there])) < run.seq;
  if (there.length === 0 && key !== undefined) checkIsFree(run, 'key', await folder.findByKey(process, key));
  await copySources(original, folder.sources, sources);
  // The mark of a journal that was deleted, to let this one stand, says nothing about this one.
  const mark = there.length === 0 ? announced : Math.max(announced, folder.announced.get(id));
  if (isBehind) {
    const pages: (readonly Entry[])[] = [there];
    for await (const page of original.pages(there.length)) pages.push(page);
    await folder.keep(id, pages.flat());
  }
  if (mark !== folder.announced.get(id)) await folder.announced.set(id, mark);
  return isBehind;
}
