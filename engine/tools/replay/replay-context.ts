import type { Observer } from '../../machine/execution-context.ts';

/** What one replay is given. */
export interface ReplayContext {
  readonly isLive: boolean;
  /** False for a run that began in an earlier format, even if it has been migrated since. */
  readonly hasTodaysWording: boolean;
  readonly observer: Observer;
  /** What the user's functions have returned in this replay, by request. */
  readonly results: Map<string, unknown>;
  readonly setTime: (now: number) => void;
}
