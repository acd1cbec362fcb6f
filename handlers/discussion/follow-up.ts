import { describeParty, isObject, schemaProblems, show } from '../../engine/index.ts';
import { hasValue, type Gap } from '../reader/index.ts';
import { defaultValues, hasWords, optionsOf } from './answers.ts';
import type { DiscussionData, Shown, Step } from './data.ts';
import { compose, ifSilent, layOut, recommend, whenUnsettled } from './message.ts';
import { isYesOrNoQuestion } from './offer.ts';
import { answerName, repositoryFacts, sentence, valuesInWords } from './phrases.ts';
import { readReply } from './read-reply.ts';
import { typedValue } from './read-value.ts';
import { shownOf } from './shown.ts';
import { subjectOf, type Subject } from './subject.ts';

export const A_FollowUp: Step = (data) => {
  const subject = subjectOf(data);
  const shown = data.reply?.silent || data.reply?.declined || !data.reply ? undefined : shownOf(data);
  const gap = shown && readReply(shown).gap;
  const readBack = isYesOrNoQuestion(subject.options, subject.schema)
    ? undefined
    : (data.suggested ?? undefined);
  // Somebody who asked something back is given all that is known once more.
  const isRestated = gap === 'question' || gap === 'puzzled';
  const repositories = subject.open.includes('repositories')
    ? repositoryFacts(readBack?.repositories ?? data.knownRepositories)
    : [];
  const known = (isRestated && data.intro?.known) || repositories;
  const noDefault = defaultValues(data) && !subject.precondition ? ' The default no longer applies.' : '';
  const parts = {
    intro: {
      where: data.intro?.where,
      context: [
        ...whatWasSettled(data),
        ...(shown
          ? whatIsOpen(data, shown, subject, gap)
          : [data.reply?.declined ? 'The question was declined.' : 'I have had no answer yet.']),
        ...((isRestated && data.intro?.context) || []),
        'I will only ask this once more.',
      ],
      known: known.length > 0 ? known : undefined,
    },
    layout: layOut(data, subject),
    advice: {
      silence: whenUnsettled(data, `${ifSilent(data)}, or I still cannot tell`) + noDefault,
      ...recommend(data, subject),
    },
  };
  return { prompt: compose({ ...data, readBack }, parts), ...parts, readBack };
};

function whatWasSettled(data: DiscussionData): string[] {
  if (data.settled?.harness) return [`I have noted the harness: ${answerName(data, data.settled.harness)}.`];
  return data.settled?.repositories ? ['I have noted the repositories.'] : [];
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

function whatIsOpen(data: DiscussionData, shown: Shown, subject: Subject, gap: Gap | undefined): string[] {
  const { reply, settled, suggested, say } = shown;
  const { open, options, schema } = subject;
  const said = replyName(shown);
  const problems = schema === undefined ? [] : misfits(shown, schema);
  if (say) return [sentence(say), ...(suggested ? [likelyMeaning(data, said, subject)] : [])];
  if (suggested) return [likelyMeaning(data, said, subject)];
  if (problems.length > 0)
    return [`The answer does not fit: ${sentence(problems[0]!)}`, ...problems.slice(1).map(sentence)];

  const gaps: string[] = [];
  const finding = gap && gap !== 'unread' && hasWords(reply.text) ? findings[gap] : undefined;
  if (open.some((field) => field !== 'repositories')) {
    gaps.push(`${said} ${finding ?? shortfall(shown, subject)}`);
    if (options.length > 0) gaps.push(`Please pick one ${open.includes('harness') ? 'harness' : 'option'}.`);
    else if (schema === undefined && gap === 'question')
      gaps.push('If those words are the answer, put them in quotes.');
  }
  if (open.includes('repositories')) {
    if (isObject(reply.data) && reply.data.repositories !== undefined) {
      gaps.push(
        'I could not use the list: each repository needs a URL and a role, and one must be written-to.',
      );
    } else if (gaps.length > 0) gaps.push('The repositories are still open too.');
    else gaps.push(`${settled?.harness ? 'That' : said} leaves the repositories open.`);
  }
  return gaps;
}

/** The follow-up may be read by somebody other than the one who replied, so it never says "your reply". */
function replyName({ reply: { text, by }, askedOf }: Shown): string {
  const author = by?.id !== undefined && by.id !== askedOf.id ? ` from ${describeParty(by)}` : '';
  return `The reply${hasWords(text) ? ` ${show(text.trim())}` : ''}${author}`;
}

function likelyMeaning(data: DiscussionData, said: string, { options, schema }: Subject): string {
  if (!isYesOrNoQuestion(options, schema)) {
    return `${said} is not plain enough to record. If I have read it rightly, say yes or give that answer again.`;
  }
  return `${said} seems to mean ${valuesInWords(optionsOf(data), data.suggested!)}, but is not plain enough to record. Please give just the answer.`;
}

function shortfall({ reply }: Shown, { open, options, schema }: Subject): string {
  if (options.length > 0) return 'does not plainly pick one of those listed.';
  if (schema !== undefined) return 'did not come in the form that I need.';
  if (open.includes('harness')) return 'does not name a harness.';
  return hasWords(reply.text) ? 'did not settle it for me.' : 'had no text in it.';
}

/** Why the data, or a value that was typed, breaks the schema. */
function misfits(shown: Shown, schema: NonNullable<Subject['schema']>): string[] {
  const typed = shown.isLiteral || shown.options.length > 0 ? undefined : typedValue(shown, schema);
  const value = shown.reply.data === undefined && typed && hasValue(typed) ? typed.value : shown.reply.data;
  return value === undefined ? [] : schemaProblems(schema, value).slice(0, 5);
}
