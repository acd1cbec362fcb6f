// What a record shows of the run that led to it: the input, the replies and the rulings on them.

import type { JsonObject, Reply, Ruling } from '../../engine/index.ts';
import { harnessFields, preconditions } from '../../schemas/discussion-parts.ts';
import type { DiscussionRecord } from '../../schemas/discussion-record.ts';
import { hasWords } from './answers.ts';
import type { Exchange, Precondition, Shown } from './data.ts';
import { noted } from './follow-up.ts';
import { listedIn, pickAgainst } from './listed-options.ts';
import { readBackOpening } from './message.ts';
import { holdsReply, replyOf } from './reply-text.ts';
import { preconditionQuestions } from './subject.ts';

/** The schema lets other tools leave `determinedBy` out, or give it where nothing was determined. */
export function determinerOf({
  determinedBy = 'asked',
  answer,
  harness,
  repositories,
}: DiscussionRecord): DiscussionRecord['determinedBy'] {
  return [answer, harness, repositories].some((value) => value !== undefined) ? determinedBy : undefined;
}

/** The reply that one entry of the exchange holds. */
export function replyAt(record: DiscussionRecord, exchange: Exchange, index: number): Reply {
  const { answered } = exchange[index]!;
  if (isRefusal(record, exchange, index)) return { declined: true, text: answered };
  const reply = replyOf(answered);
  return isSomethingElse(record, exchange, index) ? { ...reply, other: true } : reply;
}

/** The exchange does not mark a reply that came as "something else". It shows in that it settled as it was. */
function isSomethingElse(
  { other, answer, harness }: DiscussionRecord,
  exchange: Exchange,
  index: number,
): boolean {
  const { asked, answered } = exchange[index]!;
  const text = replyOf(answered).text?.trim();
  const isReadBack = exchange[index + 1]?.asked.includes(readBackOpening) === true;
  return (
    text !== undefined && text === (other ? answer : harness) && listedIn(asked).length > 0 && !isReadBack
  );
}

/** A record does not mark a decline that came with words. It shows in that the discussion ends with no follow-up. */
function isRefusal(record: DiscussionRecord, exchange: Exchange, index: number): boolean {
  const isFirstReply = index === 0 || preconditionIn(exchange[index - 1]) !== preconditionIn(exchange[index]);
  const isLastWord = index === exchange.length - 1 && hasWords(exchange[index]!.answered);
  return isFirstReply && isLastWord && record.outcome === 'unsettled' && determinerOf(record) === undefined;
}

function preconditionIn(entry: Exchange[number] | undefined): Precondition | undefined {
  return preconditions.find((name) => entry?.asked.includes(preconditionQuestions[name]));
}

/** The least input that could have led to the record. */
export function inputOf(record: DiscussionRecord, exchange: Exchange): JsonObject {
  const { stillOpen = [], determinedBy, answeredBy, id, answer, repositories } = record;
  const open = harnessFields.filter((field) => record[field] !== undefined || stillOpen.includes(field));
  const undetermined = preconditions.filter(
    (name) => stillOpen.includes(name) || exchange.some((entry) => preconditionIn(entry) === name),
  );
  const option = open.length > 0 ? repositories?.find(({ role }) => role === 'written-to')?.url : answer;
  // No input allows a default for the harness, so a record that assumes one is left to differ.
  const hasDefault = determinedBy === 'assumed' && option !== undefined && !open.includes('harness');
  return {
    ...(open.length > 0
      ? { open }
      : { id, question: exchange.at(-1)?.asked.trim().split('\n').findLast(hasWords) ?? 'Unknown' }),
    askedOf: answeredBy,
    ...(undetermined.length > 0 && { undetermined }),
    ...(hasDefault && { default: { option, statedIn: 'the record' } }),
    ...(hasDefault &&
      open.length > 0 && { knownRepositories: repositories?.filter(({ role }) => role === 'read-from') }),
  } as JsonObject;
}

/** What the judge must have ruled on a reply, to go by what followed it. */
export function rulingOf(record: DiscussionRecord, exchange: Exchange, data: Shown): string | Ruling {
  const { stillOpen, reply, replyCount, open, options } = data;
  const [entry, ...later] = exchange.slice(data.exchange.length - 1);
  // Words that ended the discussion with no follow-up and no answer were a refusal.
  const unsettled = !replyCount && later.length === 0 ? 'declined' : 'unclear';
  const precondition = preconditions.find((name) => stillOpen.includes(name));
  if (precondition) {
    const hasMovedOn = later.length > 0 && preconditionIn(later[0]) !== precondition;
    return hasMovedOn ? { choice: 'settles it', output: { answer: reply.text?.trim() } } : unsettled;
  }
  if (determinerOf(record) !== 'asked') return unsettled;

  const { answer, harness, repositories } = record;
  const values = { answer, harness, repositories };
  if (later.some(holdsReply)) {
    // The follow-up says which part this reply settled. The rest is read back, so that the next reply can confirm it.
    const part = harnessFields.find((field) => later[0]!.asked.includes(noted[field]));
    if (part === undefined) return { choice: 'unclear', output: { suggest: open ? values : answer } };
    const { [part]: settled, ...suggest } = values;
    return { choice: 'settles it', output: { [part]: settled, suggest } };
  }
  // Without the input the guard knows no options, so an exact pick is looked for in the message's own list.
  const picked = options.length === 0 && !reply.other ? pickAgainst(answer ?? harness, entry!) : undefined;
  const corrected = picked === undefined ? {} : { [open ? 'harness' : 'answer']: picked };
  return { choice: 'settles it', output: { ...values, ...corrected } };
}
