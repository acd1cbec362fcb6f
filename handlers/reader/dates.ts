import { givesOption } from './choosing.ts';
import { readMentions, type Mention } from './mentions.ts';
import { likely, none, type Reading } from './reading.ts';
import { wordsOf } from './tokens.ts';
import { months } from './words.ts';

/** A date as a reply gives it. Without its year, it depends on the day where the person is. */
interface Found {
  readonly date: string | undefined;
  readonly end: number;
  readonly isCertain: boolean;
}

/** Gives an ISO date. `now` is when the reply came. */
export function readDate(text: string, question: string, now: string): Reading<string> {
  const words = wordsOf(text);
  if (words.some(isAmbiguous)) return none('ambiguous date');
  const mentions: Mention<string>[] = [];
  let isCertain = true;
  for (let at = 0; at < words.length;) {
    const found = inDigits(words, at) ?? inWords(words, at, now) ?? fromToday(words, at, now);
    if (found?.date !== undefined) {
      mentions.push({ value: found.date, span: [at, found.end] });
      isCertain &&= found.isCertain;
    }
    at = found?.end ?? at + 1;
  }
  const reading = readMentions({ text, words }, question, mentions, givesOption);
  return reading.kind === 'plain' && !isCertain ? likely(reading.value) : reading;
}

const yearFirst = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/;
const yearLast = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/;

/** 03/04/2031 is in March or in April. */
function isAmbiguous(word: string): boolean {
  const [, one = 13, other = 13] = yearLast.exec(word)?.map(Number) ?? [];
  return one <= 12 && other <= 12 && one !== other;
}

function inDigits(words: readonly string[], at: number): Found | undefined {
  const [, year, month, day] = yearFirst.exec(words[at]!)?.map(Number) ?? [];
  if (year !== undefined) return { date: isoDate(year, month!, day!), end: at + 1, isCertain: true };
  const [, one, other, last] = yearLast.exec(words[at]!)?.map(Number) ?? [];
  if (last === undefined) return undefined;
  return {
    date: isoDate(last, Math.min(one!, other!), Math.max(one!, other!)),
    end: at + 1,
    isCertain: true,
  };
}

/** "3 March 2031", "March 3rd, 2031", "3rd of March". With no year, it is the next such day. */
function inWords(words: readonly string[], at: number, now: string): Found | undefined {
  const second = words[at + 1] === 'of' || words[at + 1] === 'the' ? at + 2 : at + 1;
  const [one = '', other = ''] = [words[at], words[second]];
  const [month, day] = monthOf(one) ? [monthOf(one), dayOf(other)] : [monthOf(other), dayOf(one)];
  if (!month || !day) return undefined;
  const third = words[second + 1] === ',' ? second + 2 : second + 1;
  if (/^\d{4}$/.test(words[third] ?? '')) {
    return { date: isoDate(Number(words[third]), month, day), end: third + 1, isCertain: true };
  }
  const year = new Date(now).getUTCFullYear();
  const date = [year, year + 1]
    .map((each) => isoDate(each, month, day))
    .find((each) => each && each >= now.slice(0, 10));
  return { date, end: second + 1, isCertain: false };
}

function fromToday(words: readonly string[], at: number, now: string): Found | undefined {
  const days = ['yesterday', 'today', 'tomorrow'].indexOf(words[at]!) - 1;
  if (days < -1) return undefined;
  return {
    date: new Date(Date.parse(now) + days * 86_400_000).toJSON()?.slice(0, 10),
    end: at + 1,
    isCertain: false,
  };
}

function monthOf(word: string): number {
  return word.length < 3 ? 0 : months.findIndex((month) => month.startsWith(word)) + 1;
}

function dayOf(word: string): number {
  return Number(/^(\d\d?)(?:st|nd|rd|th)?$/.exec(word)?.[1] ?? 0);
}

/** Nothing for a day that the calendar does not have. */
function isoDate(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCFullYear() === year && date.getUTCMonth() === month - 1
    ? date.toJSON().slice(0, 10)
    : undefined;
}
