import { isDeepStrictEqual } from 'node:util';
import type { CopyCounts, CopyOptions } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import { pagesOf } from '../../store/contract/pages.ts';
import type { Store } from '../../store/contract/store.ts';
import { openStore } from '../../store/open-store.ts';
import { affectsAllRuns, messageOf, ParleyError } from '../../values/errors.ts';
import { show } from '../../values/wording.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { restingRow } from '../actor/run-view.ts';
import type { Services } from '../actor/services.ts';
import { copyMessages } from './copy-messages.ts';
import { inTurns } from './in-turns.ts';
import { runIds } from './list.ts';

/** Enough for a server to flush several runs to its disk at once. */
const copiesAtOnce = 8;

export async function copyRuns(services: Services, options: CopyOptions): Promise<CopyCounts> {
  const target = await openStore(options.to, services.settings.limits);
  const ids = runIds(services, options.runs);
  const sources = new Set<string>();
  const counts = { copied: 0, skipped: 0 };
  async function copyOne(id: string): Promise<void> {
    try {
      const outcome = await copyRun(services, target, id, sources);
      counts[outcome]++;
    } catch (error) {
      if (!options.onRefused || affectsAllRuns(error)) throw error;
      options.onRefused(id, asParleyError(id, error));
    }
    options.onProgress?.(counts.copied + counts.skipped);
  }
  try {
    await inTurns(ids, copiesAtOnce, copyOne);
    if (options.runs === undefined) await copyMessages(services.store, target);
  } finally {
    await target.close();
  }
  return counts;
}

function asParleyError(run: string, thrown: unknown): ParleyError {
  if (thrown instanceof ParleyError) return thrown;
  return new ParleyError('INVALID_JOURNAL', `run ${run}: ${messageOf(thrown)}`, { run }, { cause: thrown });
}

async function copyRun(
  services: Services,
  target: Store,
  id: string,
  sources: Set<string>,
): Promise<'copied' | 'skipped'> {
  const announced = await services.store.announced(id);
  const run = await services.runs.rebuild(id);
  const there = await commonEntries(services, target, id);
  const isBehind = there < run.seq;
  if (isBehind) {
    for (const { hash } of run.deployment.pinned.sources) {
      if (!sources.has(hash))
        await target.keepSources(new Map([[hash, (await services.store.source(hash))!]]));
      sources.add(hash);
    }
    if (!(await appendRest(services, target, run, there))) {
      await checkKeysAreFree(target, run);
      return copyRun(services, target, id, sources);
    }
  }
  if (announced > 0) await target.markAnnounced(id, announced);
  return isBehind ? 'copied' : 'skipped';
}

async function checkKeysAreFree(target: Store, { row, state }: LiveRun): Promise<void> {
  const { id, process, key, correlation } = row;
  const check = (what: string, holder: string | undefined): void => {
    if (holder === undefined || holder === id) return;
    const message = `run ${id}: expected its ${what} to be free in the other store, but run ${holder} has it.`;
    throw new ParleyError('KEY_REUSED', message, { run: id, process });
  };
  if (key !== undefined) check(`key ${show(key)}`, await target.findByKey(process, key));
  if (correlation !== undefined)
    check(
      `correlation key ${show(state.correlationKey)}`,
      await target.messages.findByCorrelation(correlation),
    );
}

/** How many entries both stores have. It throws if they are not the same ones. */
async function commonEntries({ runs }: Services, target: Store, id: string): Promise<number> {
  const theirs = entriesIn(pagesOf((after) => target.page(id, after)));
  const ours = entriesIn(runs.pages(id));
  let common = 0;
  for await (const entry of theirs) {
    const { value: own } = await ours.next();
    if (own === undefined) break;
    if (!isDeepStrictEqual(own, entry)) {
      const message = `run ${id}: expected both stores to have the same journal, but they differ from entry ${own.seq}. It was moved in both; decide which stands.`;
      throw new ParleyError('INVALID_JOURNAL', message, { run: id });
    }
    common++;
  }
  return common;
}

async function* entriesIn(pages: AsyncIterable<readonly Entry[]>): AsyncGenerator<Entry, undefined> {
  for await (const page of pages) yield* page;
}

/** A commit for each page. Workers find the run only with the last, or they would repeat steps that it has done. */
async function appendRest({ runs }: Services, target: Store, run: LiveRun, after: number): Promise<boolean> {
  for await (const page of runs.pages(run.state.id, after)) {
    const entries = page.filter(({ seq }) => seq <= run.seq);
    if (entries.at(-1)!.seq === run.seq) {
      run.unsaved = entries;
      return target.commit(run.takeCommit());
    }
    if (!(await target.commit({ row: restingRow(run.row), entries }))) break;
  }
  return false;
}
