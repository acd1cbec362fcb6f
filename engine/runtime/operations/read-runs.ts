import type { Entry } from '../../api/entry.ts';
import type { RunOutline, RunReader } from '../../api/run-reader.ts';
import { pagesOf } from '../../store/contract/pages.ts';
import type { Store } from '../../store/contract/store.ts';
import { openStore, storeExists } from '../../store/open-store.ts';
import { defaultLimits } from '../../values/limits.ts';
import { headerOf } from '../actor/live-run.ts';

/** What a journal says as far as entry `seq`. */
interface Reading {
  readonly seq: number;
  readonly outline: RunOutline;
}

/** Looks into a store without its diagrams, and moves nothing. Where there is no store, none is made. */
export async function readRuns(target: string): Promise<RunReader | undefined> {
  if (!(await storeExists(target))) return undefined;
  const store = await openStore(target, defaultLimits);
  const known = new Map<string, Reading>();
  return {
    async find(name) {
      const id = await idOf(store, name);
      if (id === undefined) return undefined;
      let found: Reading | undefined;
      const before = known.get(id);
      for await (const entries of pagesOf((after) => store.page(id, after), before?.seq))
        found = extended(found ?? before, entries);
      if (found) known.set(id, found);
      return found?.outline;
    },
    close: () => store.close(),
  };
}

function extended(before: Reading | undefined, entries: readonly Entry[]): Reading {
  const { run, process, input } = before?.outline ?? headerOf(entries);
  const finished = entries.find((entry) => entry.type === 'finished') ?? before?.outline.finished;
  return { seq: entries.at(-1)?.seq ?? before!.seq, outline: { run, process, input, finished } };
}

// A process id is an XML name, and so has no slash.
async function idOf(store: Store, name: string): Promise<string | undefined> {
  const slash = name.indexOf('/');
  return slash < 0 ? name : store.findByKey(name.slice(0, slash), name.slice(slash + 1));
}
