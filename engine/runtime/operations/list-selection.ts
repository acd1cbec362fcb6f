import type { Run } from '../../api/run.ts';
import { keysOf } from '../../values/audience.ts';
import { acceptParty, type Party } from '../../values/party.ts';
import { isSameParty } from '../../values/same-party.ts';
import { keysSeenBy } from '../actor/access.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';

/** Whose runs a listing has. The store's index narrows them down, and `view` has the last word on each. */
export interface Selection {
  readonly parties: readonly string[] | undefined;
  /** It reads the run before it waits for anything. */
  readonly view: (run: LiveRun) => Promise<Run | undefined>;
}

export function selection(
  { settings: { team }, access }: Services,
  openTo?: Party,
  reader?: Party,
): Selection {
  if (openTo !== undefined) acceptParty(openTo, 'openTo', 'INVALID_OPTION');
  // Only the reader's own party has the roles that their credential carries.
  const party = openTo && isSameParty(openTo, reader) ? reader : openTo;
  return {
    parties: party ? keysOf(team.memberOf(party)) : reader && keysSeenBy(team.memberOf(reader)),
    async view(live) {
      const run = live.view();
      if (await access.objection(reader, 'read', { run: live })) return undefined;
      return party === undefined || (await access.openTo(party, run, 1)).length > 0 ? run : undefined;
    },
  };
}
