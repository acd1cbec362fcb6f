// From the places where a reply names possible answers to a reading. Naming one is not picking it: the rest of
// the reply has to fit one of the ways of giving an answer in `choosing.ts`.

import { isComplete, questionMark } from './asides.ts';
import { givesNarrowly, givesWeakly } from './choosing.ts';
import { matches, occursIn, type Rule, type Span, type Text } from './grammar.ts';
import { clausesOf, nonAnswerIn } from './non-answers.ts';
import { wordingOf } from './question.ts';
import { likely, none, plain, type Reading } from './reading.ts';
import * as word from './words.ts';

export interface Mention<Value> {
  readonly value: Value;
  readonly span: Span;
  /** Its words are often meant otherwise, as "2" is. It counts only by itself, or after a verb of choosing. */
  readonly isWeak?: boolean;
  /** It is an everyday word, such as "all" or "later", which many sentences have that choose nothing. */
  readonly isEveryday?: boolean;
}

/** Words that no rule matches, in place of those that name another answer. */
const hidden = '';

/** More different answers than this in one reply are not tried one by one. */
export const mostTried = 6;

export function readMentions<Value>(
  reply: { readonly text: string; readonly words: readonly string[] },
  question: string,
  mentions: readonly Mention<Value>[],
  gives: Rule,
): Reading<Value> {
  const { words } = reply;
  const values = [...new Set(mentions.map(({ value }) => value))];
  if (values.length > 0 && values.length <= mostTried && isComplete(reply.text, words)) {
    const wording = wordingOf(question, true);
    const given = values.filter((value) => {
      const own = mentions.filter((mention) => mention.value === value);
      const rivals = mentions.filter((mention) => mention.value !== value && !mention.isWeak);
      const text: Text = {
        words: without(words, rivals),
        answer: own.map(({ span }) => span),
        rivals: rivals.map(({ span }) => span),
        question: wording,
      };
      const isWeak = own.every((mention) => mention.isWeak);
      const isNarrow = wording.asksWhatToLose || own.every((mention) => mention.isEveryday);
      if (isWeak)
        return matches(givesWeakly, text) && (!wording.asksWhatToLose || matches(givesNarrowly, text));
      return matches(isNarrow ? givesNarrowly : gives, text);
    });
    if (given.length === 1) return isAlsoNoAnswer(words) ? likely(given[0]!) : plain(given[0]!);
    if (given.length > 1) return none('several');
  }
  return readLoosely(
    words,
    mentions.filter(({ isWeak }) => !isWeak),
  );
}

/** "One minute" and "both are fine" fit a way of choosing, but are usually said by somebody who does not choose. */
function isAlsoNoAnswer(words: readonly string[]): boolean {
  return clausesOf(words).some(
    ({ finding, isOutright }) => finding === 'indifferent' || (finding === 'later' && isOutright),
  );
}

/** An answer that is named among unknown words is likely, unless a known word speaks against it. */
function readLoosely<Value>(words: readonly string[], mentions: readonly Mention<Value>[]): Reading<Value> {
  const nonAnswer = nonAnswerIn(clausesOf(words));
  const [first] = mentions;
  if (nonAnswer || first === undefined) return nonAnswer ?? none('unread');
  const rest = { words: without(words, mentions) };
  if (mentions.some(({ value }) => value !== first.value)) return none('several');
  if (occursIn(word.condition, rest)) return none('condition');
  if (occursIn(word.negation, rest)) return none('negated');
  if (occursIn(word.comparison, rest)) return none('unread');
  const isAsking = occursIn(questionMark, rest) || matches(word.auxiliary, { words: rest.words.slice(0, 1) });
  return isAsking && !occursIn(word.proposing, rest) ? none('question') : likely(first.value);
}

function without(words: readonly string[], mentions: readonly Mention<unknown>[]): string[] {
  const rest = [...words];
  for (const { span } of mentions) rest.fill(hidden, ...span);
  return rest;
}

/** Drops a mention that lies inside a longer one, as "staging" does in "staging copy". */
export function outermost<Value>(mentions: readonly Mention<Value>[]): Mention<Value>[] {
  const sorted = mentions.toSorted(
    (one, other) => one.span[0] - other.span[0] || other.span[1] - one.span[1],
  );
  let [start, end] = [0, 0];
  return sorted.filter(({ span }) => {
    if (span[1] > end) [start, end] = span;
    return span[0] === start && span[1] === end;
  });
}
