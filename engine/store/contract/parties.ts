import { escaped } from './escaped.ts';
import type { RunRow } from './journals.ts';

/** The key of an unfinished run of format 1, until `setParties` or a commit gives it its own. Every listing finds it. */
export const unknownParties = '?';

/**
 * The only key of an unfinished run that would have more than `mostParties`, which each commit would have to write
 * again. Every listing finds it.
 */
export const manyParties = '*';
export const mostParties = 200;

/** An index entry has a limit on its size. Keys that begin alike only make a listing read a run too many. */
const longestKey = 200;

const storedKeys = (keys: readonly string[]): string[] => [
  ...new Set(keys.map((key) => escaped(key.slice(0, longestKey)))),
];

/** In one order, so that a commit that changes none of them leaves the index alone. */
export function storedParties({ parties = [] }: Pick<RunRow, 'parties'>): string[] | undefined {
  return parties.length === 0 ? undefined : storedKeys(parties).sort();
}

export function soughtParties(keys: readonly string[]): string[] {
  return [...storedKeys(keys), unknownParties, manyParties];
}
