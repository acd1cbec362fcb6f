// The ways in which people give an answer that they name. Each exported rule is a whole reply.

import {
  anotherAnswer,
  aside,
  asked,
  countedThing,
  echo,
  forMe,
  modal,
  noun,
  pause,
  proposedVerb,
  seems,
  speaker,
  theAnswer,
} from './asides.ts';
import { isWordOf, provided, rule, spanIn, wordThat, type Rule, type Span, type Text } from './grammar.ts';
import * as word from './words.ts';

const { choosing, determiner, emphasis, getting, good, stress, wanting } = word;

/** Where the answer is named by one of these words. */
function answerSpelt({ answer = [], words }: Text, ...spellings: string[]): Span[] {
  return answer.filter(([start, end]) => end === start + 1 && spellings.includes(words[start]!));
}

function isOne(text: Text): boolean {
  return answerSpelt(text, '1', 'one').length > 0;
}

const inviting = rule`let us | you (can | may | should) | go ahead and`;

/** All that comes before the answer in "I would like to buy three". "I will do it" asks for nothing. */
const request = rule`
  ${speaker} ${modal}? (rather | going to)? (${wanting} | ${word.picking} | take | stick with)
  | ${speaker} (will | would | shall) (${choosing} | get | have)
  | (${speaker} (am | are) ${emphasis}*)? ${word.seeking}
  | ${speaker} ${modal}? need (it | them)
  | ${speaker} ${modal}? (be | am | are) (needing | wanting)
  | (${speaker} (${modal}? ${wanting} you? to | would rather) | ${inviting})? ${stress}*
    (${choosing} | ${getting} | ${proposedVerb}) (me | us)? (it | that | them)?
  | ${echo} it
  | (my | the) (answer | choice | pick | vote | preference) is`;

/** All that comes after it in "three should be enough". */
const verdict = rule`
  (${seems} (${good} | ${word.best}) | ${modal}? ${emphasis}* ${word.sufficing} ${good}? | it is
  | is what ${speaker} (${wanting} | (am | are) ${word.seeking})) ${forMe}?`;

const subjectMatter = rule`(${determiner} | this | that)? ${echo}+`;
const agreement = rule`${word.yes} | ok | okay | alright | sure | fine | great | 👍`;

/** "Just me" agrees with one, and adds to any other number. */
const alone = rule`
  ${provided(isOne)} (
    (it is | it will be)? (just | only)? (me | myself) | it will (just | only) be me
    | i (am | will be) (going | coming | traveling | travelling | ${echo})? ${word.byMyself})`;
const before = rule`(${aside} | ${agreement} | ${word.apology} | ${stress} | ${alone})*`;
const closing = rule`${aside} | 👍 | definitely | for sure | of course | ${pause} ${agreement}`;
const after = rule`(${closing} | ${alone} | ${pause} ${word.goAhead})*`;
const rejection = rule`${pause}* (not | rather than | instead of) ${determiner}? ${anotherAnswer}`;

/** The answer in one of these phrases, after one of these beginnings or none. It may be said twice. */
function replyWith(beginning: Rule, phrase: Rule): Rule {
  const detail = rule`(for | in | of) (${subjectMatter} | ${determiner} ${word.group}) | for (me | us) | instead`;
  const sentence = rule`(${speaker} think)? ${beginning}? ${phrase} ${detail}* ${verdict}?`;
  return rule`${before} (${rejection} ${pause}+)? ${sentence} (${pause}+ ${sentence})? ${rejection}? ${after}`;
}

// Options and dates

/** "It is late" says how things are. That is an answer only to a question about how things are. */
const statement = rule`
  ${asked(({ has }) => has('is it') || has('is this'))} (it | this) is
  | ${asked(({ has }) => has('are you'))} ${speaker} (am | are) ${echo}?`;

/** "To savings" does not say where to take money from, nor "from staging" where to deploy. */
const preposition = rule`
  for | in | on | at | with | of | ${asked(({ has }) => has('from'))} from | ${asked(({ has }) => !has('from'))} to`;

