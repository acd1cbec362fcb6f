import { inspect } from 'node:util';
import { maxRemarkLength } from './limits.ts';

/** A name as people compare names: whatever its case, spacing, Unicode form or kind of apostrophe. */
export function foldName(name: string): string {
  if (/^[\w-]*$/.test(name)) return name.toLowerCase();
  return singleSpaced(name.normalize('NFKC').replace(/[‘’‛ʼ`′]/g, "'")).toLowerCase();
}

/** On one line, with one space between words and none around them. */
export function singleSpaced(text: string): string {
  // A lone space is not matched, so most text is given back without being copied.
  return text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** `1 entry`, `3 entries` */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

const longestShown = 120;

/** A value as a message shows it: quoted, on one line, and cut short. */
export function show(value: unknown): string {
  if (value === undefined) return 'nothing';
  if (typeof value === 'string') return showText(value);
  return cutShort(
    inspect(value, { breakLength: Infinity, depth: 2, maxArrayLength: 5, maxStringLength: 40 }),
  );
}

/** `show` for a text. It needs nothing of Node, so the page can use it. */
export function showText(text: string): string {
  return cutShort(JSON.stringify(text.slice(0, longestShown + 1)));
}

function cutShort(text: string): string {
  return text.length > longestShown ? `${text.slice(0, longestShown)}…` : text;
}

/** The text, or its beginning and how much is left out. */
export function clipped(text: string, longest: number = maxRemarkLength): string {
  if (text.length <= longest) return text;
  const kept = text.slice(0, longest).replace(/\p{Surrogate}$/u, '');
  // A slice alone would keep all of the text in memory.
  return structuredClone(`${kept}… (${text.length - kept.length} more characters)`);
}

/** Text from outside on one line, without control characters, and cut short. Anything else is `undefined`. */
export function shortLine(text: unknown, longest: number): string | undefined {
  if (typeof text !== 'string') return undefined;
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
  if (line.length <= longest) return line || undefined;
  return `${line.slice(0, longest - 1).replace(/\p{Surrogate}$/u, '')}…`;
}

const mostListed = 12;

/** `"a", "b" or "c"` */
export function listOf(values: readonly unknown[], conjunction: 'or' | 'and' = 'or'): string {
  const shown = values.slice(0, mostListed).map(show);
  if (values.length > mostListed) shown.push(`${values.length - mostListed} more`);
  return joinWords(shown, conjunction) || 'nothing';
}

/** `a, b or c` */
export function joinWords(words: readonly string[], conjunction: 'or' | 'and'): string {
  return words.length > 1
    ? `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`
    : (words[0] ?? '');
}

/** ` Did you mean "yes"?`, or nothing when no candidate is near. */
export function didYouMean(found: string, candidates: Iterable<string>): string {
  const near = nearest(found, candidates);
  return near === undefined ? '' : ` Did you mean ${show(near)}?`;
}

export function nearest(found: string, candidates: Iterable<string>): string | undefined {
  if (found.length > longestShown) return undefined;
  const typed = foldName(found);
  let best: string | undefined;
  let least = Math.max(1, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) >= least) continue;
    const distance = editDistance(typed, foldName(candidate));
    if (distance < least) [best, least] = [candidate, distance];
  }
  return best;
}

/** Insertions, deletions, changes and swaps of neighbours each count as one edit. */
export function editDistance(from: string, to: string): number {
  let older: number[] = [];
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let i = 1; i <= from.length; i++) {
    const row = [i];
    for (let j = 1; j <= to.length; j++) {
      const swapped = i > 1 && j > 1 && from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1];
      const changed = above[j - 1]! + (from[i - 1] === to[j - 1] ? 0 : 1);
      row.push(Math.min(above[j]! + 1, row[j - 1]! + 1, changed, swapped ? older[j - 2]! + 1 : Infinity));
    }
    [older, above] = [above, row];
  }
  return above[to.length]!;
}

export function countBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
