import { statSync } from 'node:fs';
import { ParleyError } from '../values/errors.ts';
import type { Limits } from '../values/limits.ts';
import { isPostgres, isUrl } from '../values/store-address.ts';
import type { Store } from './contract/store.ts';
import { MemoryStore } from './memory/memory-store.ts';

/** False where `openStore` would make a new one. */
export async function storeExists(target: string): Promise<boolean> {
  if (!isPostgres(target)) return (statSync(target, { throwIfNoEntry: false })?.size ?? 0) > 0;
  const { postgresStoreExists } = await import('./postgres/postgres-store.ts');
  return postgresStoreExists(target);
}

/** A database's driver is loaded only for a store of its kind. */
export async function openStore(target: string | undefined, limits: Limits): Promise<Store> {
  if (target === undefined) return new MemoryStore(limits.finishedRunsInMemory);
  if (isPostgres(target)) {
    const { openPostgresStore } = await import('./postgres/postgres-store.ts');
    return openPostgresStore(target);
  }
  if (isUrl(target)) {
    // Only the scheme is shown, as the rest of a URL may hold a password.
    const scheme = target.slice(0, target.indexOf('//') + 2);
    throw new ParleyError(
      'INVALID_OPTION',
      `store: expected a file's path or a postgres:// URL, but found a ${scheme} URL.`,
    );
  }
  const { openSqliteStore } = await import('./sqlite/sqlite-store.ts');
  return openSqliteStore(target);
}
