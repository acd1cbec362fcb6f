// The guard of GW_WhatCameBack. Whoever judges, it keeps a guess from being recorded as somebody's word.

import { isDeepStrictEqual } from 'node:util';
import type { Guard, Ruling } from '../../engine/index.ts';
import { isObject } from '../../engine/values/json.ts';
import { listOf } from '../../engine/values/wording.ts';
import { hasWords } from './answers.ts';
import {
  addresseeOf,
  dataOf,
  type DiscussionData,
  type Exchange,
  type Output,
  type Shown,
  type Values,
} from './data.ts';
import { suggestedIn, weigh } from './judged-values.ts';
import { oneLine } from './phrases.ts';
import { passageIn } from './quote.ts';
import { readReply } from './read-reply.ts';
import { reviewing, type Verdict } from './reviewing.ts';
import { exchangeOf, shownOf } from './shown.ts';
import { needsNoAsking, undeterminedIn } from './subject.ts';

export const whatCameBackGuard: Guard<DiscussionData> = {
  instead(context): Ruling | undefined {
    const data = dataOf(context);
    if (needsNoAsking(data)) return { choice: 'settles it', reason: 'It was decided earlier.' };
    if (data.reply?.declined) return { choice: 'declined', output: received(data) };
    if (data.reply?.silent) return { choice: 'no answer', output: received(data) };
    if (!data.readBack) return undefined;
    const shown = shownOf(data);
    if (!isDeepStrictEqual(readReply(shown).values, data.readBack)) return undefined;
    const verdict = settling(data, shown, data.readBack);
    return { choice: 'settles it', reason: 'What was read back was confirmed.', ...verdict };
  },

  show: (context) => shownOf(dataOf(context)),

  review: reviewing(({ is, output }, data) => {
    const fields = isObject(output) ? output : {};
    if (is('settles it')) return reviewAnswer(fields, data);
    if (!is('unclear')) return { output: received(data) };
    return followingUp(data, 'The reply is unclear.', {}, forFollowUp(fields, {}, data, shownOf(data)));
  }),
};

type JudgeOutput = Readonly<Record<string, unknown>>;

function reviewAnswer(output: JudgeOutput, data: DiscussionData): Verdict {
  const shown = shownOf(data);
  const { values, unconfirmed, isInterpreted, correction } = weigh(output, data, shown);
  const quote = isInterpreted ? passageIn(shown.reply.text ?? '', output.quote) : undefined;
  const interpreted = isInterpreted ? { interpreted: quote === undefined ? {} : { quote } } : {};
  if (missingFrom(values, data, shown).length === 0) {
    return { output: settling(data, shown, values, interpreted).output, correction };
  }
  return settling(data, shown, values, interpreted, forFollowUp(output, unconfirmed, data, shown));
}

/** Keeps these values, with `notes` about them. If they leave something open, the question is followed up. */
function settling(
  data: DiscussionData,
  shown: Shown,
  values: Values,
  notes: Output = {},
  followUp: Output = {},
): Verdict {
  const [precondition] = undeterminedIn(data);
  const given = precondition ? { [precondition]: values.answer } : values;
  // V8 is slow to add fields to an object that began as a spread, and every reply comes this way.
  const settled = Object.assign({}, data.settled, given);
  const kept: Output = Object.keys(values).length > 0 ? Object.assign({ settled }, notes) : {};
  const missing = missingFrom(values, data, shown);
  if (missing.length === 0) return { output: Object.assign(kept, received(data)) };
  return followingUp(data, `The ruling gave no valid ${listOf(missing)}.`, kept, followUp);
}

function missingFrom(values: Values, data: DiscussionData, { stillOpen }: Shown): readonly string[] {
  return (undeterminedIn(data).length > 0 ? ['answer'] : stillOpen).filter((field) => !(field in values));
}

function followingUp(data: DiscussionData, reason: string, kept: Output, followUp: Output): Verdict {
  const output = Object.assign({}, kept, received(data));
  if (output.replyCount === 1) return { choice: 'unclear', reason, output: Object.assign(output, followUp) };
  return { choice: 'no answer', reason: `${reason} The one follow-up has been used.`, output };
}

/** A judge's words for the follow-up are cut off here. */
const longestSay = 1_000;

function forFollowUp(
  { suggest, say }: JudgeOutput,
  unconfirmed: Values,
  data: DiscussionData,
  shown: Shown,
): Output {
  if (data.isLiteral) return {};
  return {
    suggested: suggestedIn(suggest, unconfirmed, data, shown),
    say: hasWords(say) ? oneLine(say.slice(0, longestSay)) : undefined,
  };
}

// The guard keeps the exchange, counts the replies and notes a passing, so that no replaced step can lose any.
function received(data: DiscussionData): Output & { exchange: Exchange; replyCount: number } {
  const counted = { exchange: exchangeOf(data), replyCount: (data.replyCount ?? 0) + 1 };
  const { reply, settled } = data;
  if (!reply?.passedTo) return counted;
  const beforePassing = settled && { beforePassing: { by: addresseeOf(data), settled } };
  return { ...counted, passedTo: reply.passedTo, ...beforePassing };
}
