import type { Entry } from '../../api/entry.ts';
import type { Observer } from '../../machine/execution-context.ts';
import type { Difference } from '../../runtime/offline/difference.ts';
import type { VirtualClock } from '../../runtime/offline/virtual-clock.ts';
import type { Json } from '../../values/json.ts';

/** What one replay is given. */
export interface ReplayContext {
  readonly isLive: boolean;
  /** The elements that keep their recorded results though it is live. */
  readonly kept: ReadonlySet<string>;
  /** False for a run that began in an earlier format, even if it has been migrated since. */
  readonly hasTodaysWording: boolean;
  readonly observer: Observer;
  /** What the user's functions have returned in this replay, by request. */
  readonly results: Map<string, unknown>;
  /** The one that the deployment was loaded with. */
  readonly clock: VirtualClock;
}

/** What one replay gives. */
export interface Replayed {
  readonly difference: Difference | undefined;
  readonly unchecked: readonly string[];
  readonly journal: readonly Entry[];
  /** What would be recorded today, or why the recording must not be written over. */
  rerecord():
    { readonly entries: readonly Entry[] } | { readonly record: Json } | { readonly refusal: string };
}
