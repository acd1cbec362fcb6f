import { editDistance } from '../../engine/values/wording.ts';
import { speaker } from './asides.ts';
import { givesOption } from './choosing.ts';
import { isWordOf, list, matches, rule, spansOf, type Rule, type Span } from './grammar.ts';
import { mostTried, outermost, readMentions, type Mention } from './mentions.ts';
import { hasValue, likely, mapReading, none, type Reading } from './reading.ts';
import { wordsOf } from './tokens.ts';
import * as word from './words.ts';
import { bareYesOrNo, readYesOrNo } from './yes-or-no.ts';

/** The answers on offer, in the order in which they are shown. Each is given by its index. */
export interface Offer {
  readonly question: string;
  /** What each is called. */
  readonly names: readonly (readonly string[])[];
  /** Whether the message gives them numbers. */
  readonly isNumbered: boolean;
  readonly recommended?: number;
  readonly byDefault?: number;
}

export function readOption(text: string, offer: Offer): Reading<number> {
  const words = wordsOf(text);
  const names = offer.names.map((each) => each.map(wordsOf));
  const poles = yesAndNoIn(names);
  const named = namesIn(words, names);
  const mentions = outermost([...named, ...positionsIn(words, names, offer), ...referencesIn(words, offer)]);
  const kept = poles ? besideYesOrNo(words, mentions, poles) : mentions;
  const picked = readMentions({ text, words }, offer.question, kept, givesOption);
  if (picked.kind === 'plain') return picked;
  if (poles) {
    const said = mapReading(readYesOrNo(text, offer.question), (isYes) => poles[isYes ? 0 : 1]);
    const isContradicted =
      hasValue(said) && named.some(({ value, span }) => value !== said.value && !isPole(words, span));
    return isContradicted ? none('several') : said;
  }
  if (picked.kind !== 'none' || picked.gap !== 'unread' || named.length > 0) return picked;
  const near = nearNamesIn(words, names, new Set(wordsOf(offer.question)));
  const guessed = readMentions({ text, words }, offer.question, near, givesOption);
  if (hasValue(guessed)) return likely(guessed.value);
  return bareYesOrNo(text) === undefined ? guessed : none('yes or no');
}

type Names = readonly (readonly (readonly string[])[])[];

const [yesName, noName] = [list('yes, true'), list('no, false')];

function isPole(words: readonly string[], [start, end]: Span): boolean {
  return matches(pole, { words: words.slice(start, end) });
}

/**
 * In "yes, for 2" the number is no option. A yes or a no has a grammar of its own, so it counts as a mention
 * only beside the name of an option, which it may contradict.
 */
function besideYesOrNo(
  words: readonly string[],
  mentions: readonly Mention<number>[],
  poles: readonly [number, number],
): Mention<number>[] {
  const names = mentions.filter(({ span, isWeak }) => !isWeak && !isPole(words, span));
  const said = [word.yes, word.no].flatMap((each, at) =>
    spansOf(each, { words }).map((span) => ({ value: poles[at]!, span })),
  );
  return names.length === 0 ? [] : outermost([...names, ...said]);
}

const pole = rule`${word.yes} | ${word.no}`;

/** The one option that is called "Yes" or "Yes, …", and the one that is called "No" or "No, …". */
function yesAndNoIn(names: Names): readonly [yes: number, no: number] | undefined {
  const [yeses, noes] = [yesName, noName].map((name) =>
    names.flatMap((each, index) =>
      each.some(([first = '', second = ',']) => second === ',' && isWordOf(name, first)) ? index : [],
    ),
  ) as [number[], number[]];
  return yeses.length === 1 && noes.length === 1 ? [yeses[0]!, noes[0]!] : undefined;
}

export function isYesOrNo(names: Offer['names']): boolean {
  return yesAndNoIn(names.map((each) => each.map(wordsOf))) !== undefined;
}

/** "cat-harness" and "cat harness" are the same name. */
function keyOf(words: readonly string[]): string {
  return words.join(' ').replace(/(?<=\w)[-_]/g, ' ');
}

/** A name of more words than this is understood only if it is the whole reply. */
const mostWordsInName = 30;

/** A reply may leave out the commas of a name, but not add any: "Don't, stop" is not "Don't stop". */
function formsOf(name: readonly string[]): (readonly string[])[] {
  const ruled = word.rulings.get(name.join(' '));
  return ruled ? [name, [ruled], ['i', ...name]] : [name, name.filter((part) => part !== ',')];
}

const everyday = rule`${word.functionWord} | ${word.atPresent} | ${word.reversing} | later | none`;

