import { aside } from './asides.ts';
import { givesOption } from './choosing.ts';
import { readFreeText } from './free-text.ts';
import { isWordOf, occursIn, rule } from './grammar.ts';
import { readMentions } from './mentions.ts';
import { hasValue, likely, none, type Reading } from './reading.ts';
import { tokensOf, wordsOf } from './tokens.ts';
import * as word from './words.ts';
import { bareYesOrNo } from './yes-or-no.ts';

const everyday = rule`
  ${aside} | ${word.functionWord} | ${word.auxiliary} | ${word.choosing} | ${word.getting} | ${word.wanting}
  | ${word.emphasis} | ${word.negation}`;

const mostWordsInName = 3;

/** A name that is on no list, such as "owl" in "use owl, please". Among other words, the whole text is likely. */
export function readName(text: string, question: string): Reading<string> {
  const whole = readFreeText(text, question);
  if (!hasValue(whole)) return whole;
  if (bareYesOrNo(text) !== undefined) return none('yes or no');
  const tokens = tokensOf(text);
  const words = tokens.map((token) => token.word);
  if (!/[\p{L}\p{N}]/u.test(text)) return none('unread');
  if (words.length === 1 || (words.length <= mostWordsInName && !occursIn(everyday, { words }))) return whole;
  const inQuestion = new Set(wordsOf(question));
  const names = tokens.flatMap(({ word: each, typed }, at) =>
    /[\p{L}\p{N}]/u.test(each) && !inQuestion.has(each) && !isWordOf(everyday, each)
      ? { value: typed, span: [at, at + 1] as const }
      : [],
  );
  if (names.length === 0) return none('unread');
  // "The usual one" describes a thing, and does not name it.
  if (names.length > 1 || occursIn(word.determiner, { words })) return likely(whole.value);
  return readMentions({ text, words }, question, names, givesOption);
}
