/** What a run does differently by the format that it began in. It keeps these until it ends or is migrated. */
export interface Rules {
  /**
   * The bundled processes take replies literally: a pick has to be exact, any text answers a free question,
   * nothing is read back, and a stated default is applied even if it is hard to undo.
   */
  readonly takesRepliesLiterally: boolean;
  /** A live replay holds the bundled processes to their wording, and to the fields of their records. */
  readonly hasTodaysWording: boolean;
}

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
