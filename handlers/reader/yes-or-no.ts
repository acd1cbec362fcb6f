import {
  anyWord,
  aside,
  asked,
  echo,
  endOfClause,
  forMe,
  isComplete,
  modal,
  pause,
  proposedVerb,
  questionMark,
  regret,
  seems,
  speaker,
} from './asides.ts';
import { matches, occursIn, opensWith, rule, wordThat, type Rule, type Text } from './grammar.ts';
import { isCorrection } from './corrections.ts';
import { clausesOf, nonAnswerIn } from './non-answers.ts';
import { wordingOf } from './question.ts';
import { likely, none, plain, type Reading } from './reading.ts';
import { mostCharacters, wordsOf } from './tokens.ts';
import * as word from './words.ts';

const { assent, atPresent, determiner, emphasis, good, no, yes } = word;

const thing = rule`
  (all of)? (that | this | it | these | those | they) all? | all | everything | all? (the | that) (details | information)`;
const object = rule`it | that | this | them | those | these | (this | that) one | (${determiner} | that | this | those)? ${echo}+`;

/** "To staging" repeats the question only if that has it too. It may have "staging to production". */
const destination = wordThat((each, { question }) => question?.has(`to ${each}`));
const detail = rule`
  (for | on | at | with | in) (${object} | me | us) | to ${determiner}? ${destination} ${echo}* | now | right now | right away`;
const iWant = rule`${speaker} ${modal}? (want | like | love | wish | need)`;
const inviting = rule`let us | you (can | may | should) now? | ${iWant} you? to | go ahead and | help me`;

/** "That sounds good", "works for me". */
const approval = rule`
  (${thing}? ${seems} | ${emphasis}*) ${good} ${forMe}? | you are ${emphasis}* (right | correct)
  | ${thing}? ${modal}? ${emphasis}* (works | work | will do | suits me) (${emphasis}* (${good} | well))? ${forMe}?
  | (that | this) (is | would be) ${emphasis}* (it | the one ${forMe}?
    | what ${speaker} ${modal}? ((want | wanted | need | like) (you? to (do | ${proposedVerb}) ${forMe}?)? | said | asked for))
  | that? sounds (like a plan | about right)`;

/** "Delete it", to "May I delete the branch?". After an "or", the verb may be the other choice. */
const order = rule`${asked(({ has }) => !has('or'))} ${inviting}? ${proposedVerb} ${object} ${detail}*`;

const consent = rule`
  ${assent} | ${approval} | ${order}
  | (let us | you (can | may) now?)? ${word.goAhead} (with ${object})? ${detail}*
  | ${speaker} (can | do)? ${word.agreeing} (${thing} | all that)?
  | ${speaker} would (like | love) (that | to)`;

/** Where something is to be booked or bought, any verb of getting accepts it. */
const acceptance = rule`
  ${asked(({ isArranging, isOffer, checksDetails }) => isArranging || isOffer || checksDetails)} ${inviting}?
  (${word.getting} me? (one | ${object} | ${determiner}? ${word.arranging}) | ${word.arranging}) ${detail}*`;

/** These say yes only beside a word that does. "OK, I will" would take the work over, unless that was asked. */
const afterYes = rule`
  ${speaker} (do | would | am | are | ${asked(({ has }) => has('will you'))} will)
  | (it | that) (is | does | would) | you (can | may) | do | that is all ${iWant}
  | ${iWant} (${object} | one | to)?
  | ${inviting}? (${word.agreeing} | ${proposedVerb}) me? ${object}? ${detail}*
  | ${acceptance}`;

const plainYes = rule`${aside}* (${yes} | ${consent}) (${aside} | ${yes} | ${consent} | ${afterYes})*`;
const literalYes = rule`${aside}* (${yes} | ${order}) (${aside} | ${yes} | ${order})*`;

const politeNo = rule`${asked(({ isOffer }) => isOffer)} ${word.noNeed}`;

/** These fit `plainYes`, but are said for other reasons. */
const seemingYes = rule`${aside}* (${politeNo} | please confirm) ${aside}*`;

const doNot = rule`${speaker}? (do | would) not ${emphasis}* | ${speaker} (am | are) not going to`;

/** "Don't", "that's not right", "not now". */
const objection = rule`
  ${word.dissent} (${atPresent})?
  | not ${atPresent}
  | ${doNot} ((want | need | wish | like) (you? to)?)? ((do | ${word.getting} | ${proposedVerb} | ${word.goAhead})? (${object} | one)?) ${detail}* ${atPresent}?
  | (${thing} | ${speaker} (am | are)) (is | will)? not ${emphasis}* be? (${good} | ${word.needed} | work | it) ${forMe}? ${atPresent}?
  | ${thing} (is (wrong | incorrect) | does not work) ${forMe}?`;

