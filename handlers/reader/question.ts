import { isWordOf, list, occursIn, rule, spansOf, type Rule } from './grammar.ts';
import { mostCharacters, numberIn, wordsOf } from './tokens.ts';
import type { Wording } from './wording.ts';
import * as word from './words.ts';

/** These mean in a reply what they always mean, even if the question has them too. */
const neverEchoed = rule`
  ${word.functionWord} | ${word.auxiliary} | ${word.questionWord} | ${word.negation} | ${word.condition}
  | ${word.comparison} | ${word.hedge} | ${word.later}`;

const beforeVerb = new Set(['i', 'we', 'you', 'to', 'will', 'should', 'please']);
const people = rule`${word.headCount} | ${word.group}`;
const beforeUnit = list('how many, number of, what quantity, quantity of');

/** `onlyAsked` leaves out the sentences around the question proper, which may be about something else. */
export function wordingOf(question: string, onlyAsked = false): Wording {
  const sentences = question.slice(-mostCharacters).split(/(?<=[.!?])\s+/);
  const asked = sentences.filter((sentence) => sentence.endsWith('?'));
  const words = (onlyAsked && asked.length > 0 ? asked : sentences).flatMap(wordsOf);
  const last = wordsOf(asked.at(-1) ?? sentences.join(' '));
  const anywhere = (each: Rule): boolean => occursIn(each, { words });
  const inLast = (each: Rule): boolean => occursIn(each, { words: last });

  const opposites = new Set(words.filter((each) => isWordOf(word.opposed, each)));
  const subject = words.map((each) =>
    isContent(each) && (opposites.size < 2 || !opposites.has(each)) ? each : '',
  );
  const verbs = subject.filter((_, at) => at === 0 || beforeVerb.has(words[at - 1]!));
  const isVerb = finderOf(verbs);
  const counted = countedIn(words);
  const bare = words.filter((each) => !isWordOf(word.determiner, each));
  const phrases = new Set([...bare, ...pairsOf(bare, ' ')]);
  const isOpenEnded = occursIn(word.questionWord, { words: last.slice(0, 2) });
  return {
    has: (phrase) => phrases.has(phrase),
    // "Data base" in a question lets the reply say "database".
    mentions: finderOf([...subject, ...pairsOf(subject, '')]),
    proposes: (each) => isVerb(each) && !/(?:ed|ing)$/.test(each),
    counts: finderOf(counted ? [...counted, ...pairsOf(counted, '')] : subject),
    unit: unitOf(counted, words),
    numbers: new Set(words.flatMap((each) => numberIn(each) ?? [])),
    isReversed: last.includes('or') || inLast(word.reversing),
    asksForTrouble: inLast(word.trouble) && !inLast(word.askingLeave) && !anywhere(word.checking),
    isOpenEnded,
    asksWhatToLose: isOpenEnded && (inLast(word.removing) || inLast(word.reversing)),
    isOffer: inLast(word.offering),
    checksDetails: anywhere(word.checking) && !anywhere(word.changing),
    isArranging: anywhere(word.arranging),
  };
}

function isContent(each: string): boolean {
  return /^\p{L}/u.test(each) && !isWordOf(neverEchoed, each);
}

function pairsOf(words: readonly string[], between: string): string[] {
  return words.slice(1).flatMap((each, at) => (each && words[at] ? words[at] + between + each : []));
}

/** A test for these words in any form. It is enough to see that "reserve" and "reservations" belong together. */
function finderOf(words: readonly string[]): (each: string) => boolean {
  const stem = (each: string): string => (each.length > 3 ? each.replace(/(?:ation|ing|e)?s?$/, '') : each);
  const stems = new Set(words.map(stem));
  return (each) => stems.has(stem(each)) && isContent(each);
}

/** The words that follow the last "how many", up to the first that names nothing. */
function countedIn(words: readonly string[]): string[] | undefined {
  const start = spansOf(beforeUnit, { words }).at(-1)?.[1];
  if (start === undefined) return undefined;
  const end = words.findIndex((each, at) => at >= start && !isContent(each));
  return words.slice(start, end < 0 ? undefined : end);
}

function unitOf(counted: readonly string[] | undefined, words: readonly string[]): Wording['unit'] {
  if (occursIn(people, { words: counted?.length ? counted : words })) return 'people';
  if (counted === undefined) return 'unknown';
  if (counted.length === 0) return 'unsaid';
  return occursIn(word.timeUnit, { words: counted }) ? 'time' : 'things';
}
