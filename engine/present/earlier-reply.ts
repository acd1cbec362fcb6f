import type { Entry } from '../api/entry.ts';
import type { OpenRequest } from '../api/run.ts';
import { isShortened } from '../journal/outline.ts';
import { RequestHistory } from '../journal/request-history.ts';
import { stepIn } from '../journal/request-id.ts';
import { isObject } from '../values/json.ts';
import type { Party } from '../values/party.ts';
import { isSameParty } from '../values/same-party.ts';
import type { Entered } from './offer.ts';

export type EarlierReply = Pick<Entered, 'words' | 'data'>;

/**
 * What this party entered in the reply that a follow-up follows, so that they need not enter it again. Another's
 * reply is not given, since it would be sent in the wrong name, and nor is a pick, which takes one click.
 */
export function earlierReply(
  journal: readonly Entry[],
  { id, card }: OpenRequest,
  party: Party,
): EarlierReply | undefined {
  if (card?.isFollowUp !== true) return undefined;
  const history = new RequestHistory(journal);
  const asked = history.questionOf(id)?.seq ?? 0;
  const last = journal.findLast(
    (entry) => entry.seq < asked && entry.type === 'resolved' && stepIn(entry.request) === stepIn(id),
  );
  if (last?.type !== 'resolved' || !isObject(last.output) || isShortened(last)) return undefined;
  const { how, by } = history.closingOf(last)!;
  if (how !== 'answered' || !isSameParty(by, party)) return undefined;
  const { schema, options = [] } = history.questionOf(last.request) ?? {};
  if (schema !== undefined) return { data: last.output };
  const { text, data } = last.output;
  const isWords = typeof text === 'string' && !options.some((option) => option.id === text);
  return { ...(isWords && { words: text }), ...(data !== undefined && { data }) };
}