const afterNo = rule`
  ${speaker} (am | are) (good | fine | ok | okay | all set) ${atPresent}? | ${politeNo}
  | (maybe | may be | perhaps) (later | (another | some other | next) time)`;

const plainNo = rule`${regret} (${no} | ${objection}) (${aside} | ${word.apology} | ${no} | ${objection} | ${afterNo})*`;
const literalNo = rule`${aside}* ${no} (${aside} | ${no})*`;

const englishWord = rule`${anyWord}* ${word.english}`;
const digits = wordThat((each) => /^\d/.test(each));

/** A no, and the beginning of its reason or correction. "No I …" needs no comma; "no one" and "no change" do. */
const noThenMore = rule`
  (wait ${pause}+)? ${plainNo} ${pause} ${regret} (${word.reasonOpener} | ${digits}? ${echo} | ${digits} ${word.headCount} | ${englishWord} ${englishWord})
  | ${regret} ${no}+ (actually | ${word.apology} | ${word.courtesy})*
    (i | we | it is | make | change (it | that | the | to) | let us | can you | ${proposedVerb} it | please ${anyWord})`;

/** Anywhere after a no, these show that it may be none: "No, go ahead", "No, I don't mind". */
const takingBack = rule`
  ${word.condition} | ${word.unbothered} | ${yes} | go ahead | go for it | proceed | feel free | kidding | joking
  | (${pause} | ${no}) (${aside} | but | i mean | i meant)* (
    ${assent} | ${approval} (to ${proposedVerb} ${object}?)? | ${inviting}? ${proposedVerb} ${object}? | you (can | may | should)
    | ${word.goAhead} | ${speaker} ${word.agreeing} (of? ${thing})?
  ) now? (and? ${word.courtesy})* ${endOfClause}`;

const opensWithYes = rule`${plainYes} ${endOfClause} | (${aside} | ${word.hedge})* ${yes} | ${aside}* i (think | guess | suppose) so`;
const opensWithNo = rule`${plainNo} ${endOfClause} | (${aside} | ${word.hedge})+ (${no} | not) ${endOfClause}`;
const withStrings = rule`${word.condition} | until | but | except | however | though | only | first`;
const endsAsQuestion = rule`${anyWord}* ${questionMark}`;

/**
 * A yes has to be all that is said. A no may go on with a reason or a correction, which changes nothing unless
 * it takes the no back. Where details are checked, the correction alone is a no.
 */
export function readYesOrNo(reply: string, question: string): Reading<boolean> {
  const wording = wordingOf(question);
  const text: Text = { words: wordsOf(reply), question: wording };
  const opens = (each: Rule): boolean => opensWith(each, text);
  const clauses = clausesOf(text.words);
  // "No, maybe later" is a no. "No, let me think" and "I don't get it" are not yet one.
  if (isComplete(reply, text.words) && !clauses.some(({ isOutright }) => isOutright)) {
    const isLiteral = wording.isReversed || wording.asksForTrouble;
    const saysYes = matches(isLiteral ? literalYes : plainYes, text);
    if (saysYes && !occursIn(word.hedge, text) && !matches(seemingYes, text)) return plain(true);
    if (matches(isLiteral ? literalNo : plainNo, text)) return plain(false);
    const isPuzzled = clauses.some(({ finding }) => finding === 'puzzled');
    const mayGoOn = !wording.isReversed && !isPuzzled && (!isLiteral || opens(literalNo));
    const goesOn = opens(noThenMore) || isCorrection(text);
    if (mayGoOn && goesOn && !occursIn(takingBack, text)) return plain(false);
  }
  const nonAnswer = nonAnswerIn(clauses);
  if (nonAnswer) return nonAnswer;
  if (occursIn(withStrings, text)) return none('condition');
  if (matches(endsAsQuestion, text)) return none('question');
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
  ${aside}* (${yes} | ${word.confirmation})
  (${aside} | ${yes} | ${word.confirmation} | ${asked(({ isReversed }) => !isReversed)} (go ahead | do that | do it))*`;

/** Whether the reply says that what was read back is right. "Yes, go ahead" does not say so of "Postpone". */
export function confirms(reply: string, readBack = ''): boolean {
  const text = { words: wordsOf(reply), question: wordingOf(readBack) };
  return reply.length <= mostCharacters && matches(yesToReadBack, text);
}
