import type { CompleteOptions, Parley } from '../../../api/parley.ts';
import type { OpenRequest } from '../../../api/run.ts';
import type { Party } from '../../../values/party.ts';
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

/** What is typed at a terminal is a person's word: that of the one asked, only if a person was asked. */
export function typedBy(request: OpenRequest | undefined): Party {
  return request?.askedOf?.kind === 'person' ? request.askedOf : { kind: 'person' };
}
