import type { Invariants, JsonObject, PathState } from '../../engine/index.ts';
import type { DiscussionRecord } from '../../schemas/discussion-record.ts';
import type { DiscussionData } from './data.ts';

const askedOf = { kind: 'person' };
const question = { question: 'Which colour?', options: [{ id: 'red' }, { id: 'blue' }], askedOf };
const withDefault = { ...question, default: { option: 'red', statedIn: 'an example' } };

export const examples: readonly JsonObject[] = [
  question,
  { ...withDefault, deadline: 'P1D' },
  { ...withDefault, undetermined: ['role'] },
  { open: ['harness', 'repositories'], candidates: ['bootstrap', 'cat-harness'], askedOf },
];

type Rule = (record: DiscussionRecord, data: DiscussionData) => boolean;

const ofRecord =
  (rule: Rule) =>
  ({ output, data }: PathState): boolean =>
    output === undefined || rule(output as DiscussionRecord, data as DiscussionData);

/** The rules that must hold however the diagram is redrawn, and whoever handles or judges its steps. */
export const invariants: Invariants = {
  'a default is applied only after silence': ofRecord(
    ({ determinedBy }, { reply, replyCount }) =>
      determinedBy !== 'assumed' || (reply?.silent === true && replyCount === 1),
  ),
  'what is recorded as asked was answered': ofRecord(
    ({ determinedBy, exchange }) =>
      determinedBy !== 'asked' ||
      exchange.some(({ answered }) => answered !== undefined && answered !== '[declined]'),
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
