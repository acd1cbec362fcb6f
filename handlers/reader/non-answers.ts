// Replies that answer nothing, whatever was asked. Each clause is looked at by itself.

import { anyWord, aside, questionMark, speaker } from './asides.ts';
import {
  endOfText,
  isWordOf,
  list,
  matches,
  occursIn,
  opensWith,
  rule,
  wordThat,
  type Rule,
} from './grammar.ts';
import { none, type Gap, type NoAnswer } from './reading.ts';
import { wordsOf } from './tokens.ts';
import * as word from './words.ts';

const { auxiliary, emphasis, questionWord } = word;

const filler = rule`${aside} | ${word.apology} | ${word.laughter} | ${emphasis} | ${word.functionWord} | ${auxiliary} | ...`;
const lead = rule`(${aside} | ${word.apology} | ${emphasis} | ok | okay | but | frankly | to be honest)*`;
const subject = rule`${lead} (${speaker} | it | that | this)? (${auxiliary} | ${emphasis} | going to)*`;

const refusal = rule`
  ${subject} (
    (refuse | decline) (to ${word.telling} | ${filler}* ${endOfText})
    | (rather | prefer) not to? ${word.telling}
    | not (going to | willing to | want to | wish to | allowed to | at liberty to) ${word.telling}
    | will not be? (${word.telling} | answering) | not (answering | telling | saying) | can not (comment | disclose)
    | is? ${word.refusing})`;

const ignorance = rule`
  ${subject} (
    not (${emphasis} | even | yet | able to)* ${word.knowing}
    | not (${emphasis} | yet | too | to | so | that | 100 %)* ${word.sure}
    | (no | not (a | the | any)) ${anyWord}? ${word.clue}
    | not yet? known | ${word.notKnowing})
  | ${lead} (nobody | no one | no-one) ${emphasis}* (knows | knew | can say | can tell | is sure | remembers)
  | ${lead} (i | we) (am | are) ${emphasis}* ${word.unsure}
  | ${anyWord}? if i (know | knew) ${endOfText}`;

const puzzlement = rule`
  ${subject} not ${emphasis}* ${word.understanding} ((that | it | you | this)? ${endOfText} | what | why | the question)
  | ${filler}* (repeat | rephrase | restate) (that | what | yourself | the question)`;

const count = wordThat((each) => /^\d+$/.test(each) || word.units.includes(each));
const promise = rule`let me | will ((have | need) to)?`;

const delay = rule`
  ${subject} (
    ${word.delaying}
    | (${promise} | (have | need) to) ${word.findingOut} (${filler}* ${endOfText} | with | about | first)
    | ${promise} (check | ask) (my | our | the)
    | (${promise} (${word.findingOut} | do) | (let us)? ${word.answering}) (it | that)? ${word.afterwards}
    | (give me | wait | need | just)? (a | one | a few) ${word.moment} ${word.courtesy}? ${endOfText}
    | (give me | wait | back in | i will be | i need) ${count} ${word.moment} ${word.courtesy}? ${endOfText}
    | give me (5 | five | 10 | ten) ${endOfText})`;

const absence = rule`
  ${lead} ((i (am | will be) | currently)* ${word.absent} | (this is an)? ${word.autoReply})`;

const asking = rule`
  ${lead} (
    ${questionWord} ${anyWord}* ${questionMark}
    | (${questionWord} | (what | which | how) ${anyWord}) ${auxiliary} (i | you | we | it | that | this | they | there | the)
    | (what | who | where | why) (is | are) ${anyWord} ${endOfText}
    | ${auxiliary} ${anyWord}+ ${questionMark})`;
const proposal = rule`${lead} (${word.proposing} | may be | is ${anyWord}+ (available | possible | ok | okay))`;

const referral = rule`${lead} (you? (should | could | can | better | (will | would) (have | need) to))? ${word.referring} ${anyWord}
  | ${lead} ${word.passing} ${endOfText}`;

type Finding = Gap | 'refusal' | 'referral';

/** A clause that begins like this answers nothing, however it goes on. The first that fits counts. */
const openings: readonly (readonly [Finding, Rule])[] = [
  ['away', absence],
  ['refusal', refusal],
  ['puzzled', puzzlement],
  ['later', delay],
  ['unsure', ignorance],
  ['referral', referral],
];

/** These answer nothing if only function words stand around them: "maybe", but not "maybe Lisbon". */
const hints: readonly (readonly [Gap, Rule])[] = [
  ['indifferent', word.indifference],
  ['puzzled', rule`${word.repeating} | not ${word.understanding}`],
  [
    'unsure',
    rule`${word.unsure} | ${word.hedge} | ${word.notKnowing} | (could | may | can) be | not (know | ${word.sure})`,
  ],
  ['later', word.later],
  ['question', rule`${questionWord} | ${questionMark}`],
];

const anyHint = hints.map(([, each]) => each).reduce((one, other) => rule`${one} | ${other}`);
const empty = rule`(${filler} | ${anyHint})*`;
const beforeNewClause = list('but, maybe, perhaps, probably');

interface Clause {
  /** Why it answers nothing, if it shows that. */
  readonly finding: Finding | undefined;
  /** It says so outright, as "I don't know" does and "maybe" does not. */
  readonly isOutright: boolean;
  /** It has words that could be an answer. */
  readonly hasContent: boolean;
}

export function clausesOf(words: readonly string[]): Clause[] {
  const clauses: string[][] = [[]];
  for (const each of words) {
    if (each === ',' || isWordOf(beforeNewClause, each)) clauses.push([]);
    if (each !== ',') clauses.at(-1)!.push(each);
    if (each === '?') clauses.push([]);
  }
  return clauses.filter(({ length }) => length > 0).map(readClause);
}

function readClause(words: readonly string[]): Clause {
  const text = { words };
  const opens = (each: Rule): boolean => opensWith(each, text);
  const opening = openings.find(([, each]) => opens(each));
  if (opening) return { finding: opening[0], isOutright: true, hasContent: false };
  if (matches(empty, text)) {
    return {
      finding: hints.find(([, each]) => occursIn(each, text))?.[0],
      isOutright: false,
      hasContent: false,
    };
  }
  const isQuestion = opens(asking) && !opens(proposal);
  return { finding: isQuestion ? 'question' : undefined, isOutright: false, hasContent: !isQuestion };
}

/** What the clauses show, if any of them answers nothing. A refusal counts only if it is all that is said. */
export function nonAnswerIn(clauses: readonly Clause[]): NoAnswer | undefined {
  const findings = clauses.flatMap(({ finding }) => finding ?? []);
  if (findings.includes('away')) return none('away');
  if (findings.includes('refusal') && !clauses.some(({ hasContent }) => hasContent))
    return { kind: 'refusal' };
  const [first] = findings;
  if (first === undefined) return undefined;
  return none(first === 'refusal' || first === 'referral' ? 'unsure' : first);
}

export function setsCondition(text: string): boolean {
  return occursIn(word.condition, { words: wordsOf(text) });
}
