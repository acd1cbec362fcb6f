import {
  ParleyError,
  wait,
  type Context,
  type Guard,
  type Option,
  type Party,
  type Question,
  type Reply,
  type Wait,
} from '../../engine/index.ts';
import { isoTime } from '../../engine/values/iso-time.ts';
import { isObject, type JsonSchema } from '../../engine/values/json.ts';
import { acceptParty, describeParty, mayBe } from '../../engine/values/party.ts';
import { questionIn } from '../../engine/values/question.ts';
import { checkReply } from '../../engine/values/reply.ts';
import { repositories } from '../../schemas/discussion-parts.ts';
import { allowsOther } from './answers.ts';
import { addresseeOf, dataOf, type DiscussionData } from './data.ts';
import { decisionsOf } from './decided.ts';
import { callersPlan, questionLine, readBackQuestion } from './message.ts';
import { needsNoAsking, questionsAfter, subjectOf, type Subject } from './subject.ts';

export function A_Answer(context: Context<DiscussionData>): Wait {
  const data = dataOf(context);
  const subject = subjectOf(data);
  const options = withReadBack(data, subject.options);
  const question = questionLine(data, subject);
  return wait({
    prompt: data.prompt ?? question,
    options: options.length > 0 ? options : undefined,
    card: {
      question,
      ...data.intro,
      ...data.advice,
      ifUnsettled: callersPlan(data, context.callers),
      other:
        options.length > 0
          ? allowsOther(data) && (!data.open || subject.open.includes('harness'))
          : undefined,
      moreQuestions: questionsAfter(data) || undefined,
      isFollowUp: data.replyCount ? true : undefined,
    },
    askedOf: addresseeOf(data),
    deadline: data.deadline ?? undefined,
    remindEvery: data.remindEvery ?? undefined,
    postTo: data.postTo ?? undefined,
    form: formOf(subject, data),
    replyAs: 'reply',
  });
}

/** Somebody who can only pick has to be able to confirm an answer that is none of the options. */
function withReadBack({ readBack }: DiscussionData, options: readonly Option[]): readonly Option[] {
  const id = readBack?.answer ?? readBack?.harness;
  const isOutside =
    typeof id === 'string' && options.length > 0 && !options.some((option) => option.id === id);
  return isOutside ? [...options, { id }] : options;
}

/** A list without one settles nothing, which a form can say before the reply is sent. */
const placeToWrite = {
  properties: { role: { const: 'written-to' } },
  description: 'One of the repositories has to be written-to.',
};

// Nothing is filled in beforehand: a form sent back untouched would pass for a confirmation.
function formOf(
  { open, options, schema, confirmable }: Subject,
  { isLiteral }: DiscussionData,
): JsonSchema | undefined {
  if (!open.includes('repositories')) return schema;
  const withHarness = open.includes('harness');
  return {
    type: 'object',
    properties: {
      ...(withHarness && options.length === 0 && { harness: { type: 'string', title: 'Harness' } }),
      ...(withHarness &&
        confirmable && { confirmed: { type: 'boolean', title: 'The repositories listed are right' } }),
      repositories: {
        ...repositories,
        ...(!isLiteral && { contains: placeToWrite }),
        title: confirmable ? 'Other repositories instead' : 'Repositories',
      },
    },
  };
}

export const answerGuard: Guard<DiscussionData> = {
  instead(context) {
    const data = dataOf(context);
    if (!needsNoAsking(data)) return undefined;
    const { answeredBy, exchange } = decisionsOf(data).at(-1)!.record;
    const last = exchange.findLast(({ answered }) => answered !== undefined);
    return { reply: { text: last?.answered ?? '', by: answeredBy, at: last?.at ?? isoTime(context.now) } };
  },

  review(result, { data, now }) {
    const question = questionIn(result);
    if (question) return wait(asReply(question, data));
    return { reply: { ...checkedReply(result, addresseeOf(data)), at: isoTime(now) } };
  },
};

/** A user's own `wait` still takes a reply from the one asked, and its deadline is still silence. */
function asReply(question: Question, data: DiscussionData): Question {
  const { prompt, options, card, form = question.schema } = question;
  return {
    prompt: readingBack(prompt, data),
    options,
    card: card?.question === undefined ? card : { ...card, question: readingBack(card.question, data) },
    askedOf: addresseeOf(data),
    deadline: question.deadline ?? data.deadline ?? undefined,
    remindEvery: question.remindEvery ?? data.remindEvery ?? undefined,
    postTo: question.postTo ?? data.postTo ?? undefined,
    form,
    replyAs: 'reply',
  };
}

/** A yes will confirm what the follow-up reads back, so words that are put in its place have to ask that too. */
function readingBack(words: string, data: DiscussionData): string {
  if (!data.readBack || (data.prompt && words.includes(data.prompt))) return words;
  const question = readBackQuestion(data, data.readBack);
  return words.includes(question) ? words : `${words} ${question}`;
}

/** A reply that a user's handler fetched is held to what the engine asks of one from outside. */
function checkedReply(result: unknown, askedOf: Party): Reply & { by: Party } {
  if (!isObject(result)) checkReply(result);
  const { by: author = askedOf, ...reply } = result as Reply & { by?: unknown };
  checkReply(reply);
  const by = acceptParty(author, 'by', 'INVALID_OUTPUT');
  if (mayBe(by, askedOf)) return { ...reply, by };
  throw new ParleyError(
    'WRONG_ANSWERER',
    `expected a reply from ${describeParty(askedOf)}, but the handler returned one from ${describeParty(by)}. Retry to ask again.`,
  );
}
