// Whoever is at a terminal is taken for the one who is asked. Where several are asked, that would be a guess.

import { isVote, type Bundle } from '../../../api/bundle.ts';
import type { OpenRequest } from '../../../api/run.ts';
import { personFor } from '../../../present/open-requests.ts';
import { mayAnswer } from '../../../values/audience.ts';
import type { Party } from '../../../values/party.ts';
import { usageError } from '../output/exit-status.ts';
import { isInteractive } from '../output/terminal.ts';

/** Whose word a move on one of these requests is, where `--by` does not say. Silence is nobody's. */
export function personAtTerminal(meant: readonly OpenRequest[], isSilence: boolean): Party | undefined {
  return isInteractive() && !isSilence ? personFor(meant.length === 1 ? meant[0] : undefined) : undefined;
}

export function withoutOthersVotes(
  bundles: readonly Bundle[],
  requests: readonly OpenRequest[],
  by: Party | undefined,
): OpenRequest[] {
  return requests.filter(
    (request) => !isVote(bundles, request.callers) || (by?.id !== undefined && mayAnswer(request, by)),
  );
}

/** `meant` are the requests that go by `name`, which says whose vote it is only if it is a request's id. */
export function checkVoterNamed(
  bundles: readonly Bundle[],
  meant: readonly OpenRequest[],
  name: string | undefined,
  by: Party | undefined,
): void {
  if (by === undefined && meant.some(({ id, callers }) => id !== name && isVote(bundles, callers)))
    throw usageError('expected --by person:NAME, to say whose vote this is, but found none.');
}
