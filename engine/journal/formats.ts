import type { Rules } from '../api/bundle.ts';

/** The format of a new run. */
export const journalFormat = 2;

/** The only place that tells formats apart by their number. */
const rulesByFormat: ReadonlyMap<number, Rules> = new Map([
  [1, { takesRepliesLiterally: true, hasTodaysWording: false }],
  [2, { takesRepliesLiterally: false, hasTodaysWording: true }],
]);

/** Newest first. */
export const journalFormats: readonly number[] = [...rulesByFormat.keys()].reverse();

/** Where format 1 stored no number, in a snapshot, it is that. */
export const firstFormat = 1;

export function rulesOf(format: number): Rules {
  return rulesByFormat.get(format) ?? rulesByFormat.get(firstFormat)!;
}
