import type { ScheduleStore } from '../../store/contract/schedules.ts';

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

/** Brings each mark of `to` as far as that of `from`, so that no time starts a run in both. */
export async function copyMarks(from: ScheduleStore, to: ScheduleStore): Promise<void> {
  for (const [id, text] of await from.marks()) {
    const source = parseMark(text);
    for (let isSet = false; !isSet;) {
      const there = (await to.marks()).get(id);
      const target = parseMark(there);
      const last = (target.last ?? -Infinity) > (source.last ?? -Infinity) ? target.last : source.last;
      const merged: Mark = { since: { ...target.since, ...source.since }, last };
      isSet = await to.setMark(id, there, JSON.stringify(merged));
    }
  }
}
