import type { Json } from '../../engine/index.ts';
import { foldName } from '../../engine/values/wording.ts';
import { namesNothing, withholdsAnswer } from '../reader/index.ts';

/** A text that is nothing but one of these, whatever its punctuation, says nothing. */
const fillers = new Set(
  `n a, na, none, nil, null, undefined, unknown, unclear, unsure, uncertain, unspecified, undetermined, pending,
  missing, blank, empty, placeholder, x, xx, tk, t b d, t b c, to do, to come, yes, no, ok, skip, pass, later, same,
  ditto, various, see above, see below, fill in, fill in later, fill this in, not applicable, not available,
  not yet`.split(/,\s+/),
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
  const isPlaceholder = words === '' || fillers.has(words) || marks.test(folded) || bracketed.test(folded);
  return !isPlaceholder && !withholdsAnswer(value);
}

/** What any document could be called. */
const documents = new Set(
  `act acts law laws statute statutes order orders bill decision ruling judgment opinion case regulation regulations
  rule rules ordinance tariff contract agreement charter franchise instrument text document documents record records
  docket file files report article book paper source sources citation archive archives website site page internet
  online web see same said above below relevant original official usual itself its their some several`.split(
    /\s+/,
  ),
);

/** "The act" and "see the order" lead nobody to a document. */
export function citesNothing(text: string): boolean {
  return namesNothing(text, documents);
}
