import {
  anyWord,
  aside,
  echo,
  endOfClause,
  forMe,
  modal,
  noun,
  pause,
  proposedVerb,
  questionMark,
  seems,
  speaker,
} from './asides.ts';
import { endsOf, matches, occursIn, provided, rule, type Rule, type Text } from './grammar.ts';
import { clausesOf, nonAnswerIn } from './non-answers.ts';
import { wordingOf } from './question.ts';
import { likely, none, plain, type Reading } from './reading.ts';
import { mostCharacters, wordsOf } from './tokens.ts';
import * as word from './words.ts';

const { assent, atPresent, determiner, emphasis, good, no, yes } = word;

const thing = rule`
  (all of)? (that | this | it | these | those | they) all? | all | everything | all? (the | that) (details | information)`;
const object = rule`it | that | this | them | those | these | one | (${determiner} | that | this | those)? ${echo}+`;
const detail = rule`(for | to | on | at | with | in) (${object} | me | us) | now | right now | right away`;
const iWant = rule`${speaker} ${modal}? (want | like | love | wish | need)`;

/** "That sounds good", "works for me". */
const approval = rule`
  (${thing}? ${seems} | you are | ${emphasis}* | all) ${good} ${forMe}?
  | ${thing}? ${modal}? ${emphasis}* (works | work | will do | suits me) (${emphasis}* (${good} | well))? ${forMe}?
  | (that | this) is ${emphasis}* (it | the one ${forMe}? | what ${speaker} ${modal}? (want | wanted | need | like | said | asked for))
  | that? sounds (like a plan | about right)`;

/** "Delete it", to "May I delete the branch?". */
const bareOrder = rule`(let us | you (can | may) | ${iWant} (you? to) | go ahead and)? ${proposedVerb} ${object}`;
const order = rule`${bareOrder} ${detail}*`;

const consent = rule`
  ${assent} | ${approval} | ${order}
  | (you (can | may))? ${word.goAhead} (with ${object})? ${detail}*
  | ${speaker} (can | do)? ${word.agreeing} (${thing} | all that)?
  | ${speaker} would (like | love) (that | to)`;

const arranged = rule`${provided(({ question }) => question?.isArranging)} (${word.arranging} | make)`;

/** These say yes only beside a word that does. */
const afterYes = rule`
  ${speaker} (do | would | will | am | are) | (it | that) (is | does | would) | you (can | may) | do
  | ${iWant} (${object} | to)?
  | (let us | you (can | may) | ${iWant} you? to)? (${word.getting} | ${word.agreeing} | ${proposedVerb}) me? ${object}? ${detail}*
  | (let us | ${iWant} you? to)? (${proposedVerb} (this | that) | ${arranged} me? (${determiner} | this | that)?) ${noun} ${detail}*`;

const plainYes = rule`${aside}* (${yes} | ${consent}) (${aside} | ${yes} | ${consent} | ${afterYes})*`;
const literalYes = rule`${aside}* (${yes} | ${order}) (${aside} | ${yes} | ${order})*`;

const doNot = rule`${speaker}? (do | would | did) not ${emphasis}*`;

/** "Don't", "that's not right", "not now". */
const objection = rule`
  ${word.dissent} (${atPresent})?
  | not ${atPresent}
  | ${doNot} ((want | need | wish | like) (you? to)?)? ((do | ${word.getting} | ${proposedVerb} | ${word.goAhead})? ${object}?) ${detail}* ${atPresent}?
  | (${thing} | ${speaker} (am | are)) (is | will)? not ${emphasis}* be? (${good} | ${word.needed} | work | it) ${forMe}? ${atPresent}?
  | ${thing} (is (wrong | incorrect) | does not work) ${forMe}?`;

const afterNo = rule`${speaker} (am | are) (good | fine | ok | okay | all set) ${atPresent}?`;

