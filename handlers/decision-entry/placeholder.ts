import { foldName, type Json } from '../../engine/index.ts';

/** A text that is nothing but one of these, whatever its punctuation, says nothing. */
const fillers = new Set(
  `n a, na, none, nil, null, undefined, unknown, unclear, unsure, uncertain, unspecified, undetermined, pending,
  missing, blank, empty, placeholder, x, xx, tk, t b d, t b c, to do, to come, yes, no, ok, skip, pass, later, same,
  ditto, various, see above, see below, fill in, fill in later, fill this in, not applicable, not available,
  not known, not known yet, not yet known, not sure, not yet, no idea, dunno, idk, don t know, do not know,
  i don t know, i do not know, we don t know, i m not sure, i am not sure, i have no idea`.split(/,\s+/),
);

/** These mark a text as unfinished wherever they stand in it. */
const marks =
  /\b(?:tbd|tbc|tba|todo|fixme|lorem ipsum|citation needed)\b|^(?:xxx+|placeholder|to be (?:determined|confirmed|decided|added|filled|researched|written))\b|\?\?/;

const bracketed = /^(?:\[[^\]]*\]|<[^>]*>|\{[^}]*\}+)$/;

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
}

/** Whether a value is text that is neither blank nor a placeholder. */
export function saysSomething(value: Json | undefined): value is string {
  if (typeof value !== 'string') return false;
  const folded = foldName(value.replace(/\p{Default_Ignorable_Code_Point}/gu, ''));
  const words = wordsOf(folded).join(' ');
  return words !== '' && !fillers.has(words) && !marks.test(folded) && !bracketed.test(folded);
}
