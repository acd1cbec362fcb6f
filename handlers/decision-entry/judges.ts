import type { Context, Guard, Json, Ruling } from '../../engine/index.ts';
import { isObject } from '../../engine/values/json.ts';
import { foldName } from '../../engine/values/wording.ts';
import type { EntryField } from '../../schemas/decision-entry.ts';
import { namesNothing, readFreeText } from '../reader/index.ts';
import type { EntryData, EntryJudgeData } from './data.ts';
import { saysSomething, wordsOf } from './placeholder.ts';

// These judges know some English and nothing else. In doubt they say no, and the author is asked.

type EntryJudge = (context: Context<EntryJudgeData>) => Ruling;

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

const unallocated =
  /\bunallocated\b|(?:\bnot|n't|\bnever|\bnowhere) (?:\w+ )?(?:allocate|assign|apportion)|\b(?:allocates|assigns) no\b|\bno (?:cost )?allocation\b|\bsilent (?:on|about|as to)\b|\b(?:instrument|order|statute|tariff|agreement) does not (?:say|state|specify) who\b/;
const doubt =
  /\b(?:probably|presumably|possibly|perhaps|maybe|guess|i think|unknown|unclear|unsure|uncertain|not (?:yet|sure|known|clear)|(?:don't|do not) know|no idea|someone|somebody|whoever|to be (?:determined|confirmed)|needs? (?:to |more )?(?:check|research|confirm)\w*|will (?:check|find|look)|see (?:above|below))\b|\?$/;

/** Who is speaking, or where to look, is no answer to who paid or who acted. */
const aboutTheAsking =
  /^(?:i|i'd|i'm|i'll|see|check|please|sorry)\b(?![-.]\w)|\bnot (?:found|researched|checked)\b/;
const paying = setOf('paid pay pays paying cost costs bill did');

function evades(text: string): boolean {
  const isAnswer = readFreeText(text, 'Who?').kind === 'plain' && !namesNothing(text, paying);
  return !isAnswer || aboutTheAsking.test(foldName(text));
}

export function isUnallocated(whoPaid: string): boolean {
  return unallocated.test(foldName(whoPaid));
}

export const GW_WhoPaid: EntryJudge = ({ data: { text } }) => {
  // "Unknown: the order does not allocate the cost" is a finding; "probably unallocated" is not.
  const folded = foldName(text);
  const isFinding = isUnallocated(text);
  const hedge = doubt.exec(isFinding ? folded.replace(/\b(?:unknown|not known)\b/g, '') : folded);
  if (hedge) return { choice: 'no', reason: `It is in doubt: "${hedge[0]}".` };
  if (isFinding) return { choice: 'cost not allocated' };
  return evades(text) ? { choice: 'no', reason: 'It does not say who paid.' } : { choice: 'yes' };
};

/** Words that name nobody, however they are spelt or put together. */
const generic = setOf(
  `the a an of and some its their our state states commonwealth government governments federal local municipal city
  town county legislature legislators lawmakers regulator regulators authority authorities official officials agency
  agencies board commission committee council department court courts utility utilities company companies
  administration governor mayor politicians they them it we someone somebody people body`,
);
const wholeState = /^(?:the )?(?:state|commonwealth|government) of (?:new |rhode |the united )?\p{L}+\.?$/u;

function isGeneric(body: string): boolean {
  return wordsOf(foldName(body)).every((word) => generic.has(word));
}

export const GW_BodyNamed: EntryJudge = ({ data: { text } }) => {
  const words = wordsOf(text);
  const isCapital = (word = ''): boolean => /^[\p{Lu}\p{Lo}]/u.test(word);
  // Any phrase may begin with a capital, as "Energy regulators" does.
  const opensName = words.length === 1 || /^\p{Lu}{2}/u.test(words[0]!) || words.slice(1).some(isCapital);
  const hasName = words.some(
    (word, at) => isCapital(word) && !generic.has(word.toLowerCase()) && (at > 0 || opensName),
  );
  const folded = foldName(text);
  return hasName && !doubt.test(folded) && !evades(text) && !wholeState.test(folded)
    ? { choice: 'yes' }
    : { choice: 'no', reason: 'It does not plainly name one body.' };
};

const searching =
  /\b(?:search(?:ed|es|ing)?|review(?:ed|ing| of)|examined|examination of|checked|consulted|inspected|queried|combed|read|looked (?:in|at|through)|went through|records request)\b/;
const notDone =
  /\b(?:no|not|never|nothing|nobody|none|without|yet|to|should|must|will|needs?|could|cannot)\b(?: (?:be|been|yet|ever|fully))* $|n't(?: (?:be|been|yet))* $/;
const stillToDo = /\b(?:needed|pending|planned|required|to do|to come|not (?:yet|done|made))\b/;
const contentless = setOf(
  `i we it a an the and but of for in at on was were has have had been is no not none nothing anything everything
  everywhere all found find turned up thoroughly carefully extensively thorough hard around there`,
);

export const GW_SearchStated: EntryJudge = ({ data: { text } }) => {
  const isStated = foldName(text)
    .split(/[.;] /)
    .some((sentence) => {
      const verb = searching.exec(sentence);
      if (
        !verb ||
        notDone.test(sentence.slice(Math.max(0, verb.index - 80), verb.index)) ||
        stillToDo.test(sentence)
      )
        return false;
      const isPassive = /\b(?:was|were|been) $/.test(sentence.slice(0, verb.index));
      const object = isPassive
        ? sentence.replace(searching, '')
        : sentence.slice(verb.index + verb[0].length);
      return wordsOf(object).some((word) => !contentless.has(word));
    });
  return isStated ? { choice: 'yes' } : { choice: 'no', reason: 'It does not say what was searched.' };
};

/** Whoever judges, a placeholder is no answer, and a text that has been ruled on is not put again. */
function guardOf(field: EntryField, neverPasses?: (text: string) => boolean): Guard<EntryData> {
  return {
    instead({ data: { draft, rulings } }) {
      const text = draft[field];
      if (!saysSomething(text)) return { choice: 'no', reason: 'It is blank or a placeholder.' };
      if (neverPasses?.(text)) return { choice: 'no', reason: 'It names nobody.' };
      const earlier = rulings?.[field];
      return earlier?.text === text ? { choice: earlier.choice, reason: 'As ruled before.' } : undefined;
    },
    show: ({ data: { draft } }) => ({ text: draft[field], draft }),
    review(result, { data: { draft, rulings } }) {
      const ruling = isObject(result) ? result : { choice: result as Json };
      // A judge only rules: its own output could write into the draft.
      return {
        ...ruling,
        output: {
          rulings: {
            ...rulings,
            [field]: { text: draft[field], choice: ruling.choice, reason: ruling.reason },
          },
        },
      };
    },
  };
}

export const guards = {
  GW_WhoPaid: guardOf('who_paid'),
  GW_BodyNamed: guardOf('body', isGeneric),
  GW_SearchStated: guardOf('absence'),
};
