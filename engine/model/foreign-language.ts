import type { Element } from './element.ts';
import type { ParsedFile } from './parsed-file.ts';

export interface ForeignLanguage {
  /** For a message: `Python`, or whatever the file calls it. */
  readonly name: string;
  /** Nothing in the text is particular to that language, so FEEL is likely to give the same value. */
  readonly readsAsFeel: boolean;
}

const strings = /"[^"\\]*(?:\\.[^"\\]*)*"?|`[^`]*`?/gs;
const template = /[$#]\{/;
// A variable, a function with a prefix, one of those that engines add, or a path from the root.
const xpath = /(?:^|[^\w$])\$[a-z_]|^\w+:\w+\(|\b(?:getData\w+|true|false)\(|^\/[a-z]/i;
// What FEEL lacks, or reads otherwise. Above all, it counts a list's items from 1.
const operators = /==|&&|\|\||!(?!=)|['%;]|\/\/|\w\.\w+\(|[\w)\]"]\[\s*[-\d"]/;
const python = /\b(?:True|False|None|is(?! defined)|not(?! *\())\b|\blen\(|\bin *"/;
const java = /^return\b/;

/** What an expression that names no language is in, for the engines whose own is not FEEL. */
const engineLanguages = {
  spiff: { name: 'Python', marks: python },
  drools: { name: 'Java or MVEL', marks: java },
};

/** For an expression that neither it nor its file gives a language. None if nothing speaks against FEEL. */
export function impliedLanguage(text: string, { engine }: ParsedFile): ForeignLanguage | undefined {
  if (/^(=|\d+$)/.test(text)) return undefined;
  const code = text.replace(strings, '""');
  if (template.test(code)) return { name: 'JUEL', readsAsFeel: false };
  if (engine === 'spiff' || engine === 'drools') {
    const { name, marks } = engineLanguages[engine];
    return { name, readsAsFeel: !operators.test(code) && !marks.test(code) };
  }
  // The standard's default, but most tools that leave it at that hold FEEL or plain words.
  return xpath.test(code) ? { name: 'XPath', readsAsFeel: false } : undefined;
}

/** The language that a warning should name. None for FEEL, and none for words that are meant for a person. */
export function languageToName(
  expression: Element,
  declared: string | undefined,
  parsed: ParsedFile,
): ForeignLanguage | undefined {
  const text = expression.body?.trim() ?? '';
  if (/^\d*$/.test(text)) return undefined;
  if (declared === undefined || declared === '') return impliedLanguage(text, parsed);
  if (/feel|text\/plain|natural/i.test(declared)) return undefined;
  if (template.test(text)) return { name: 'JUEL', readsAsFeel: false };
  if (!/xpath/i.test(declared)) return { name: declared.slice(0, 80), readsAsFeel: false };
  // Drawing tools declare XPath for whatever is typed, so only signs of code make it that.
  return /[=<>$]|\w\(/.test(text) || xpath.test(text) ? { name: 'XPath', readsAsFeel: false } : undefined;
}
