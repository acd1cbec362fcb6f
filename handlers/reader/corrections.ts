import {
  anyWord,
  asked,
  echo,
  endOfClause,
  modal,
  proposedVerb,
  questionMark,
  regret,
  speaker,
} from './asides.ts';
import { occursIn, opensWith, rule, wordThat, type Text } from './grammar.ts';
import { numberIn } from './tokens.ts';
import * as word from './words.ts';

const inClause = wordThat((each) => each !== ',' && each !== '?');
const newNumber = wordThat((each, { question }) => {
  const number = numberIn(each);
  return number !== undefined && !question?.numbers.has(number);
});

const change = rule`
  ${word.changing} (it | that | the ${inClause} ${inClause}?) to ${anyWord} | change to ${newNumber}
  | make (it | that) (for | at | on)? the? ${newNumber}
  | (make (it | that) | ${word.choosing} | ${word.arranging} | ${proposedVerb}) ${inClause}+ instead
    ${word.courtesy}? (${endOfClause} | ${questionMark})`;

const iWant = rule`${speaker} ${modal}? ${word.wanting}`;

/** Without its "actually" or "sorry", "I need one table" only repeats the request. */
const correction = rule`
  ${asked(({ checksDetails }) => checksDetails)} ${regret} (
    (i changed my mind ${regret})? ((can | could) you please? | let us | ${iWant} you? to)? ${change}
    | (actually | ${word.apology} | i changed my mind) ${regret} (${iWant} | it is for)? ${word.stress}* ${newNumber}
      (${echo} | ${word.headCount}))`;

const wavering = rule`${word.hedge} | ${word.indifference} | ${word.no} | ${word.dissent} | not | or`;

/** Whether the question asks if some details are right, and the reply asks for others: "Actually, make it 4". */
export function isCorrection(text: Text): boolean {
  return opensWith(correction, text) && !occursIn(wavering, text);
}
