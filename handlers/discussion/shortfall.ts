// The sentences in which a follow-up says why the reply did not settle the question.

import { describeParty } from '../../engine/values/party.ts';
import { schemaProblems } from '../../engine/values/schema.ts';
import { show } from '../../engine/values/wording.ts';
import { hasValue, type Gap } from '../reader/index.ts';
import { hasWords, optionsOf } from './answers.ts';
import type { DiscussionData, Shown, Values } from './data.ts';
import { sentence, valuesInWords } from './phrases.ts';
import { readReply } from './read-reply.ts';
import { sendsList } from './read-repositories.ts';
import { typedValue } from './read-value.ts';
import { shownOf } from './shown.ts';
import type { Subject } from './subject.ts';
import type { Understanding } from './understanding.ts';

interface Shortfall {
  readonly sentences: readonly string[];
  /** The reply asked something back. */
  readonly isQuestion?: boolean;
}

export function shortfallOf(data: DiscussionData, subject: Subject, readBack: Values | undefined): Shortfall {
  // Only a redrawn diagram follows these up.
  if (!data.reply || data.reply.silent) return { sentences: ['I have had no answer yet.'] };
  if (data.reply.declined) return { sentences: ['The question was declined.'] };

  const shown = shownOf(data);
  const read = readReply(shown);
  const isQuestion = read.gap === 'question' || read.gap === 'puzzled';
  const say = data.say ? [sentence(data.say)] : [];
  if (data.suggested) return { sentences: [...say, ...likelyMeaning(data, subject, readBack)], isQuestion };
  return { sentences: data.say ? say : (misfits(shown, subject) ?? gaps(shown, subject, read)), isQuestion };
}

const stillOpen = {
  harness: 'The harness is still open too.',
  repositories: 'The repositories are still open too.',
};

function likelyMeaning(data: DiscussionData, { open }: Subject, readBack: Values | undefined): string[] {
  const said = replyName(data);
  if (!readBack) {
    const meaning = valuesInWords(optionsOf(data), data.suggested!);
    return [
      `${said} seems to mean ${meaning}, but is not plain enough to record. Please give just the answer.`,
      'A yes or a no will answer the question itself, and will not confirm this reading.',
    ];
  }
  const others = (['harness', 'repositories'] as const).filter(
    (each) => open.includes(each) && !readBack[each],
  );
  return [
    `${said} is not plain enough to record. If I have read it rightly, say yes or repeat my reading of it.`,
    ...others.map((field) => stillOpen[field]),
  ];
}

const mostMisfitsTold = 5;

/** Why the data, or a value that was typed, breaks the schema. */
function misfits(shown: Shown, { schema, options }: Subject): string[] | undefined {
  if (schema === undefined) return undefined;
  const typed = shown.isLiteral || options.length > 0 ? undefined : typedValue(shown, schema);
  const value = shown.reply.data === undefined && typed && hasValue(typed) ? typed.value : shown.reply.data;
  const [first, ...rest] = value === undefined ? [] : schemaProblems(schema, value).slice(0, mostMisfitsTold);
  return first === undefined ? undefined : [`The answer does not fit: ${first}`, ...rest].map(sentence);
}

function gaps(shown: Shown, subject: Subject, read: Understanding): string[] {
  const { open, options, schema } = subject;
  const said = replyName(shown);
  const sentences: string[] = [];
  if (open.some((field) => field !== 'repositories')) {
    sentences.push(`${said} ${finding(shown, subject, read)}`);
    if (options.length > 0) {
      sentences.push(`Please pick one ${open.includes('harness') ? 'harness' : 'option'}.`);
    } else if (schema === undefined && read.gap === 'question') {
      sentences.push('If those words are the answer, put them in quotes.');
    }
  }
  if (!open.includes('repositories')) return sentences;
  if (sendsList(shown)) {
    return [
      ...sentences,
      'I could not use the list: each repository needs a URL and a role, and one must be written-to.',
    ];
  }
  if (sentences.length > 0) return [...sentences, stillOpen.repositories];
  return [`${shown.settled?.harness ? 'That' : said} leaves the repositories open.`];
}

/** Each completes "The reply …". */
const findings: Readonly<Record<Exclude<Gap, 'unread'>, string>> = {
  blank: 'holds no answer.',
  unsure: 'leaves the answer in doubt. If it is not yours to give, you can decline.',
  indifferent: "leaves the choice to me, and I cannot record my choice as somebody else's.",
  puzzled: 'asks for the question again, so here it is.',
  question: 'asks me something, and all that I know is in this message.',
  later: 'asks for time. Reply when you have the answer.',
  away: 'looks like a note of absence.',
  condition: 'comes with a condition, which I cannot record or check.',
  negated: 'speaks against an answer, and does not say which one you want.',
  several: 'gives more than one answer.',
  'yes or no': 'says yes or no, but not which answer you want.',
  'ambiguous date': 'has a date that can be read in two ways. Please write the month as a word.',
};

function finding(
  { reply }: Shown,
  { open, options, schema }: Subject,
  { gap, values }: Understanding,
): string {
  if (gap && gap !== 'unread' && hasWords(reply.text)) return findings[gap];
  // A judge of the user's may find even a plain answer unclear.
  if ('answer' in values || 'harness' in values) return 'did not settle it for me.';
  if (options.length > 0) return 'does not plainly pick one of those listed.';
  if (schema !== undefined) return 'did not come in the form that I need.';
  if (open.includes('harness')) return 'does not name a harness.';
  return hasWords(reply.text) ? 'did not settle it for me.' : 'had no text in it.';
}

/** The follow-up may be read by somebody other than the one who replied, so it never says "your reply". */
function replyName({ reply, askedOf }: Pick<DiscussionData, 'reply' | 'askedOf'>): string {
  const { text, by } = reply ?? {};
  const author = by?.id !== undefined && by.id !== askedOf.id ? ` from ${describeParty(by)}` : '';
  return `The reply${hasWords(text) ? ` ${show(text.trim())}` : ''}${author}`;
}
