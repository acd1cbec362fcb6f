// The machinery behind the reader's rules. A rule is tried at a set of positions at once, and gives every
// position at which it can end, so words with several meanings need no backtracking.

import type { Wording } from './wording.ts';

/** A reply as rules see it. */
export interface Text {
  readonly words: readonly string[];
  /** The stretches that name the answer being tried. */
  readonly answer?: readonly Span[];
  /** The stretches that name other answers. */
  readonly rivals?: readonly Span[];
  readonly question?: Wording;
}

/** From the index of a word to the index after the last. */
export type Span = readonly [start: number, end: number];

type Positions = ReadonlySet<number>;

export type Rule = (text: Text, starts: Positions) => Positions;

/** Where `each` ends, if it begins at the word with this index. */
export function endsOf(each: Rule, text: Text, start = 0): Positions {
  return each(text, new Set([start]));
}

/** Whether the rule accounts for every word. */
export function matches(each: Rule, text: Text): boolean {
  return endsOf(each, text).has(text.words.length);
}

/** Whether it matches somewhere. */
export function occursIn(each: Rule, text: Text): boolean {
  return each(text, new Set(text.words.keys())).size > 0;
}

export function spansOf(each: Rule, text: Text): Span[] {
  return text.words.flatMap((_, start) => [...endsOf(each, text, start)].map((end): Span => [start, end]));
}

/** One word that passes a test. */
export function wordThat(test: (word: string, text: Text) => boolean | undefined): Rule {
  return (text, starts) => {
    const ends = new Set<number>();
    for (const at of starts) if (at < text.words.length && test(text.words[at]!, text)) ends.add(at + 1);
    return ends;
  };
}

/** Nothing, where the test holds. */
export function provided(test: (text: Text) => boolean | undefined): Rule {
  return (text, starts) => (test(text) ? starts : new Set());
}

export function spanIn(spans: (text: Text) => readonly Span[] | undefined): Rule {
  return (text, starts) => new Set(spans(text)?.flatMap(([start, end]) => (starts.has(start) ? end : [])));
}

export const endOfText: Rule = ({ words }, starts) => new Set(starts.has(words.length) ? [words.length] : []);

/** Any one of these phrases, which commas part. */
export function list(phrases: string): Rule {
  return onFirstUse(() => {
    const byFirstWord = new Map<string | undefined, string[][]>();
    for (const phrase of phrases.split(',')) {
      const words = phrase.trim().split(/\s+/);
      byFirstWord.set(words[0], [...(byFirstWord.get(words[0]) ?? []), words]);
    }
    return ({ words }, starts) => {
      const ends = new Set<number>();
      for (const at of starts) {
        for (const phrase of byFirstWord.get(words[at]) ?? []) {
          if (phrase.every((word, index) => words[at + index] === word)) ends.add(at + phrase.length);
        }
      }
      return ends;
    };
  });
}

type Part = string | Rule;

/**
 * A rule, written as words and `${other rules}` in their order. `a | b` is either, and brackets group. A `?`
 * makes what stands before it optional, `*` repeats it any number of times, and `+` at least once.
 */
export function rule(literals: TemplateStringsArray, ...rules: readonly Rule[]): Rule {
  return onFirstUse(() => {
    const parts = literals.flatMap((literal, index): Part[] => [
      ...(literal.match(/[()|?*+]|[^\s()|?*+]+/g) ?? []),
      ...rules.slice(index, index + 1),
    ]);
    return takeAlternatives(parts);
  });
}

function takeAlternatives(parts: Part[]): Rule {
  const alternatives = [takeSequence(parts)];
  while (parts.shift() === '|') alternatives.push(takeSequence(parts));
  if (alternatives.length === 1) return alternatives[0]!;
  return (text, starts) => {
    const ends = new Set<number>();
    for (const each of alternatives) for (const end of each(text, starts)) ends.add(end);
    return ends;
  };
}

function takeSequence(parts: Part[]): Rule {
  const items: Rule[] = [];
  while (parts.length > 0 && parts[0] !== '|' && parts[0] !== ')') items.push(takeItem(parts));
  return (text, starts) => items.reduce((at, item) => (at.size > 0 ? item(text, at) : at), starts);
}

function takeItem(parts: Part[]): Rule {
  const part = parts.shift()!;
  const item =
    part === '('
      ? takeAlternatives(parts)
      : typeof part === 'string'
        ? wordThat((word) => word === part)
        : part;
  const count = parts[0];
  if (count !== '?' && count !== '*' && count !== '+') return item;
  parts.shift();
  return (text, starts) => {
    const ends = new Set(count === '+' ? [] : starts);
    for (let from = starts; from.size > 0;) {
      const reached = [...item(text, from)].filter((end) => !ends.has(end));
      for (const end of reached) ends.add(end);
      from = new Set(count === '?' ? [] : reached);
    }
    return ends;
  };
}

/** Most replies are exact picks, and a program that sees no other never builds the grammar. */
function onFirstUse(build: () => Rule): Rule {
  let built: Rule | undefined;
  return (text, starts) => (built ??= build())(text, starts);
}
