import { isDeepStrictEqual } from 'node:util';
import type { CopyCounts, CopyOptions } from '../../api/engine.ts';
import type { Store } from '../../store/contract/store.ts';
import { openStore } from '../../store/open-store.ts';
import { ParleyError } from '../../values/errors.ts';
import { show } from '../../values/wording.ts';
import { headerOf } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';
import { runIds } from './list.ts';

/** Enough for a server to flush several runs to its disk at once. */
const copiesAtOnce = 8;

export async function copyRuns(services: Services, options: CopyOptions): Promise<CopyCounts> {
  const target = await openStore(options.to, services.settings.limits);
  const ids = runIds(services, options.runs);
  const sources = new Set<string>();
  const counts = { copied: 0, skipped: 0 };
  async function takeTurns(): Promise<void> {
    for await (const id of ids) {
      try {
        const outcome = await copyRun(services, target, id, sources);
        counts[outcome]++;
      } catch (error) {
        if (!options.onRefused || !isAboutOneRun(error)) throw error;
        options.onRefused(id, error);
      }
      options.onProgress?.(counts.copied + counts.skipped);
    }
  }
  const turns = await Promise.allSettled(Array.from({ length: copiesAtOnce }, takeTurns));
  await target.close();
  for (const turn of turns) if (turn.status === 'rejected') throw turn.reason;
  return counts;
}

async function copyRun(
  services: Services,
  target: Store,
  id: string,
  sources: Set<string>,
): Promise<'copied' | 'skipped'> {
  const announced = await services.store.announced(id);
  const entries = await services.runs.journal(id);
  const there = (await target.entries(id, 0)) ?? [];
  const fork = entries.find((entry, at) => at < there.length && !isDeepStrictEqual(entry, there[at]));
  if (fork) {
    const message = `run ${id}: expected both stores to have the same journal, but they differ from entry ${fork.seq}. It was moved in both; decide which stands.`;
    throw new ParleyError('INVALID_JOURNAL', message, { run: id });
  }
  const isBehind = there.length < entries.length;
  if (isBehind) {
    const run = await services.runs.replay(entries);
    for (const { hash } of headerOf(entries).sources) {
      if (!sources.has(hash))
        await target.keepSources(new Map([[hash, (await services.store.source(hash))!]]));
      sources.add(hash);
    }
    run.unsaved = entries.slice(there.length);
    if (!(await target.commit(run.takeCommit()))) {
      const { process, key } = run.row;
      const holder = key === undefined ? undefined : await target.findByKey(process, key);
      if (holder === undefined || holder === id) return copyRun(services, target, id, sources);
      const message = `run ${id}: expected its key ${show(key)} to be free in the other store, but run ${holder} has it.`;
      throw new ParleyError('KEY_REUSED', message, { run: id, process });
    }
  }
  if (announced > 0) await target.markAnnounced(id, announced);
  return isBehind ? 'copied' : 'skipped';
}

function isAboutOneRun(error: unknown): error is ParleyError {
  return (
    error instanceof ParleyError &&
    !['STORE_UNAVAILABLE', 'STORE_FULL', 'STORE_READ_ONLY', 'CLOSED'].includes(error.code)
  );
}
