import { isDeepStrictEqual } from 'node:util';
import type { Invariants } from '../../engine/api/testing.ts';
import type { JsonObject } from '../../engine/index.ts';
import type { DiscussionRecord } from '../../schemas/discussion-record.ts';
import { invariantOf } from '../declaring.ts';
import { isAnswer, optionsOf } from './answers.ts';
import type { DiscussionData } from './data.ts';
import { pickedIn } from './picks.ts';
import { readReply } from './read-reply.ts';
import { holdsReply } from './reply-text.ts';
import { shownOf } from './shown.ts';

const askedOf = { kind: 'person' };
const question = { question: 'Which colour?', options: [{ id: 'red' }, { id: 'blue' }], askedOf };
const withDefault = { ...question, default: { option: 'red', statedIn: 'an example' } };

export const examples: readonly JsonObject[] = [
  question,
  { ...withDefault, deadline: 'P1D' },
  { ...withDefault, undetermined: ['role'] },
  { ...question, other: true },
  { open: ['harness', 'repositories'], candidates: ['bootstrap', 'cat-harness'], askedOf },
];

const ofRecord = invariantOf<DiscussionRecord, DiscussionData>;

/** Where two things are asked, the harness may have come in the first reply, which the data no longer has. */
function mayBeFromFirstReply({ open, replyCount }: DiscussionData): boolean {
  return open?.length === 2 && replyCount === 2;
}

/** The option that the last reply picks by its id, label or number, if that reply settled something. */
function lastPick(data: DiscussionData): string | undefined {
  const { reply, settled } = data;
  // After the harness, the "1" that confirms the repositories is no pick of a harness.
  if (!settled || !reply || reply.other || reply.data !== undefined || mayBeFromFirstReply(data))
    return undefined;
  return pickedIn(reply.text ?? '', optionsOf(data))?.id;
}

/** The rules that must hold however the diagram is redrawn, and whoever handles or judges its steps. */
export const invariants: Invariants = {
  'a default is applied only after silence': ofRecord(
    ({ determinedBy }, { reply, replyCount }) =>
      determinedBy !== 'assumed' || (reply?.silent === true && replyCount === 1),
  ),
  'what is recorded as asked was answered': ofRecord(
    ({ determinedBy, exchange }) => determinedBy !== 'asked' || exchange.some(holdsReply),
  ),
  'what is hard to undo is never assumed': ofRecord(
    ({ determinedBy, answer }, data) =>
      determinedBy !== 'assumed' ||
      !optionsOf(data).some(({ id, hardToUndo }) => id === answer && hardToUndo),
  ),
  'an exact pick is never recorded as another answer': ofRecord(({ answer, harness }, data) => {
    const recorded = answer ?? harness;
    const picked = lastPick(data);
    return recorded === undefined || picked === undefined || recorded === picked;
  }),
  'an answer that the reply does not plainly give is marked as interpreted': ofRecord(
    ({ answer, interpreted }, data) =>
      data.settled?.answer === undefined ||
      interpreted !== undefined ||
      isDeepStrictEqual(answer, readReply(shownOf({ ...data, settled: null })).values.answer),
  ),
  'an answer outside the options was sent as one, or read back': ofRecord(
    ({ answer, harness, other }, data) => {
      const given = data.settled?.answer ?? data.settled?.harness;
      if (given === undefined || isAnswer(data, answer ?? harness)) return true;
      const isAllowed = data.open !== undefined || (other === true && data.other === true);
      const wasReadBack = (data.readBack?.answer ?? data.readBack?.harness) === given;
      return isAllowed && (data.reply?.other === true || wasReadBack || mayBeFromFirstReply(data));
    },
  ),
  'a decline settles nothing': ofRecord(
    ({ outcome }, { reply }) => !reply?.declined || outcome === 'unsettled',
  ),
  'nothing is settled while a precondition is open': ofRecord(
    ({ outcome }, { undetermined }) => outcome === 'unsettled' || !undetermined?.length,
  ),
  'a question has at most one follow-up': ({ data, open }) =>
    ((data as DiscussionData).replyCount ?? 0) + Number(open.includes('A_Answer')) <= 2,
};
