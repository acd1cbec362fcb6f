/** The store's values of this space are the marks, each under a digest of its timer start. */
export const scheduleSpace = 'schedules';

/** How far a timer start has got. Times are milliseconds. */
export interface Mark {
  /**
   * For each version of the timer, by its digest: when the store first had it. Its times count from then. During a
   * rollout there are workers on two versions, and neither may set the other's back.
   */
  readonly since: Readonly<Record<string, number>>;
  /** When a run was last started. That stands for every time up to then, in any version. */
  readonly last?: number;
}

export function parseMark(text: string | undefined): Mark {
  return text === undefined ? { since: {} } : (JSON.parse(text) as Mark);
}

/** A mark that is as far as both, so that no time starts a run in two stores. */
export function mergeMarks(copied: string, there: string | undefined): string {
  const [source, target] = [parseMark(copied), parseMark(there)];
  const last = (target.last ?? -Infinity) > (source.last ?? -Infinity) ? target.last : source.last;
  return JSON.stringify({ since: { ...target.since, ...source.since }, last } satisfies Mark);
}