export const givesOption = replyWith(
  rule`${request} | ${statement} | ${inviting}`,
  rule`
    (${subjectMatter}? ${preposition})? ${determiner}? (${echo} | option)*
    ${theAnswer} (${pause}* ${theAnswer})* (${echo} | ${word.optionNoun})*
    | ${theAnswer} it`,
);

/** A bare number or ordinal, which could count anything. */
export const givesWeakly = rule`
  ${before} ((${speaker} ${modal}? | let us)? (${choosing} | said | prefer))? ${theAnswer} ${verdict}? ${after}`;

const toGain = asked(({ asksWhatToLose }) => !asksWhatToLose);
const allOfThem = rule`${spanIn((text) => answerSpelt(text, 'all', 'both'))} (of them | of? the? ${echo}+)`;
const narrowRequest = rule`
  (${speaker} ${modal}? | let us)? (${word.picking} | said | meant | ${toGain} (prefer | take | use))
  | ${inviting}? just? ((do | ${proposedVerb}) (it | them)?)?`;

/**
 * For names that are everyday words, which rules out "thanks all" and "ok for now". Also for a question about
 * what to delete, where "production is fine" means to spare it.
 */
export const givesNarrowly = rule`
  (${pause} | ${agreement} | ${word.hesitation} | ${stress} | oh | well | please)* (${rejection} ${pause}+)?
  (${speaker} think)? ${narrowRequest} (option | ${echo}*)
  (${theAnswer} (${pause}* ${theAnswer})* (it | of them)? | ${allOfThem} | the ${theAnswer} (one | ${echo}+))
  (${toGain} ${verdict})? ${rejection}? ${closing}*`;

// Numbers

const unitIs = (...units: string[]): Rule => asked(({ unit }) => units.includes(unit));
const ofPeople = unitIs('people', 'unsaid');
const amount = rule`(just | only | exactly | a | an)* ${theAnswer}`;
const counted = rule`${countedThing} | ${ofPeople} ${word.headCount} | ${word.inTotal}`;

/** What follows a number is taken for a noun only if it agrees with it: "3 lamps", but not "3 already". */
const anyUnit = wordThat((each, text) => (each.endsWith('s') || isOne(text)) && isWordOf(noun, each));

/** "There are 3" tells how many people are coming, but only how many replicas there are so far. */
const present = rule`
  (${ofPeople} | ${asked(({ has }) => has('is') || has('which'))}) (it | that | this) is
  | (${ofPeople} | ${asked(({ has }) => has('are'))}) (there | we) (is | are)`;
const prediction = rule`
  (it | that | this | there | we)? (will | would | should) ${stress}* be ${stress}*
  | ${present} ${stress}*
  | ${speaker} (${modal} be? | am | are) (${echo} | there)+`;

/** "A room for 2" is one room. */
const forAmount = rule`${unitIs('people', 'time', 'unsaid')} for`;
const ongoing = wordThat((each, { question }) => each.endsWith('ing') && question?.mentions(each));
const mustHave = rule`(should | must | ought? to) have`;

// The number's place is clear where what it counts is said too, so those phrases may name one other thing.
export const givesQuantity = replyWith(
  rule`${request} | ${prediction}`,
  rule`
    ((${subjectMatter} | it)? (${forAmount} | with | to) | (for? a)? (total | ${word.group}) of | ${countedThing}+ (${pause} | ${unitIs('unknown')}))?
      ${amount} (${pause}* ${theAnswer})? ${counted}* (${ofPeople} (are | will be)? (going | coming | ${ongoing}))?
    | (${determiner} ${noun} | something) is? (just | only)? (for | with | ${mustHave}) ${amount} ${counted}+
    | (a | an) ${theAnswer} ${countedThing}+ ${noun}
    | (just | only) the ${theAnswer} | the ${theAnswer} ${counted}+
    | ${unitIs('people')} (${determiner} ${noun} | ${determiner}? ${word.headCount}) for ${amount} ${counted}*
    | ${unitIs('unsaid')} ${amount} ${anyUnit}
    | (${subjectMatter} | it) (is (just | only)? ${forAmount}? | ${mustHave}) ${amount} ${counted}*`,
);
