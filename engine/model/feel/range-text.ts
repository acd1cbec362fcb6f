import type { FeelRange } from 'feelin';
import { stringIn } from './syntax.ts';
import { readDate, readDateTime, readDuration, readTemporal, readTime } from './temporal-text.ts';
import { order, rangeOf, type Value } from './values.ts';

// The text is often data, so it is matched and never evaluated: each end has to be a literal.

const quoted = String.raw`"(?:[^"\\]|\\.)*"`;
const literal = String.raw`-?(?:\d+(?:\.\d+)?|\.\d+)|@?${quoted}|(?:date and time|date|time|duration)\(${quoted}\)`;
const rangePattern = new RegExp(
  String.raw`^([[(\]])\s*(?:(${literal})\s*)?\.\.\s*(?:(${literal})\s*)?([\])[])$`,
);

/** By what stands before the opening quote. */
const readers: Readonly<Record<string, (text: string) => Value | undefined>> = {
  '': (text) => text,
  '@': readTemporal,
  'date(': readDate,
  'time(': readTime,
  'date and time(': readDateTime,
  'duration(': readDuration,
};

/** `[18..21)`, or `[18..)` for one with no end. Nothing for other text. */
export function readRange(text: string): FeelRange | undefined {
  const [, opening, from, to, closing] = rangePattern.exec(text.trim()) ?? [];
  const [start, end] = [endIn(from), endIn(to)];
  const [hasStart, hasEnd] = [opening === '[', closing === ']'];
  if (start === undefined || end === undefined) return undefined;
  const includesNoEnd = (start === null && hasStart) || (end === null && hasEnd);
  const isBackwards = start !== null && end !== null && order(start, end) > 0;
  if ((start ?? end) === null || includesNoEnd || isBackwards) return undefined;
  return rangeOf(start, end, hasStart, hasEnd);
}

function endIn(text: string | undefined): Value | undefined {
  if (text === undefined) return null;
  const quote = text.indexOf('"');
  if (quote < 0) return Number(text);
  return readers[text.slice(0, quote)]!(stringIn(text.slice(quote, text.lastIndexOf('"') + 1)));
}
