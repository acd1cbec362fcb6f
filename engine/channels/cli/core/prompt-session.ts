import type { CompleteOptions, Parley } from '../../../api/parley.ts';
import type { Notes } from '../output/notes.ts';

/** What the picker works with. */
export interface PromptSession {
  readonly parley: Parley;
  readonly notes: Notes;
  /** Goes with whatever is picked. */
  readonly call: CompleteOptions;
  readonly stop: AbortSignal;
  /** Collects the requests whose prompt was shown. */
  readonly seen: Set<string>;
}
