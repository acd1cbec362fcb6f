import { ParleyError } from '../errors.ts';
import type { Limits } from '../limits.ts';
import { MemoryStore } from './memory-store.ts';
import type { Store } from './store.ts';

/** A database's driver is loaded only for a store of its kind. */
export async function openStore(target: string | undefined, limits: Limits): Promise<Store> {
  if (target === undefined) return new MemoryStore(limits.finishedRunsInMemory);
  throw new ParleyError('INVALID_OPTION', `store: only the memory store is supported, but found ${target}.`);
}
