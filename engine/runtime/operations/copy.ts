import type { CopyCounts, CopyOptions } from '../../api/engine.ts';
import { pagesOf } from '../../store/contract/pages.ts';
import type { Store } from '../../store/contract/store.ts';
import { RunFolder } from '../../store/folder/run-folder.ts';
import { openStore } from '../../store/open-store.ts';
import { affectsAllRuns, messageOf, ParleyError } from '../../values/errors.ts';
import { restingRow } from '../actor/run-view.ts';
import type { Services } from '../actor/services.ts';
import { copyToFolder, runsInFolder } from './copy-folder.ts';
import { copyMessages } from './copy-messages.ts';
import { copyValues } from './copy-values.ts';
import { copyDecisions } from './decisions.ts';
import { inTurns } from './in-turns.ts';
import { checkIsFree, commonEntries, copySources, runInStore, type OriginalRun } from './original-run.ts';
import { runIds } from './run-ids.ts';

/** Enough for a server to flush several runs to its disk at once. */
const copiesAtOnce = 8;

export async function copyRuns(services: Services, options: CopyOptions): Promise<CopyCounts> {
  const { from, to } = options;
  const folder = from && new RunFolder(from.folder);
  const ids = options.runs ?? folder?.ids() ?? runIds(services);
  const read = folder ? runsInFolder(services, folder) : (id: string) => runInStore(services, id);
  const target =
    typeof to === 'string' ? await openStore(to, services.settings.limits) : new RunFolder(to.folder);
  const sources = new Set<string>();
  const counts = { copied: 0, skipped: 0 };
  async function copyOne(id: string): Promise<void> {
    try {
      const original = await read(id);
      const wasBehind = await (target instanceof RunFolder
        ? copyToFolder(original, target, sources)
        : copyToStore(original, target, sources));
      counts[wasBehind ? 'copied' : 'skipped']++;
    } catch (error) {
      if (!options.onRefused || affectsAllRuns(error)) throw error;
      options.onRefused(id, asParleyError(id, error));
    }
    options.onProgress?.(counts.copied + counts.skipped);
  }
  const store = target instanceof RunFolder ? undefined : target;
  try {
    // First, since a worker on the other side may take up a run as soon as it is there.
    if (store && !folder && !options.runs) await copyDecisions(services.store.decisions, store.decisions);
    await inTurns(ids, copiesAtOnce, copyOne);
    if (store && !folder && !options.runs) await copyMessages(services.store, store);
    if (store && !folder) await copyValues(services.store, store, !options.runs);
  } finally {
    await store?.close();
  }
  return counts;
}

function asParleyError(run: string, thrown: unknown): ParleyError {
  if (thrown instanceof ParleyError) return thrown;
  return new ParleyError('INVALID_JOURNAL', `run ${run}: ${messageOf(thrown)}`, { run }, { cause: thrown });
}

/** True if the store was behind. */
async function copyToStore(original: OriginalRun, target: Store, sources: Set<string>): Promise<boolean> {
  const { run, announced } = original;
  const { id, process, key, correlation } = run.row;
  const there = await commonEntries(
    original,
    pagesOf((after) => target.page(id, after)),
  );
  const isBehind = there < run.seq;
  if (isBehind) {
    await copySources(original, target, sources);
    if (!(await appendRest(original, target, there))) {
      if (key !== undefined) checkIsFree(run, 'key', await target.findByKey(process, key));
      if (correlation !== undefined)
        checkIsFree(run, 'correlation key', await target.messages.findByCorrelation(correlation));
      return copyToStore(original, target, sources);
    }
  }
  if (announced > 0) await target.markAnnounced(id, announced);
  return isBehind;
}

/** A commit for each page. Workers find the run only with the last, or they would repeat steps that it has done. */
async function appendRest(original: OriginalRun, target: Store, after: number): Promise<boolean> {
  const { run, announced } = original;
  for await (const page of original.pages(after)) {
    const entries = page.filter(({ seq }) => seq <= run.seq);
    if (entries.at(-1)!.seq === run.seq) {
      run.unsaved = entries;
      return target.commit({ ...run.takeCommit(), announced });
    }
    if (!(await target.commit({ row: restingRow(run.row), entries, announced }))) break;
  }
  return false;
}
