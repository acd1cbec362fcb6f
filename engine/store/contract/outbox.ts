/** The `noticeSeq` of a run that cannot be read, as while it is being copied. It is in no outbox. */
export const noNotices = -1;

/** The entries that a hook may want to hear of: only questions, their reminders and notes, or any. */
export type OutboxScope = 'questions' | 'any';

/** The SQL condition on a run's row for the scope `any`. A query has to repeat its index's condition to use it. */
export const hasMoved = `seq > announced_seq AND notice_seq != ${noNotices}`;

/** For each run, a mark in its journal up to which notices have been delivered. */
export interface Outbox {
  /** Runs, in order of id and after the id `after`, that have such entries past what was `announced`. */
  unannounced(
    after: string,
    limit: number,
    scope?: OutboxScope,
  ): Promise<readonly { readonly run: string; readonly announced: number }[]>;
  /** The run's mark; 0 if there is no such run. */
  announced(run: string): Promise<number>;
  /** Never lowers the mark. */
  markAnnounced(run: string, seq: number): Promise<void>;
  /** In a store for many workers: whether this is the one that announces, for as long as it keeps asking. */
  isAnnouncer?(): Promise<boolean>;
}