const plainNo = rule`(${aside} | ${word.apology})* (${no} | ${objection}) (${aside} | ${word.apology} | ${no} | ${objection} | ${afterNo})*`;
const literalNo = rule`${aside}* ${no} (${aside} | ${no})*`;

const noAndPause = rule`(wait ${pause}+)? ${plainNo} ${pause} (${aside} | ${word.apology})*`;
const englishWord = rule`${anyWord}* ${word.english}`;

/** A no, and the beginning of its reason or correction. "No I …" needs no comma; "no one" and "no idea" do. */
const noThenMore = rule`
  ${noAndPause} (${word.reasonOpener} | ${echo} | ${englishWord} ${englishWord})
  | (${aside} | ${word.apology})* ${no} (actually | ${word.apology} | ${word.courtesy})*
    (i | we | it is | make | change | let us | can you | ${proposedVerb} it | please ${anyWord})`;

const takingBack = rule`
  ${word.condition} | ${word.unbothered} | ${yes} | go ahead | go for it | proceed | feel free | kidding | joking
  | ${pause} (${aside} | but | i mean | i meant)* (${assent} | ${approval} | ${bareOrder} | you (can | may) | ${word.goAhead})
    now? ${word.courtesy}* ${endOfClause}`;

const opensWithYes = rule`${plainYes} ${endOfClause} | (${aside} | ${word.hedge})* ${yes} | ${aside}* i (think | guess | suppose) so`;
const opensWithNo = rule`${plainNo} ${endOfClause} | (${aside} | ${word.hedge})+ (${no} | not) ${endOfClause}`;
const withStrings = rule`${word.condition} | until | but | except | however | though | only | first`;
const onlyMarks = rule`${anyWord}* ${questionMark}`;

/**
 * A yes has to be all that is said. A no may go on with a reason or a correction, which changes nothing unless
 * it takes the no back.
 */
export function readYesOrNo(reply: string, question: string): Reading<boolean> {
  const wording = wordingOf(question);
  const text: Text = { words: wordsOf(reply), question: wording };
  const isWhole = reply.length <= mostCharacters;
  const [saysYes, saysNo] = wording.isReversed ? [literalYes, literalNo] : [plainYes, plainNo];
  if (isWhole && matches(saysYes, text) && !occursIn(word.hedge, text)) return plain(true);
  if (isWhole && matches(saysNo, text)) return plain(false);

  const clauses = clausesOf(text.words);
  const opens = (each: Rule): boolean => endsOf(each, text).size > 0;
  if (isWhole && !wording.isReversed && opens(noThenMore) && !occursIn(takingBack, text)) {
    // "No, maybe later" is a no. "No, let me think" and "No, I don't know" are not yet one.
    if (!clauses.some(({ isOutright, finding }) => isOutright || finding === 'puzzled')) return plain(false);
  }
  const nonAnswer = nonAnswerIn(clauses);
  if (nonAnswer) return nonAnswer;
  if (occursIn(withStrings, text)) return none('condition');
  if (matches(onlyMarks, text)) return none('question');
  const [isYes, isNo] = [opens(opensWithYes), opens(opensWithNo)];
  if (isYes && !occursIn(word.negation, text)) return likely(true);
  return isNo && !occursIn(takingBack, text) ? likely(false) : none('unread');
}

/** Whether the reply is nothing but a yes, or nothing but a no, whatever was asked. */
export function bareYesOrNo(reply: string): boolean | undefined {
  const text = { words: wordsOf(reply) };
  if (reply.length > mostCharacters) return undefined;
  return matches(plainYes, text) ? true : matches(plainNo, text) ? false : undefined;
}

const yesToReadBack = rule`
  ${aside}* (${yes} | ${word.confirmation}) (${aside} | ${yes} | ${word.confirmation} | go ahead | do that | do it)*`;

/** Whether the reply says that what was read back is right. */
export function confirms(reply: string): boolean {
  return reply.length <= mostCharacters && matches(yesToReadBack, { words: wordsOf(reply) });
}
