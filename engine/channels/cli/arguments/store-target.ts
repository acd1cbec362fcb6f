import { existsSync } from 'node:fs';
import { isUrl } from '../../../values/store-address.ts';
import { usageError } from '../output/exit-status.ts';

export const defaultStore = '.parley/runs.db';

export function storeTarget(given?: string): string {
  return given ?? (process.env.PARLEY_STORE || defaultStore);
}

function storeExists(target: string): boolean {
  return isUrl(target) || existsSync(target);
}

/** The target for a command that has no business creating a store. */
export function existingStore(
  given?: string,
  advice = 'Name the store with --store or PARLEY_STORE.',
): string {
  const target = storeTarget(given);
  if (storeExists(target)) return target;
  throw usageError(`${target}: expected a store, but found no such file. ${advice}`);
}

/** The same for a command about all runs: before the default store is made, there simply are none. */
export function storeOrNone(given?: string): string | undefined {
  return storeTarget(given) === defaultStore && !storeExists(defaultStore) ? undefined : existingStore(given);
}
