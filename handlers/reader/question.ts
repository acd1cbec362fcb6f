import { matches, occursIn, rule, spansOf, wordThat, type Wording } from './grammar.ts';
import { wordsOf } from './tokens.ts';
import {
  arranging,
  auxiliary,
  comparison,
  condition,
  functionWord,
  hedge,
  later,
  negation,
  opposed,
  questionWord,
  reversing,
} from './words.ts';

/** These mean in a reply what they always mean, even if the question has them too. */
const neverEchoed = rule`
  ${functionWord} | ${auxiliary} | ${questionWord} | ${negation} | ${condition} | ${comparison} | ${hedge} | ${later}`;

const bareHowMany = rule`(how many | what quantity) (${auxiliary} | you | ${wordThat((word) => word === '?')})`;

const beforeVerb = new Set(['i', 'we', 'you', 'to', 'will', 'should', 'please']);

/** `onlyAsked` leaves out the sentences around the question proper, which may be about something else. */
export function wordingOf(question: string, onlyAsked = false): Wording {
  const sentences = question.slice(-2_000).split(/(?<=[.!?])\s+/);
  const asked = sentences.filter((sentence) => sentence.endsWith('?'));
  const words = (onlyAsked && asked.length > 0 ? asked : sentences).flatMap(wordsOf);
  const opposites = new Set(spansOf(opposed, { words }).map(([start]) => words[start]));
  const stemsOf = (some: readonly string[]): Set<string> =>
    new Set(some.filter((word) => opposites.size < 2 || !opposites.has(word)).map(stem));
  // "Data base" in a question lets the reply say "database".
  const all = stemsOf([...words, ...words.slice(1).map((word, at) => words[at] + word)]);
  const verbs = stemsOf(words.filter((_, at) => at === 0 || beforeVerb.has(words[at - 1]!)));
  const isIn = (stems: Set<string>, word: string): boolean =>
    /^\p{L}/u.test(word) && stems.has(stem(word)) && !matches(neverEchoed, { words: [word] });
  const last = wordsOf(asked.at(-1) ?? sentences.join(' '));
  return {
    mentions: (word) => isIn(all, word),
    proposes: (word) => isIn(verbs, word) && !/(?:ed|ing)$/.test(word),
    isReversed: occursIn(reversing, { words: last }),
    isArranging: occursIn(arranging, { words }),
    leavesUnitOpen: occursIn(bareHowMany, { words }),
    isOpenEnded: occursIn(questionWord, { words: last.slice(0, 2) }),
  };
}

/** Enough to see that "reserve" and "reservations" are about the same thing. */
function stem(word: string): string {
  return word.length > 3 ? word.replace(/(?:ation|ing|e)?s?$/, '') : word;
}
