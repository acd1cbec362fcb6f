import { isDeepStrictEqual } from 'node:util';
import {
  bareYesOrNo,
  confirms,
  hasValue,
  likely,
  mapReading,
  none,
  plain,
  readFreeText,
  readOption,
  setsCondition,
  type Reading,
} from '../reader/index.ts';
import { allowsOther, conforms, hasWords, schemaOf, validValues } from './answers.ts';
import type { Shown, Values } from './data.ts';
import { literalValues } from './literal-reply.ts';
import { offerOf } from './offer.ts';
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

/** What leaves nothing to judge: an option's id, label or number, or a form that came with no words. */
export function exactValues(data: Shown): Values {
  const { reply, options, open } = data;
  if (!open && options.length === 0 && schemaOf(data) === undefined) return {};
  if (!open && reply.data !== undefined && hasWords(reply.text) && options.length === 0) return {};
  // Where no harness is listed, any text is one to the letter, so only a form can name one exactly.
  const isAnyTextLiteral = open && options.length === 0 && data.stillOpen.includes('harness');
  const literal = literalValues(isAnyTextLiteral ? { ...data, reply: { ...reply, text: '' } } : data);
  return open ? validValues(data, literal, isAnyTextLiteral) : literal;
}

function readAnswer(data: Shown): Reading<unknown> {
  const { reply, options } = data;
  const typed = hasWords(reply.text) ? readWords(data, reply.text) : none('blank');
  const isSent = conforms(schemaOf(data), reply.data) || options.some(({ id }) => id === reply.data);
  if (!isSent) return typed;
  // Words beside a form are a remark, unless they give another answer or set a condition.
  if (typed.kind === 'plain') return isDeepStrictEqual(typed.value, reply.data) ? typed : none('several');
  return setsCondition(reply.text ?? '') ? likely(reply.data) : plain(reply.data);
}

function readWords(data: Shown, text: string): Reading<unknown> {
  const { options, question, readBack, reply } = data;
  const schema = schemaOf(data);
  const picked =
    options.length === 0
      ? undefined
      : mapReading(readOption(text, offerOf(data, options)), (index) => options[index]!.id);
  if (readBack && picked?.kind !== 'plain') {
    // An answer outside the options is offered as one more option, whose id it is.
    if (confirms(text) || (picked && text.trim() === readBack.answer)) return plain(readBack.answer);
    if (!picked && schema === undefined && bareYesOrNo(text) !== undefined) return none('yes or no');
  }
  if (picked === undefined)
    return schema === undefined ? readFreeText(text, question) : readValue(data, schema);

  const given = schema === undefined ? undefined : readValue(data, schema);
  // Any text may conform to a schema for text, so beside options it is only ever read back.
  const own = given && hasValue(given) && given.value === text.trim() ? likely(given.value) : given;
  if (picked.kind === 'plain')
    return own?.kind === 'plain' && own.value !== picked.value ? none('several') : picked;
  if (reply.other && allowsOther(data)) {
    const other = readFreeText(text, question);
    return hasValue(other) ? plain(other.value) : other;
  }
  if (own?.kind === 'plain') return own;
  if (picked.kind !== 'none' || picked.gap !== 'unread') return picked;
  if (own && hasValue(own)) return own;
  const other = allowsOther(data) ? readFreeText(text, question) : picked;
  return hasValue(other) ? likely(other.value) : other;
}
