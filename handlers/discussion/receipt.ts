import type { Receipt } from '../../engine/api/bundle.ts';
import type { Json, Question } from '../../engine/index.ts';
import type { DiscussionRecord } from '../../schemas/discussion-record.ts';
import { interpretationNote } from '../wording.ts';
import { sentence, valuesInWords } from './phrases.ts';

/** Says what was understood, or that nothing was settled and what happens now. */
export function receipt(value: Json, { options = [], card }: Question): Receipt {
  const record = value as DiscussionRecord;
  const { outcome, determinedBy } = record;
  const recorded = valuesInWords(options, record);
  if (determinedBy === 'assumed') {
    return {
      isSettled: true,
      text: `The default was assumed, and is recorded as nobody's answer: ${recorded}.`,
    };
  }
  if (outcome === 'settled') {
    return { isSettled: true, text: `Recorded as the answer: ${recorded}.${interpretationNote(record)}` };
  }
  const what = recorded ? `Only a part was settled: ${recorded}.` : 'Nothing was settled.';
  // A question in a user's own words has not said what follows, and its caller may well go on.
  const usual = card?.silence ? 'The work that depends on the answer stops' : 'No answer is assumed';
  const next = card?.ifUnsettled ?? usual;
  return { isSettled: false, text: `${what} ${sentence(next)}` };
}
