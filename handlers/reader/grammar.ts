// The machinery behind the reader's rules. A rule is tried at a set of positions at once, and gives every
// position at which it can end, so words with several meanings need no backtracking.

import { including, nowhere, union, without, type Positions } from './positions.ts';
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

export interface Rule {
  (text: Text, starts: Positions): Positions;
  /** The words that a match can begin with, if those are known. */
  readonly firstWords?: () => FirstWords | undefined;
}

interface FirstWords {
  readonly words: ReadonlySet<string>;
  /** It can also match no words at all. */
  readonly mayBeEmpty: boolean;
}

const atStart: Positions = [0];

/** Whether the rule accounts for the first words. */
export function opensWith(each: Rule, text: Text): boolean {
  return each(text, atStart).length > 0;
}

/** Whether the rule accounts for every word. */
export function matches(each: Rule, text: Text): boolean {
  return each(text, atStart).at(-1) === text.words.length;
}

/** Whether the rule accounts for this word by itself. */
export function isWordOf(each: Rule, word: string): boolean {
  return matches(each, { words: [word] });
}

/** Whether it matches somewhere. */
export function occursIn(each: Rule, text: Text): boolean {
  return (
    each(
      text,
      text.words.map((_, at) => at),
    ).length > 0
  );
}

export function spansOf(each: Rule, text: Text): Span[] {
  const spans: Span[] = [];
  for (let start = 0; start < text.words.length; start++) {
    for (const end of each(text, [start])) spans.push([start, end]);
  }
  return spans;
}

/** One word that passes a test. */
export function wordThat(test: (word: string, text: Text, at: number) => boolean | undefined): Rule {
  return (text, starts) => {
    let ends: number[] | undefined;
    for (const at of starts)
      if (at < text.words.length && test(text.words[at]!, text, at)) (ends ??= []).push(at + 1);
    return ends ?? nowhere;
  };
}

/** Nothing, where the test holds. */
export function provided(test: (text: Text) => boolean | undefined): Rule {
  return (text, starts) => (test(text) ? starts : nowhere);
}

export function spanIn(spans: (text: Text) => readonly Span[] | undefined): Rule {
  return (text, starts) => {
    let ends = nowhere;
    for (const [start, end] of spans(text) ?? []) if (starts.includes(start)) ends = including(ends, end);
    return ends;
  };
}

export const endOfText: Rule = ({ words }, starts) =>
  starts.at(-1) === words.length ? [words.length] : nowhere;

export function literal(word: string): Rule {
  return beginning(
    { words: new Set([word]), mayBeEmpty: false },
    wordThat((each) => each === word),
  );
}

/** Any one of these phrases, which commas part. */
export function list(phrases: string): Rule {
  return onFirstUse(() => {
    const byFirstWord = new Map<string, string[][]>();
    for (const phrase of phrases.split(',')) {
      const words = phrase.trim().split(/\s+/);
      byFirstWord.set(words[0]!, [...(byFirstWord.get(words[0]!) ?? []), words]);
    }
    return beginning({ words: new Set(byFirstWord.keys()), mayBeEmpty: false }, ({ words }, starts) => {
      let ends = nowhere;
      for (const at of starts) {
        const candidates = at < words.length ? byFirstWord.get(words[at]!) : undefined;
        if (candidates === undefined) continue;
        for (const phrase of candidates) {
          if (phrase.every((word, index) => words[at + index] === word))
            ends = including(ends, at + phrase.length);
        }
      }
      return ends;
    });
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
  const firsts = alternatives.map(firstWordsOf);
  return beginning(
    joined(
      firsts,
      firsts.some((first) => first?.mayBeEmpty),
    ),
    (text, starts) => {
      let ends = nowhere;
      for (const each of alternatives) ends = union(ends, each(text, starts));
      return ends;
    },
  );
}

function takeSequence(parts: Part[]): Rule {
  const items: Rule[] = [];
  while (parts.length > 0 && parts[0] !== '|' && parts[0] !== ')') items.push(takeItem(parts));
  if (items.length === 1) return items[0]!;
  const required = items.findIndex((item) => !firstWordsOf(item)?.mayBeEmpty);
  const firsts = (required < 0 ? items : items.slice(0, required + 1)).map(firstWordsOf);
  return beginning(joined(firsts, required < 0), (text, starts) => {
    let ends = starts;
    for (let index = 0; index < items.length && ends.length > 0; index++) ends = items[index]!(text, ends);
    return ends;
  });
}

function takeItem(parts: Part[]): Rule {
  const part = parts.shift()!;
  const item = part === '(' ? takeAlternatives(parts) : typeof part === 'string' ? literal(part) : part;
  const count = parts[0];
  if (count !== '?' && count !== '*' && count !== '+') return item;
  parts.shift();
  const first = firstWordsOf(item);
  const repeated = first && { words: first.words, mayBeEmpty: first.mayBeEmpty || count !== '+' };
  if (count === '?') return beginning(repeated, (text, starts) => union(starts, item(text, starts)));
  return beginning(repeated, (text, starts) => {
    let ends = count === '+' ? nowhere : starts;
    // Each round goes on only from the positions that the one before reached for the first time.
    for (let from = starts; from.length > 0; ends = union(ends, from)) from = without(item(text, from), ends);
    return ends;
  });
}

function firstWordsOf(each: Rule): FirstWords | undefined {
  return each.firstWords?.();
}

function joined(firsts: readonly (FirstWords | undefined)[], mayBeEmpty: boolean): FirstWords | undefined {
  if (firsts.includes(undefined)) return undefined;
  return { words: new Set(firsts.flatMap((first) => [...first!.words])), mayBeEmpty };
}

/** Most rules fail at their first word, so that is looked up before any of their parts is tried. */
function beginning(first: FirstWords | undefined, match: Rule): Rule {
  if (first === undefined) return match;
  const { words, mayBeEmpty } = first;
  const guarded: Rule = (text, starts) => {
    for (const at of starts)
      if (at < text.words.length && words.has(text.words[at]!)) return match(text, starts);
    return mayBeEmpty ? starts : nowhere;
  };
  return Object.assign(guarded, { firstWords: () => first });
}

/** Most replies are exact picks, and a program that sees no other never builds the grammar. */
function onFirstUse(build: () => Rule): Rule {
  let built: Rule | undefined;
  const lazy: Rule = (text, starts) => (built ??= build())(text, starts);
  return Object.assign(lazy, { firstWords: () => firstWordsOf((built ??= build())) });
}
