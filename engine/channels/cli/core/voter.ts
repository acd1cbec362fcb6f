// Whoever is at a terminal is taken for the one who is asked. Where several are asked, that would be a guess.

import { isVote, type Bundle } from '../../../api/bundle.ts';
import type { OpenRequest } from '../../../api/run.ts';
import { mayAnswer } from '../../../present/open-requests.ts';
import type { Party } from '../../../values/party.ts';
import { usageError } from '../output/exit-status.ts';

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
