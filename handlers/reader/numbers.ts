import { givesQuantity } from './choosing.ts';
import { readMentions, type Mention } from './mentions.ts';
import { likely, type Reading } from './reading.ts';
import { wordsOf } from './tokens.ts';
import { tens, units } from './words.ts';

export function readNumber(text: string, question: string): Reading<number> {
  const words = wordsOf(text).flatMap((word) => (/^[a-z]+ty-[a-z]+$/.test(word) ? word.split('-') : word));
  const mentions: Mention<number>[] = [];
  for (let at = 0; at < words.length;) {
    const [value, end = at + 1] = inDigits(words, at) ?? inWords(words, at) ?? [];
    // "No one", "which one" and "one of them" count nothing.
    const isPronoun = words[at] === 'one' && (beforePronoun.has(words[at - 1]!) || words[at + 1] === 'of');
    if (value !== undefined && !isPronoun) mentions.push({ value, span: [at, end] });
    at = end;
  }
  const reading = readMentions({ text, words }, question, mentions, givesQuantity);
  // In much of the world, "1.000" is a thousand.
  return reading.kind === 'plain' && words.some((word) => /^[1-9]\d{0,2}\.\d00$/.test(word))
    ? likely(reading.value)
    : reading;
}

const beforePronoun = new Set(['no', 'the', 'that', 'this', 'which', 'any', 'either', 'some']);

type Found = readonly [value: number, end: number];

function inDigits(words: readonly string[], at: number): Found | undefined {
  if (!/^-?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?$/.test(words[at]!)) return undefined;
  const value = Number(words[at]!.replaceAll(',', ''));
  // A longer number would be rounded, and "0,500" is a half.
  return words[at]!.replace(/\D/g, '').length <= 15 && !words[at]!.startsWith('0,')
    ? [value, at + 1]
    : undefined;
}

const scales = [
  ['million', 1_000_000],
  ['thousand', 1_000],
  ['hundred', 100],
] as const;

/** "Two hundred and five". `level` is the index of the largest scale that may come. */
function inWords(words: readonly string[], at: number, level = 0): Found | undefined {
  const scale = scales[level];
  if (scale === undefined) return belowHundred(words, at);
  const [name, size] = scale;
  const count =
    words[at] === 'a' && words[at + 1] === name ? ([1, at + 1] as const) : inWords(words, at, level + 1);
  if (count === undefined || words[count[1]] !== name) return count;
  const next = count[1] + 1;
  const rest = inWords(words, words[next] === 'and' ? next + 1 : next, level + 1);
  return [count[0] * size + (rest?.[0] ?? 0), rest?.[1] ?? next];
}

function belowHundred(words: readonly string[], at: number): Found | undefined {
  const [unit, ten] = [units.indexOf(words[at]!), tens.indexOf(words[at]!)];
  if (ten < 0) return unit < 0 ? undefined : [unit, at + 1];
  const next = units.indexOf(words[at + 1]!);
  return next >= 1 && next <= 9 ? [(ten + 2) * 10 + next, at + 2] : [(ten + 2) * 10, at + 1];
}
