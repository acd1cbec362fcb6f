import { own } from './json.ts';
import { joinWords } from './wording.ts';

type Noun = readonly [one: string, many: string];

const ranges: Readonly<Record<string, Noun>> = {
  '0-9': ['digit', 'digits'],
  'A-Z': ['capital letter (A–Z)', 'capital letters (A–Z)'],
  'a-z': ['small letter (a–z)', 'small letters (a–z)'],
};
const letters: Noun = ['letter (A–Z)', 'letters (A–Z)'];

/** A set or one character, and how often it comes. */
const piece = /(\\d|\[(?!\^)[^[\]]+\]|\\[^\p{L}\d]|[^\\^$.|?*+()[\]{}])([?*+]|\{\d+(?:,\d*)?\})?/guy;
const setMember = /\\d|\\?.-[^]|\\?./gu;

/**
 * What a schema's `pattern` asks for, such as `"T-", then 4 digits`. Only for a row of plain sets and characters
 * from ^ to $: with groups or alternatives, words would be no clearer than the expression.
 */
export function patternInWords(pattern: string): string | undefined {
  const body = /^\^(.+)\$$/u.exec(pattern)?.[1] ?? '';
  const pieces = [...body.matchAll(piece)];
  if (body === '' || pieces.map(([whole]) => whole).join('') !== body) return undefined;
  const parts: (string | { literal: string })[] = [];
  for (const [, what, times] of pieces) {
    const isSet = what === '\\d' || what!.startsWith('[');
    const last = parts.at(-1);
    if (!isSet && times === undefined) {
      if (typeof last === 'object') last.literal += unescaped(what!);
      else parts.push({ literal: unescaped(what!) });
      continue;
    }
    const noun = nounOf(what!.startsWith('[') ? what!.slice(1, -1) : what!);
    if (noun === undefined) return undefined;
    parts.push(repeated(noun, times));
  }
  return parts.map((part) => (typeof part === 'string' ? part : `"${part.literal}"`)).join(', then ');
}

const unescaped = (character: string): string => character.replace(/^\\/, '');

function nounOf(set: string): Noun | undefined {
  const members = new Set(set.match(setMember)!.map((member) => (member === '\\d' ? '0-9' : member)));
  const hasLetters = members.has('A-Z') && members.has('a-z');
  const nouns: Noun[] = hasLetters ? [letters] : [];
  for (const member of members) {
    if (hasLetters && (member === 'A-Z' || member === 'a-z')) continue;
    const sign = /^(\\[^\p{L}\d]|.)$/u.test(member) ? `"${unescaped(member)}"` : undefined;
    const noun = own(ranges, member) ?? (sign === undefined ? undefined : ([sign, sign] as const));
    if (noun === undefined) return undefined;
    nouns.push(noun);
  }
  const either = (form: 0 | 1): string =>
    joinWords(
      nouns.map((noun) => noun[form]),
      'or',
    );
  return [either(0), either(1)];
}

function repeated([one, many]: Noun, times = '{1}'): string {
  const signs: Record<string, string> = { '?': '0,1', '*': '0,', '+': '1,' };
  const [least, most = least] = (signs[times] ?? times.slice(1, -1)).split(',');
  if (most === '') return least === '0' ? `any number of ${many}` : `${least} or more ${many}`;
  const count = least === most ? most : least === '0' ? `up to ${most}` : `${least} to ${most}`;
  return `${count} ${most === '1' ? one : many}`;
}
