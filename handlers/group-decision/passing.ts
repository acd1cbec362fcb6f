import type { Bundle } from '../../engine/api/bundle.ts';
import { describeParty } from '../../engine/values/party.ts';
import type { GroupData } from './data.ts';
import { identityOf, votesOf } from './tally.ts';

/** The tally would count them once all the same, so the vote that was passed to them would be lost. */
export const objectionToPassing: Bundle['objectionToPassing'] = ({ call, data, asked, to }) => {
  if (call !== 'A_AskMember') return undefined;
  const voters = votesOf(data as GroupData).map(({ answeredBy }) => answeredBy);
  return [...asked, ...voters].some((party) => identityOf(party) === identityOf(to))
    ? `${describeParty(to)} has a vote in this decision already, and nobody counts twice.`
    : undefined;
};
