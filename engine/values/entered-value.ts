// What a person typed, as a value. Every channel keeps one rule: it arrives as entered, or they are told why it cannot.

import { tryParseJson, type Json } from './json.ts';
import { day, readTime } from './written-time.ts';

export type Entry<Value = Json> =
  | { readonly value: Value; readonly problem?: undefined }
  | { readonly value?: undefined; readonly problem: string };

/** `type` is the schema's. Without one, numbers, true, false and JSON count as such, and the rest is text. */
export function enteredValue(text: string, type?: string): Entry {
  if (type === 'number' || type === 'integer') return enteredNumber(text.trim());
  if (text.trim() === '') return { problem: 'This holds only spaces. Type something, or clear it.' };
  return type === 'string' ? { value: text } : untypedValue(text.trim());
}

const numberFormat = /^[+-]?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?$/i;

function enteredNumber(word: string): Entry {
  if (numberFormat.test(word)) {
    const problem = lossIn(word);
    return problem === undefined ? { value: Number(word) } : { problem };
  }
  if (/^[+-]?0\d+(\.\d+)?$/.test(word))
    return { problem: 'A number cannot keep zeros at its start. Leave them out.' };
  // 1,250 is one number in London and another in Rome.
  if (/^[+-]?\d[\d\s.,'’_]*$/.test(word))
    return { problem: 'Use a point for decimals, and nothing between thousands, as in 1250.75.' };
  return { problem: 'Enter a number, in digits only.' };
}

function untypedValue(word: string): Entry {
  if (/^(true|false)$/i.test(word)) return { value: word.toLowerCase() === 'true' };
  if (numberFormat.test(word)) {
    const { value, problem } = enteredNumber(word);
    return problem === undefined ? { value } : { problem: `${problem} In quotes, it is kept as text.` };
  }
  return /^(["[{]|null$)/.test(word) && tryParseJson(word) !== undefined
    ? enteredJson(word)
    : { value: word };
}

export const tooManyDigits = 'has more digits than can be stored, and would be rounded.';

/** JSON's numbers are doubles. One is kept if it is written out again with the digits that were typed. */
function lossIn(word: string, name = 'This number'): string | undefined {
  const value = Number(word);
  if (!Number.isFinite(value)) return `${name} is too large to be stored.`;
  return digitsOf(word) === digitsOf(String(value)) ? undefined : `${name} ${tooManyDigits}`;
}

function digitsOf(number: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/e.*|\./gi, ''))?.[0] ?? '';
}

/** In valid JSON: a string with the colon that makes it a name, a number, or a brace. */
const jsonTokens = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|(-?\d[\d.e+-]*)|[{}]/gi;

/** `JSON.parse` rounds numbers and drops the first of two equal names in silence. */
export function enteredJson(text: string): Entry {
  const value = tryParseJson(text);
  if (value === undefined)
    return { problem: 'This is not JSON. Put text and names in double quotes, and close every bracket.' };
  const names: Set<Json | undefined>[] = [];
  for (const [token, string = '', colon, number] of text.matchAll(jsonTokens)) {
    const loss = number && lossIn(number, `The number ${number.slice(0, 40)}`);
    if (loss) return { problem: `${loss} In quotes, it is kept as text.` };
    if (token === '{') names.push(new Set());
    if (token === '}') names.pop();
    if (colon === undefined) continue;
    if (names.at(-1)!.has(tryParseJson(string)))
      return { problem: `The name ${string.slice(0, 80)} is there twice, and only one can be kept.` };
    names.at(-1)!.add(tryParseJson(string));
  }
  return { value };
}

/** What this machine's clocks show at an instant, as milliseconds since they showed 1970. */
export function wallTimeAt(instant: number): number {
  const date = new Date(instant);
  const midnight = new Date(0).setUTCFullYear(date.getFullYear(), date.getMonth(), date.getDate());
  return new Date(midnight).setUTCHours(
    date.getHours(),
    date.getMinutes(),
    date.getSeconds(),
    date.getMilliseconds(),
  );
}

/** When this machine's clocks show a date and time, earliest first: twice in the hour in which they go back. */
export function enteredInstants(text: string): Entry<readonly number[]> {
  const wall = readTime(text)?.wall;
  if (wall === undefined) return { problem: 'Enter a date and a time, with a year of four digits.' };
  const offsets = new Set([wall - day, wall + day].map((near) => wallTimeAt(near) - near));
  const value = [...offsets].map((offset) => wall - offset).filter((each) => wallTimeAt(each) === wall);
  if (value.length > 0) return { value };
  return {
    problem: 'The clocks go forward on that day, and skip this time. Enter an earlier or a later one.',
  };
}
