/** For each run, a mark in its journal up to which notices have been delivered. */
export interface Outbox {
  /** Runs, in order of id and after the id `after`, whose `noticeSeq` is past what was `announced`. */
  unannounced(
    after: string,
    limit: number,
  ): Promise<readonly { readonly run: string; readonly announced: number }[]>;
  /** The run's mark; 0 if there is no such run. */
  announced(run: string): Promise<number>;
  /** Never lowers the mark. */
  markAnnounced(run: string, seq: number): Promise<void>;
  /** In a store for many workers: whether this is the one that announces, for as long as it keeps asking. */
  isAnnouncer?(): Promise<boolean>;
}
