// From the places where a reply names possible answers to a reading. Naming one is not picking it: the rest of
// the reply has to fit one of the ways in which people give an answer.

import {
  anotherAnswer,
  aside,
  echo,
  forMe,
  modal,
  noun,
  pause,
  questionMark,
  seems,
  speaker,
  theAnswer,
} from './asides.ts';
import { matches, occursIn, provided, rule, type Rule, type Span, type Text } from './grammar.ts';
import { clausesOf, nonAnswerIn } from './non-answers.ts';
import { wordingOf } from './question.ts';
import { likely, none, plain, type Reading } from './reading.ts';
import { mostCharacters } from './tokens.ts';
import * as word from './words.ts';

const { choosing, determiner, emphasis, getting, good, wanting } = word;

export interface Mention<Value> {
  readonly value: Value;
  readonly span: Span;
  /** Its words are often meant otherwise, as "2" is. It counts only by itself, or after a verb of choosing. */
  readonly isWeak?: boolean;
}

const doing = rule`${choosing} | ${getting} | ${echo}`;

/** All that comes before the answer in "I would like to buy three". */
const request = rule`
  (${speaker} think)? (
    ${speaker} ${modal}? (rather | going to)? (${wanting} | ${choosing} | get | be)
    | ${speaker} (am | are) ${emphasis}* ${word.seeking}?
    | ${word.seeking} | ${speaker} ${modal}? (be | am | are) (needing | wanting | ${echo}) | ${speaker} ${modal} ${echo}
    | (${speaker} (${modal}? ${wanting} you? to | ${modal} rather?) | let us | you (can | may | should))? ${emphasis}* ${doing} (me | us)?
    | (it | that | this | there) ${modal}? (is | are | be) ${emphasis}*
    | (my | the) (answer | choice | pick | vote | preference) is
  )? (it | that | them)?`;

/** All that comes after it in "three should be enough". */
const verdict = rule`
  (${seems} (${good} | ${word.best}) | ${modal}? ${emphasis}* ${word.sufficing} ${good}? | it is) ${forMe}?`;

const subjectMatter = rule`(${determiner} | this | that)? ${echo}+`;
const alone = rule`(it is | it will be)? (just | only) (me | myself)`;
const agreement = rule`${word.yes} | ok | okay | alright | sure | fine | great | 👍`;
const before = rule`(${aside} | ${agreement} | ${word.apology} | ${emphasis} | ${alone})*`;
const after = rule`(${aside} | ${agreement} | ${alone} | definitely | for sure | of course | ${pause} ${word.goAhead})*`;
const rejection = rule`${pause}* (not | rather than | instead of) ${determiner}? ${anotherAnswer}`;

/** A whole reply that gives the answer in one of these phrases. */
function replyWith(phrase: Rule): Rule {
  const detail = rule`(for | in | of) (${subjectMatter} | ${determiner} ${word.group}) | ${forMe} | instead`;
  const sentence = rule`${request} ${phrase} ${detail}* ${verdict}?`;
  return rule`${before} (${rejection} ${pause}+)? ${sentence} (${pause}+ ${sentence})? ${rejection}? ${after}`;
}

export const givesOption = replyWith(rule`
  (${subjectMatter}? (for | in | on | at | from | with | to | of))? ${determiner}? ${echo}*
  ${theAnswer} (${pause}* ${theAnswer})* (${echo} | ${word.optionNoun})*`);

const amount = rule`(just | only | exactly | a | an)* ${theAnswer}`;
const counted = rule`${echo} | ${word.headCount}`;

// The number's place is clear where what it counts is said too, so those phrases may name one other thing.
export const givesQuantity = replyWith(rule`
  ((${subjectMatter} | it)? (for | with | to) | (for? a)? (total | ${word.group}) of | ${subjectMatter})?
    ${amount} (${pause}* ${theAnswer})? ${counted}*
  | (${determiner} ${noun} | something) is? (just | only)? (for | with | (should | must | to) have) ${amount} ${counted}+
  | (a | an) ${theAnswer} ${echo}+ ${noun}
  | ${provided(({ question }) => question?.leavesUnitOpen)} ${amount} ${noun}
  | (${subjectMatter} | it) (is | (should | must | to) have) (just | only)? for? ${amount} ${counted}*`);

const givesWeakly = rule`
  ${before} ((${speaker} ${modal}? | let us)? (${choosing} | said | prefer))? ${theAnswer} ${verdict}? ${after}`;

/** Words that no rule matches, in place of those that name another answer. */
const hidden = '';

/** More different answers than this in one reply are not tried one by one. */
const mostTried = 6;

export function readMentions<Value>(
  reply: { readonly text: string; readonly words: readonly string[] },
  question: string,
  mentions: readonly Mention<Value>[],
  gives: Rule,
): Reading<Value> {
  const { words } = reply;
  const values = [...new Set(mentions.map(({ value }) => value))];
  if (values.length > 0 && values.length <= mostTried && reply.text.length <= mostCharacters) {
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
      return matches(own.every(({ isWeak }) => isWeak) ? givesWeakly : gives, text);
    });
    if (given.length === 1) return plain(given[0]!);
    if (given.length > 1) return none('several');
  }
  return readLoosely(
    words,
    mentions.filter(({ isWeak }) => !isWeak),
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
