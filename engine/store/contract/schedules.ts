/** Replaces a schedule's mark, if that is still `from`. */
export interface MarkChange {
  readonly schedule: string;
  readonly from: string;
  readonly to: string;
}

/** For each timer start, a mark that says how far it has got. Ids are digests, and marks the runtime's own JSON. */
export interface ScheduleStore {
  marks(): Promise<ReadonlyMap<string, string>>;
  /** False, with nothing written, if the mark is not `from`. Without `from`, there must be none yet. */
  setMark(schedule: string, from: string | undefined, to: string): Promise<boolean>;
}
