// The guard of GW_WhatCameBack. Whoever judges, it keeps a guess from being recorded as somebody's word.

import { isDeepStrictEqual } from 'node:util';
import { foldName, isObject, listOf, show, type Guard, type Ruling } from '../../engine/index.ts';
import { allowsOther, hasWords, validValues } from './answers.ts';
import { dataOf, type DiscussionData, type Exchange, type Output, type Shown, type Values } from './data.ts';
import { oneLine } from './phrases.ts';
import { exactValues, readReply } from './read-reply.ts';
import { reviewing, type Judged, type Verdict } from './reviewing.ts';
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
    const { values } = readReply(shown);
    if (!isDeepStrictEqual(values, data.readBack)) return undefined;
    const {
      choice = 'settles it',
      reason = 'What was read back was confirmed.',
      output,
    } = settling(data, shown, values, {});
    return { choice, reason, output };
  },

  show: (context) => shownOf(dataOf(context)),

  review: reviewing((judged, data) => {
    if (judged.is('settles it')) return reviewAnswer(judged, data);
    if (!judged.is('unclear')) return { output: received(data) };
    return followingUp(data, 'The reply is unclear.', forFollowUp(judged.output, data, shownOf(data)));
  }),
};

function reviewAnswer({ output }: Judged, data: DiscussionData): Verdict {
  const shown = shownOf(data);
  const exact = exactValues(shown);
  const offered = valuesIn(output, data);
  const plainly = once(() => readReply(shown).values);
  const isIn = (values: Values, field: keyof Values): boolean =>
    isDeepStrictEqual(values[field], offered[field]);
  const listed = data.open || allowsOther(data) ? valuesIn(output, data, false) : offered;

  const values: Values = {};
  const unconfirmed: Values = {};
  const notes: { interpreted?: object; correction?: string } = {};
  for (const field of Object.keys(offered) as (keyof Values)[]) {
    const isPlain = isIn(exact, field) || (!(field in exact) && isIn(plainly(), field));
    if (isPlain) {
      Object.assign(values, { [field]: offered[field] });
    } else if (field in exact || (shown.reply.other && field in plainly())) {
      const own = field in exact ? exact[field] : plainly()[field];
      Object.assign(values, { [field]: own });
      notes.correction = `The reply is exactly ${show(own)}, so the ruling for ${show(offered[field])} does not count.`;
    } else if (field in listed) {
      Object.assign(values, { [field]: offered[field] });
      notes.interpreted = quoteIn(output, shown);
    } else {
      Object.assign(unconfirmed, { [field]: offered[field] });
    }
  }
  const { correction, interpreted } = notes;
  const verdict = settling(data, shown, values, interpreted ? { interpreted } : {}, () =>
    forFollowUp(output, data, shown, unconfirmed),
  );
  return correction && verdict.choice === undefined ? { ...verdict, correction } : verdict;
}

/** Keeps these values. If they leave something open, the question is followed up. */
function settling(
  data: DiscussionData,
  { stillOpen }: Shown,
  values: Values,
  more: Output,
  followUp = (): Output => ({}),
): Verdict {
  const [precondition] = undeterminedIn(data);
  const hasAny = Object.keys(values).length > 0;
  const given = precondition ? { [precondition]: values.answer } : values;
  const kept = hasAny ? { settled: { ...data.settled, ...given }, ...more } : {};
  const missing = (precondition ? ['answer'] : stillOpen).filter((field) => !(field in values));
  if (hasAny && missing.length === 0) return { output: { ...kept, ...received(data) } };
  return followingUp(data, `The ruling gave no valid ${listOf(missing)}.`, { ...kept, ...followUp() });
}

function followingUp(data: DiscussionData, reason: string, { suggested, say, ...kept }: Output): Verdict {
  const output = { ...kept, ...received(data) };
  if (output.replyCount > 1)
    return { choice: 'no answer', reason: `${reason} The one follow-up has been used.`, output };
  return { choice: 'unclear', reason, output: { ...output, suggested, say } };
}

/** The valid values of a judge's output. An answer about a precondition is any text. */
function valuesIn(output: unknown, data: DiscussionData, isOtherAllowed = allowsOther(data)): Values {
  if (undeterminedIn(data).length === 0) return validValues(data, output, isOtherAllowed);
  return isObject(output) && hasWords(output.answer) ? { answer: output.answer } : {};
}

/** A judge's words for the follow-up are cut off here. */
const longestSay = 1_000;

/** What to read back and to say. Nothing is read back against an exact pick. */
function forFollowUp(output: unknown, data: DiscussionData, shown: Shown, unconfirmed: Values = {}): Output {
  if (data.isLiteral || !isObject(output)) return {};
  const { suggest, say } = output;
  const offered = !shown.open ? { answer: suggest } : isObject(suggest) ? suggest : { harness: suggest };
  const exact = exactValues(shown);
  const suggested = Object.entries({ ...unconfirmed, ...valuesIn(offered, data) }).filter(
    ([field, value]) => !(field in exact) || isDeepStrictEqual(exact[field as keyof Values], value),
  );
  return {
    suggested: suggested.length > 0 ? Object.fromEntries(suggested) : undefined,
    say: hasWords(say) ? oneLine(say.slice(0, longestSay)) : undefined,
  };
}

/** A quote is kept only if the reply has those words. */
function quoteIn(output: unknown, { reply }: Shown): { quote?: string } {
  const quote = isObject(output) ? output.quote : undefined;
  return hasWords(quote) && foldName(reply.text ?? '').includes(foldName(quote)) ? { quote } : {};
}

// The guard keeps the exchange and counts the replies, so that no replaced step can lose either.
function received(data: DiscussionData): { exchange: Exchange; replyCount: number } {
  return { exchange: exchangeOf(data), replyCount: (data.replyCount ?? 0) + 1 };
}

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}
