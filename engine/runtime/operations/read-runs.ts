import type { RunOutline, RunReader } from '../../api/bundle.ts';
import type { Store } from '../../store/contract/store.ts';
import { openStore, storeExists } from '../../store/open-store.ts';
import { defaultLimits } from '../../values/limits.ts';
import { headerOf } from '../actor/live-run.ts';

/** Looks into a store without its diagrams, and moves nothing. Where there is no store, none is made. */
export async function readRuns(target: string): Promise<RunReader | undefined> {
  if (!(await storeExists(target))) return undefined;
  const store = await openStore(target, defaultLimits);
  const known = new Map<string, { readonly seq: number; readonly outline: RunOutline }>();
  return {
    async find(name) {
      const id = await idOf(store, name);
      if (id === undefined) return undefined;
      const before = known.get(id);
      const entries = await store.entries(id, before?.seq ?? 0);
      if (entries === undefined) return undefined;
      const { run, process, input } = before?.outline ?? headerOf(entries);
      const finished = entries.find((entry) => entry.type === 'finished') ?? before?.outline.finished;
      const outline = { run, process, input, finished };
      known.set(id, { seq: entries.at(-1)?.seq ?? before!.seq, outline });
      return outline;
    },
    close: () => store.close(),
  };
}

// A process id is an XML name, and so has no slash.
async function idOf(store: Store, name: string): Promise<string | undefined> {
  const slash = name.indexOf('/');
  return slash < 0 ? name : store.findByKey(name.slice(0, slash), name.slice(slash + 1));
}
