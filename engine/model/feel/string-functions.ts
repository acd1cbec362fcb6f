import { FeelDuration, FeelRange } from 'feelin';
import { Fault } from './fault.ts';
import { checkSize, sizeOf } from './limits.ts';
import { patternOf, replaced, split } from './patterns.ts';
import {
  aListOf,
  anything,
  aString,
  aWholePart,
  indexAt,
  nullable,
  optional,
  signature,
  type Functions,
  type Signature,
} from './signature.ts';
import { temporalText } from './temporal-text.ts';
import { isMoment } from './temporal.ts';
import { describe, isContext, isList, type Value } from './values.ts';

/** A string inside a list or a context is quoted. */
function textOf(value: Value): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'number' && String(value).includes('e'))
    return value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 17 });
  if (typeof value !== 'object' || value === null) return String(value);
  if (isMoment(value) || value instanceof FeelDuration) return temporalText(value);
  if (isList(value)) return `[${value.map(textOf).join(', ')}]`;
  if (value instanceof FeelRange) return rangeText(value);
  if (!isContext(value)) throw new Fault('wrong', `${describe(value)} has no text`);
  const entries = Object.entries(value).map(
    ([key, entry]) => `${/\W/.test(key) ? textOf(key) : key}: ${textOf(entry ?? null)}`,
  );
  return `{${entries.join(', ')}}`;
}

function rangeText({ start, end, 'start included': hasStart, 'end included': hasEnd }: FeelRange): string {
  if (start === null) return `${hasEnd ? '<=' : '<'} ${textOf(end)}`;
  if (end === null) return `${hasStart ? '>=' : '>'} ${textOf(start)}`;
  return `${hasStart ? '[' : '('}${textOf(start)}..${textOf(end)}${hasEnd ? ']' : ')'}`;
}

/** Positions count characters, not UTF-16 units. A length may reach past the end. */
function substring(text: string, position: number, length: number): string | undefined {
  const characters = Array.from(text);
  const start = indexAt(position, characters.length);
  return start === undefined || length < 0 ? undefined : characters.slice(start, start + length).join('');
}

export function joinedText(list: readonly (string | null)[], delimiter: string): string {
  checkSize(list.length * sizeOf(delimiter));
  return list.filter((item) => item !== null).join(delimiter);
}

export const ofString = (of: (string: string) => Value): Signature =>
  signature({ string: aString }, ({ string }) => of(string));
const ofMatch = (of: (string: string, match: string) => Value): Signature =>
  signature({ string: aString, match: aString }, ({ string, match }) => of(string, match));

export const stringFunctions: Functions = {
  string: signature({ from: anything }, ({ from }) =>
    from === null || typeof from === 'string' ? from : textOf(from),
  ),
  'string length': ofString((string) => Array.from(string).length),
  'upper case': ofString((string) => string.toUpperCase()),
  'lower case': ofString((string) => string.toLowerCase()),
  contains: ofMatch((string, match) => string.includes(match)),
  'starts with': ofMatch((string, match) => string.startsWith(match)),
  'ends with': ofMatch((string, match) => string.endsWith(match)),
  'substring before': ofMatch((string, match) => string.slice(0, Math.max(0, string.indexOf(match)))),
  'substring after': ofMatch((string, match) =>
    string.includes(match) ? string.slice(string.indexOf(match) + match.length) : '',
  ),
  substring: signature(
    { string: aString, 'start position': aWholePart, length: optional(aWholePart, Infinity) },
    (given) => substring(given.string, given['start position'], given.length),
  ),
  'string join': signature(
    { list: aListOf(nullable(aString)), delimiter: nullable(aString) },
    ({ list, delimiter }) => joinedText(list, delimiter ?? ''),
  ),
  matches: signature(
    { input: aString, pattern: aString, flags: nullable(aString) },
    ({ input, pattern, flags }) => patternOf(pattern, flags)?.test(input),
  ),
  replace: signature(
    { input: aString, pattern: aString, replacement: aString, flags: nullable(aString) },
    ({ input, pattern, replacement, flags }, evaluation) => {
      const found = patternOf(pattern, flags);
      return found && replaced(input, found, replacement, evaluation);
    },
  ),
  split: signature({ string: aString, delimiter: aString }, ({ string, delimiter }, evaluation) => {
    if (delimiter === '') return Array.from(string);
    const found = patternOf(delimiter, null);
    return found && split(string, found, evaluation);
  }),
};
