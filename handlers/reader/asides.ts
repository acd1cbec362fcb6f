// Rules that every kind of answer uses.

import {
  endOfText,
  isWordOf,
  literal,
  occursIn,
  provided,
  rule,
  spanIn,
  wordThat,
  type Rule,
} from './grammar.ts';
import { mostCharacters } from './tokens.ts';
import type { Wording } from './wording.ts';
import * as word from './words.ts';

const { courtesy, emphasis, hesitation, opener } = word;

export const pause = literal(',');
export const questionMark = literal('?');
export const anyWord = wordThat(() => true);
export const endOfClause = rule`${pause} | ${endOfText}`;

/** What can stand around an answer without changing it. */
export const aside = rule`${pause} | ${courtesy} | ${opener} | ${hesitation}`;

export const regret = rule`(${aside} | ${word.apology})*`;

const trailingOff = rule`(${word.unfinished} | (${pause} | ${word.yes} | ok | okay) (so | well)) ${pause}* ${endOfText}`;

/** Whether all of the reply was read, and it does not break off as "yes, and" does. Only then can it be plain. */
export function isComplete(reply: string, words: readonly string[]): boolean {
  return reply.length <= mostCharacters && !occursIn(trailingOff, { words });
}

/** Nothing, where the question passes the test. */
export function asked(test: (question: Wording) => boolean): Rule {
  return provided(({ question }) => question && test(question));
}

export const theAnswer = spanIn(({ answer }) => answer);
export const anotherAnswer = spanIn(({ rivals }) => rivals);

function wordOfQuestion(test: 'mentions' | 'counts'): Rule {
  const whole = wordThat((each, { question }) => question?.[test](each));
  // "Data base", where the question has "database".
  const firstHalf = wordThat((each, { words, question }, at) => {
    const next = words[at + 1] ?? '';
    return each !== '' && next.length > 2 && question?.[test](each + next);
  });
  return rule`${whole} | ${firstHalf} ${anyWord}`;
}

/** A word of the question itself. These let a reply about any subject be accounted for. */
export const echo = wordOfQuestion('mentions');
export const countedThing = wordOfQuestion('counts');
export const proposedVerb = wordThat((each, { question }) => question?.proposes(each));

export const speaker = rule`(i | we) ${emphasis}*`;
export const modal = rule`(would | will | should | shall | do) ${emphasis}*`;
export const forMe = rule`(for | to | with | by) (me | us)`;
export const seems = rule`
  ${modal}? (is | are | be | sounds | sound | seems | seem | looks | look) ${emphasis}*`;

const notNoun = rule`
  ${word.functionWord} | ${word.auxiliary} | ${word.negation} | ${word.condition} | ${word.comparison} | ${word.hedge}
  | ${word.timeUnit} | ${word.notCounted} | ${word.later} | ${word.multiple} | ${word.afterwards}`;

/** A word that the reader does not know, in a place where only the name of a thing can stand. */
export const noun = wordThat(
  (each) => /^[a-z]{3,}$/.test(each) && !each.endsWith('ed') && !isWordOf(notNoun, each),
);
