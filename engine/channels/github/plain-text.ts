// Text as GitHub's Markdown shows it unchanged. Escaping is not enough: mentions, references and links are found in the
// rendered text, everywhere but in code. So each word that is more than letters or a number goes into a code span.

import { unicodeEscaped } from '../../values/unicode-escape.ts';

const ordinaryWord =
  /^[("'“‘]*(?:[\p{L}\p{M}]+(?:['’-][\p{L}\p{M}]+)*|\d{1,6}(?:[.:,-]\d{1,6})*%?)[)"'”’.,:;?!]*$/u;
/** Seven hexadecimal digits may name a commit, and "www." is a link even with nothing after it. */
const linked = /[a-f\d]{7}|www\./i;
/** They could hide a part of the text, or turn it round. */
const invisible = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
/** GitHub's renderer takes no more than 80 backticks for the fence of a code span. */
const tooManyBackticks = /`{80,}/g;

export function plainText(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(invisible, unicodeEscaped)
    .replace(tooManyBackticks, unicodeEscaped)
    .split('\n')
    .map(plainLine)
    .join('\n');
}

function plainLine(line: string): string {
  const text = line.trim();
  if (text === '') return '';
  const indent = '&nbsp;'.repeat(line.length - line.trimStart().length);
  // Only a code span keeps more than one space.
  if (/\s\s|[^\S ]/.test(text)) return indent + code(text);
  const words = text.split(' ').map((word, at) => {
    if (word === '-') return at === 0 ? '\\-' : word;
    if (!ordinaryWord.test(word) || linked.test(word)) return code(word);
    // As an item of a list, it would be numbered anew.
    return at === 0 ? word.replace(/^(\d+)([.)])$/, '$1\\$2') : word;
  });
  return indent + words.join(' ');
}

function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const fence = '`'.repeat(longest + 1);
  return longest === 0 ? `\`${text}\`` : `${fence} ${text} ${fence}`;
}
