import { isDeepStrictEqual } from 'node:util';
import {
  bareYesOrNo,
  confirms,
  hasValue,
  likely,
  none,
  plain,
  readFreeText,
  setsCondition,
  type Reading,
} from '../reader/index.ts';
import { allowsOther, conforms, hasWords, schemaOf } from './answers.ts';
import type { Shown } from './data.ts';
import { exactValues } from './exact-reply.ts';
import { literalValues } from './literal-reply.ts';
import { readListed, takesYesAsAnswer } from './offer.ts';
import { repeats } from './picks.ts';
import { passageIn } from './quote.ts';
import { valuesInWords } from './phrases.ts';
import { readHarnessReply } from './read-harness.ts';
import { readValue } from './read-value.ts';
import { understanding, type Understanding } from './understanding.ts';

/** What the bundled judge makes of a reply. */
export function readReply(data: Shown): Understanding {
  if (data.isLiteral) return { values: literalValues(data) };
  const exact = exactValues(data);
  if (data.open) return readHarnessReply(data, exact);
  if ('answer' in exact) return { values: exact };
  return understanding('answer', readAnswer(data));
}

function readAnswer(data: Shown): Reading<unknown> {
  const { reply, options, readBack } = data;
  const typed = hasWords(reply.text) ? readWords(data, reply.text) : none('blank');
  const isOffered = (id: unknown): boolean => id !== undefined && id === reply.data;
  const isSent =
    conforms(schemaOf(data), reply.data) ||
    options.some(({ id }) => isOffered(id)) ||
    isOffered(readBack?.answer);
  if (!isSent) return typed;
  // Words beside a form are a remark, unless they give another answer or put the form in doubt.
  if (typed.kind === 'plain') return isDeepStrictEqual(typed.value, reply.data) ? typed : none('several');
  return castsDoubt(data, typed) ? likely(reply.data) : plain(reply.data);
}

function castsDoubt({ reply: { text = '', data }, options }: Shown, typed: Reading<unknown>): boolean {
  const namesAnother = options.some(
    ({ id, label }) => id !== data && [id, label].some((name) => passageIn(text, name) !== undefined),
  );
  return namesAnother || setsCondition(text) || (typed.kind === 'none' && typed.gap === 'unsure');
}

function readWords(data: Shown, text: string): Reading<unknown> {
  const { options, question, readBack } = data;
  const schema = schemaOf(data);
  const picked = options.length > 0 ? readListed(data, text, options) : undefined;
  if (readBack && picked?.kind !== 'plain') {
    const isYes = confirms(text, valuesInWords(options, readBack)) && !takesYesAsAnswer({ options, schema });
    if (isYes || repeats(text, readBack.answer)) return plain(readBack.answer);
  }
  if (picked) return readAmongOptions(data, text, picked);
  if (schema !== undefined) return readValue(data, schema);
  // A no to what was read back is not the new answer.
  return readBack && bareYesOrNo(text) !== undefined ? none('yes or no') : readFreeText(text, question);
}

/** An option comes first, then a value for the schema, and last an answer in the person's own words. */
function readAmongOptions(data: Shown, text: string, picked: Reading<string>): Reading<unknown> {
  const value = readBesideOptions(data, text);
  if (picked.kind === 'plain') {
    return value.kind === 'plain' && value.value !== picked.value ? none('several') : picked;
  }
  const own = allowsOther(data) ? readFreeText(text, data.question) : undefined;
  if (own && data.reply.other) return hasValue(own) ? plain(own.value) : own;
  if (value.kind === 'plain') return value;
  if (picked.kind !== 'none' || picked.gap !== 'unread') return picked;
  if (hasValue(value)) return value;
  return own && hasValue(own) ? likely(own.value) : (own ?? picked);
}

/** Any text may conform to a schema for text, so beside options it is only ever read back. */
function readBesideOptions(data: Shown, text: string): Reading<unknown> {
  const schema = schemaOf(data);
  const reading = schema === undefined ? none('unread') : readValue(data, schema);
  return hasValue(reading) && reading.value === text.trim() ? likely(reading.value) : reading;
}