function namesIn(words: readonly string[], names: Names): Mention<number>[] {
  const byKey = new Map<string, Set<number>>();
  let longest = 0;
  names.forEach((each, index) => {
    for (const name of each.flatMap(formsOf)) {
      const key = keyOf(name);
      const values = byKey.get(key) ?? new Set();
      // A name that more options share picks none of them, so the rest need not be listed.
      if (values.size <= mostTried) byKey.set(key, values.add(index));
      longest = Math.min(Math.max(longest, key.split(' ').length), mostWordsInName);
    }
  });
  const mentions: Mention<number>[] = [];
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= Math.min(words.length, start + longest); end++) {
      const name = words.slice(start, end);
      for (const value of byKey.get(keyOf(name)) ?? []) {
        const [isWeak, isEveryday] = [word.good, everyday].map((each) => matches(each, { words: name }));
        mentions.push({ value, span: [start, end], isWeak, isEveryday });
      }
    }
  }
  return mentions;
}

const beforeNumber = list('option, number, choice, #');

/** "Option 2", "the second one", "the last". */
function positionsIn(words: readonly string[], names: Names, { isNumbered }: Offer): Mention<number>[] {
  const inNames = new Set(names.flat(2));
  const isAt = (each: Rule, at: number): boolean => isWordOf(each, words[at] ?? '');
  return words.flatMap((each, at): Mention<number>[] => {
    if (inNames.has(each)) return [];
    const rank = rankOf(each, names.length);
    const number = isNumbered ? (/^\d+$/.test(each) ? Number(each) : word.units.indexOf(each)) : 0;
    const value = (rank ?? number) - 1;
    if (value < 0 || value >= names.length) return [];
    if (rank === undefined) {
      const isCalled = isAt(beforeNumber, at - 1);
      return [{ value, span: [isCalled ? at - 1 : at, at + 1], isWeak: !isCalled }];
    }
    const hasNoun = isAt(word.optionNoun, at + 1);
    const span: Span = [words[at - 1] === 'the' ? at - 1 : at, hasNoun ? at + 2 : at + 1];
    return [{ value, span, isWeak: !hasNoun }];
  });
}

function rankOf(each: string, count: number): number | undefined {
  if (each === 'last') return count;
  if (count === 2 && (each === 'former' || each === 'latter')) return each === 'former' ? 1 : 2;
  return word.ordinals.indexOf(each) + 1 || Number(/^(\d+)(?:st|nd|rd|th)$/.exec(each)?.[1]) || undefined;
}

const theRecommendation = rule`
  ((follow | accept | agree with | ${speaker} (accept | agree with | will follow))? (your | the) ${word.recommendation})
  | the? ${word.recommending} ${word.optionNoun} | the? recommended
  | (as | what | whatever | the ${word.optionNoun}) you? ${word.recommending}`;
const theDefault = rule`the default ${word.optionNoun}? | default`;

function referencesIn(words: readonly string[], { recommended, byDefault }: Offer): Mention<number>[] {
  const references = [
    [recommended, theRecommendation],
    [byDefault, theDefault],
  ] as const;
  return references.flatMap(([value, each]) =>
    value === undefined ? [] : spansOf(each, { words }).map((span) => ({ value, span, isEveryday: true })),
  );
}

/** A longer reply is not searched for misspellings: some word of it would be near a name by chance. */
const mostWordsSearched = 8;

/** Words that look like a name misspelt or cut short, or like a part of one. */
function nearNamesIn(
  words: readonly string[],
  names: Names,
  inQuestion: ReadonlySet<string>,
): Mention<number>[] {
  if (words.length > mostWordsSearched) return [];
  const sounds = names.map((all) =>
    all.flatMap((name) => [name.join(''), ...keyOf(name).split(' ')]).map(bySound),
  );
  return words.flatMap((each, at) => {
    if (each.length < 3 || each.length > 60 || inQuestion.has(each)) return [];
    if (isWordOf(word.functionWord, each)) return [];
    const typed = bySound(each);
    return sounds.flatMap((all, value): Mention<number>[] =>
      all.some((part) => resembles(typed, part)) ? [{ value, span: [at, at + 1] }] : [],
    );
  });
}

function bySound(text: string): string {
  return text
    .replace(/[-_]/g, '')
    .replace(/ight/g, 'ite')
    .replace(/ph/g, 'f')
    .replace(/(\p{L})\1/gu, '$1');
}

function resembles(typed: string, name: string): boolean {
  if (typed[0] !== name[0] || /\d/.test(typed + name)) return typed === name;
  if (typed.length >= 4 && name.startsWith(typed)) return true;
  const slips = name.length >= 8 ? 2 : name.length >= 4 ? 1 : 0;
  return Math.abs(typed.length - name.length) <= slips && editDistance(typed, name) <= slips;
}
