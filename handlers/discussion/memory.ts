// What `remember` keeps, and what of it comes back.

import { isDeepStrictEqual } from 'node:util';
import type { DecisionSubject, Memory } from '../../engine/api/bundle.ts';
import type { RememberedDecision } from '../../engine/api/decisions.ts';
import type { JsonObject } from '../../engine/index.ts';
import { addDuration, parseDuration } from '../../engine/values/iso-time.ts';
import { isObject } from '../../engine/values/json.ts';
import { foldName } from '../../engine/values/wording.ts';
import type { DiscussionRecord } from '../../schemas/discussion-record.ts';
import { optionsOf } from './answers.ts';
import type { DiscussionData } from './data.ts';
import { decisionsOf, fieldsOf, isDecided } from './decided.ts';
import { valuesInWords } from './phrases.ts';
import { subjectOf } from './subject.ts';

export const memory: Memory = {
  // The discussion comes back here after each precondition, which may have taken days.
  recallsAt: 'A_DetermineContext',

  subjectOf: (data) => rememberedAs(data as DiscussionData),

  recall(found, given, now) {
    const data = given as DiscussionData;
    if (found && isYoungEnough(found, data, now)) {
      const { id: decision, run, at, record } = found;
      const recalled = { ...(record as DiscussionRecord), recalled: { decision, run, at } };
      // Part of a harness record is no use: the answer to the rest would not be remembered, and be asked for each time.
      if (!data.open || isDecided({ ...data, decided: [], recalled })) return { recalled } as JsonObject;
    }
    return data.recalled ? { recalled: null } : undefined;
  },

  wordingOf(record, given) {
    const data = given as DiscussionData;
    const { question, verbatim } = data;
    const { answer, harness } = record as DiscussionRecord;
    const label = optionsOf(data).find(({ id }) => id === (harness ?? answer))?.label;
    return [foldName(question ?? ''), verbatim ?? undefined, foldName(label ?? '')];
  },

  decisionIn(value, given) {
    const [record, data] = [value as DiscussionRecord, given as DiscussionData];
    const subject = rememberedAs(data);
    if (subject === undefined || !wasAnsweredHere(record, data)) return undefined;
    return {
      ...subject,
      question: subjectOf(data).question,
      answer: valuesInWords(optionsOf(data), record),
      answeredBy: record.answeredBy,
      at: data.reply!.at,
    };
  },
};

function rememberedAs({ id, remember, askedOf }: DiscussionData): DecisionSubject | undefined {
  if (typeof id !== 'string' || typeof remember?.scope !== 'string' || !isObject(askedOf)) return undefined;
  return { scope: remember.scope, questionId: id, answeredBy: askedOf };
}

function isYoungEnough({ at }: RememberedDecision, { remember }: DiscussionData, now: number): boolean {
  if (remember?.for === undefined) return true;
  const duration = parseDuration(remember.for);
  return duration !== undefined && now < addDuration(Date.parse(at), duration);
}

/** A record alone proves nothing: it may repeat earlier ones, or come from a replaced step. The guards' data does. */
function wasAnsweredHere(record: DiscussionRecord, data: DiscussionData): boolean {
  const { reply, settled } = data;
  if (!isObject(record) || record.outcome !== 'settled' || record.determinedBy !== 'asked') return false;
  if (!reply || reply.silent || reply.declined || !settled || decisionsOf(data).length > 0) return false;
  return (
    isDeepStrictEqual(record.answeredBy, reply.by) &&
    fieldsOf(data).every((field) => field in settled && isDeepStrictEqual(record[field], settled[field]))
  );
}
