import { foldName } from '../../engine/values/wording.ts';
import { contractions, units } from './words.ts';

export interface Token {
  /** In lower case. Every mark that only parts words is `,`. */
  readonly word: string;
  /** As it was typed, for names and addresses. */
  readonly typed: string;
}

/**
 * Characters in a reply that is read as everyday English. A longer one is not refused, but picks nothing unless it
 * is exact.
 *
 * Only its beginning is read, so reading takes bounded time.
 */
export const mostCharacters = 2_000;

const address = String.raw`(?:[a-z][a-z\d+]{1,9}:\/\/|(?:~|\.{1,2})?\/|[a-z]:\\)[^\s,;<>"'${'`'}()]*(?<![.!?:*])`;
const groupedNumber = String.raw`-?\d{1,3}(?:,\d{3})+(?![\d,])(?:\.\d+)?`;
const letters = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}]*`;
const joinedWord = String.raw`(?:(?<![^\s(])[-.](?=\d))?${letters}(?:(?:['’/:@_-]|(?<!\b(?:yes|no))\.|(?<=\d),(?=\d))${letters})*\/?`;
// V8 takes milliseconds to compile Unicode classes, and does so only when the pattern is first used.
const tokenPattern = String.raw`${address}|${groupedNumber}|${joinedWord}|\.{3}|\n|\S`;
let pattern: RegExp | undefined;

const struckOut = /~~[^~\n]+~~/g;
const ignored = /^(?:[*_`"'“”‘’«»]|\p{Default_Ignorable_Code_Point}|\p{Emoji_Modifier})$/u;
const pauses = new Set(',.;:!()-–—\n。');

/** Words and marks, with contractions spelt out, and without emphasis, quotes and what is struck out. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  const kept = text.slice(0, mostCharacters).replace(struckOut, ' ');
  for (const typed of kept.match((pattern ??= new RegExp(tokenPattern, 'giu'))) ?? []) {
    if (ignored.test(typed)) continue;
    const folded = typed === '\n' ? typed : foldName(typed);
    for (const word of pauses.has(folded) ? [','] : speltOut(folded)) tokens.push({ word, typed });
  }
  return tokens;
}

export function wordsOf(text: string): string[] {
  return tokensOf(text).map(({ word }) => word);
}

/** The whole number that a word spells or begins with, as "seven", "7th" and "7:30" do. */
export function numberIn(word: string): number | undefined {
  const number = /^\d/.test(word) ? Number.parseInt(word, 10) : units.indexOf(word);
  return number < 0 ? undefined : number;
}

const endings = { "n't": 'not', "'d": 'would', "'ll": 'will', "'ve": 'have', "'re": 'are', "'m": 'am' };

function speltOut(word: string): readonly string[] {
  const listed = contractions.get(word.replace("'", ''));
  // Without their apostrophe, "I'd" and "we'll" would be other words, so they are left to their endings.
  if (listed) return listed;
  if (!word.includes("'")) return [word];
  const ending = Object.entries(endings).find(([short]) => word.endsWith(short));
  return ending ? [word.slice(0, -ending[0].length), ending[1]] : [word];
}
