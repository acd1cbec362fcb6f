import { existsSync } from 'node:fs';
import { usageError } from '../output/exit-status.ts';

export const defaultStore = '.parley/runs.db';

export function storeTarget(given?: string): string {
  return given ?? (process.env.PARLEY_STORE || defaultStore);
}

export function isUrl(target: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(target);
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

/** The target as it may be shown. */
export function withoutPassword(target: string): string {
  if (!isUrl(target)) return target;
  return target
    .replace(/^([^/]*\/\/[^:/@]*):[^/]*@/, '$1@')
    .replace(/(?<=[?&])\w*password=[^&]*&?/gi, '')
    .replace(/[?&]$/, '');
}
