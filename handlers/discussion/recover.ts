import {
  isList,
  isObject,
  schemaProblems,
  ParleyError,
  type Context,
  type Json,
  type JsonObject,
  type Judge,
  type Recovery,
  type Reply,
  type Ruling,
} from '../../engine/index.ts';
import { harnessFields, preconditions } from '../../schemas/discussion-parts.ts';
import { discussionRecord, type DiscussionRecord } from '../../schemas/discussion-record.ts';
import { hasWords } from './answers.ts';
import type { DiscussionJudgeData, Exchange, Precondition, Shown } from './data.ts';
import { listedIn, pickAgainst } from './listed-options.ts';
import { readBackOpening } from './message.ts';
import { preconditionQuestions } from './subject.ts';

/** A replay of a record that comes without its journal. The exchange supplies the replies. */
export function recover(value: Json, given: JsonObject | undefined): Recovery | undefined {
  if (!isObject(value) || value.outcome === undefined || value.exchange === undefined) return undefined;
  const record = value as DiscussionRecord;
  const asks = (): Exchange => {
    const problems = schemaProblems(discussionRecord, record);
    if (problems.length > 0)
      throw new ParleyError(
        'INVALID_INPUT',
        `the record does not conform to its schema: ${problems.join(' ')}`,
      );
    // A record repeats the exchanges of the earlier ones that it draws on.
    const earlier = (isList(given?.decided) ? given.decided : []).flatMap((each) =>
      isObject(each) && isList(each.exchange) ? each.exchange : [],
    );
    const known = new Set(earlier.map((entry) => JSON.stringify(entry)));
    return record.exchange.filter((entry) => !known.has(JSON.stringify(entry)));
  };
  return {
    get input() {
      return given ?? inputOf(record, asks());
    },
    get replies() {
      return asks().map(({ answered, at }, index, exchange) => ({
        reply: isRefusal(record, exchange, index)
          ? { declined: true as const, text: answered }
          : isSomethingElse(record, exchange, index)
            ? { text: answered, other: true as const }
            : replyOf(answered),
        at,
        // The record names only whoever answered last.
        ...(index === exchange.length - 1 && answered !== undefined && { by: record.answeredBy }),
      }));
    },
    rulings: {
      GW_WhatCameBack: ((context: Context<DiscussionJudgeData>) =>
        rulingOf(record, asks(), context)) as Judge<never> as Judge,
    },
    comparable(each, isLive, hasTodaysWording) {
      const {
        exchange,
        assumption,
        stillOpen = [],
        repositories,
        other,
        interpreted,
        ...rest
      } = each as DiscussionRecord;
      // An earlier release worded its follow-ups otherwise, and what it had been told about preconditions.
      const said = exchange.map(({ asked, answered }, index) => ({
        asked: isLive && (hasTodaysWording || index === 0) ? asked : undefined,
        answered,
      }));
      return {
        ...rest,
        other: given && other,
        interpreted: isLive && hasTodaysWording ? interpreted : undefined,
        determinedBy: determinerOf(each as DiscussionRecord),
        repositories: repositories?.toSorted((one, other) =>
          `${one.url} ${one.role}`.localeCompare(`${other.url} ${other.role}`),
        ),
        stillOpen: stillOpen.toSorted(),
        assumption: isLive ? assumption : undefined,
        exchange: said,
      } as Json;
    },
    unchecked: (isLive) => [
      ...(given
        ? []
        : ['the question with its options and default, which a record does not hold; give it as the input']),
      ...(isLive
        ? []
        : [
            'the wording of what was asked, and the ruling on each reply; that takes a live replay with the input',
          ]),
    ],
  };
}

/** The schema lets other tools leave `determinedBy` out, or give it where nothing was determined. */
function determinerOf({
  determinedBy = 'asked',
  answer,
  harness,
  repositories,
}: DiscussionRecord): DiscussionRecord['determinedBy'] {
  return [answer, harness, repositories].some((value) => value !== undefined) ? determinedBy : undefined;
}

/** The reverse of how the exchange keeps a reply: its text, and then any data as a line of JSON. */
function replyOf(answered: string | undefined): Reply {
  if (answered === undefined) return { silent: true };
  if (answered === '[declined]') return { declined: true };
  const cut = answered.lastIndexOf('\n');
  const line = answered.slice(cut + 1);
  try {
    const data = JSON.parse(line) as Json;
    const isData = typeof data === 'object' && data !== null && JSON.stringify(data) === line && cut !== 0;
    if (isData) return cut < 0 ? { data } : { text: answered.slice(0, cut), data };
  } catch {
    // It is text, then.
  }
  return { text: answered };
}

/** The exchange does not mark a reply that came as "something else". It shows in that it settled as it was. */
function isSomethingElse(
  { other, answer, harness }: DiscussionRecord,
  exchange: Exchange,
  index: number,
): boolean {
  const { asked, answered = '' } = exchange[index]!;
  const isReadBack = exchange[index + 1]?.asked.includes(readBackOpening) === true;
  return answered.trim() === (other ? answer : harness) && listedIn(asked).length > 0 && !isReadBack;
}

/** A record does not mark a decline that came with words. It shows in that the discussion ends with no follow-up. */
function isRefusal(record: DiscussionRecord, exchange: Exchange, index: number): boolean {
  const isFirstReply = index === 0 || preconditionIn(exchange[index - 1]) !== preconditionIn(exchange[index]);
  const isLastWord = index === exchange.length - 1 && hasWords(exchange[index]!.answered);
  return isFirstReply && isLastWord && record.outcome === 'unsettled' && determinerOf(record) === undefined;
}

function preconditionIn(entry: Exchange[number] | undefined): Precondition | undefined {
  return preconditions.find((name) => entry?.asked.includes(preconditionQuestions[name]));
}

/** The least input that could have led to the record. */
function inputOf(record: DiscussionRecord, exchange: Exchange): JsonObject {
  const { stillOpen = [], determinedBy, answeredBy, id, answer, repositories } = record;
  const open = harnessFields.filter((field) => record[field] !== undefined || stillOpen.includes(field));
  const undetermined = preconditions.filter(
    (name) => stillOpen.includes(name) || exchange.some((entry) => preconditionIn(entry) === name),
  );
  const option = open.length > 0 ? repositories?.find(({ role }) => role === 'written-to')?.url : answer;
  // No input allows a default for the harness, so a record that assumes one is left to differ.
  const hasDefault = determinedBy === 'assumed' && option !== undefined && !open.includes('harness');
  return {
    ...(open.length > 0
      ? { open }
      : { id, question: exchange.at(-1)?.asked.trim().split('\n').findLast(hasWords) ?? 'Unknown' }),
    askedOf: answeredBy,
    ...(undetermined.length > 0 && { undetermined }),
    ...(hasDefault && { default: { option, statedIn: 'the record' } }),
    ...(hasDefault &&
      open.length > 0 && { knownRepositories: repositories?.filter(({ role }) => role === 'read-from') }),
  } as JsonObject;
}

/** What the judge must have ruled on a reply, to go by what followed it. */
function rulingOf(
  record: DiscussionRecord,
  exchange: Exchange,
  context: Context<DiscussionJudgeData>,
): string | Ruling {
  const { stillOpen, exchange: sofar, replyCount } = context.data as Shown;
  const rest = exchange.slice(sofar.length);
  const isFirst = !replyCount;
  const precondition = preconditions.find((name) => stillOpen.includes(name));
  // Words that ended the discussion with no follow-up and no answer were a refusal.
  const unsettled = isFirst && rest.length === 0 ? 'declined' : 'unclear';
  if (precondition)
    return rest.length === 0 || preconditionIn(rest[0]) === precondition
      ? unsettled
      : { choice: 'settles it', output: { answer: context.data.reply.text?.trim() } };
  const { answer, harness, repositories } = record;
  const isLastWord = rest.every(({ answered }) => answered === undefined || answered === '[declined]');
  if (determinerOf(record) !== 'asked') return unsettled;
  const values = { answer, harness, repositories };
  if (!isLastWord) return { choice: 'unclear', output: { suggest: context.data.open ? values : answer } };
  const picked = pickAgainst(answer ?? harness, exchange[sofar.length - 1]!);
  const field = context.data.open ? 'harness' : 'answer';
  const isChecked = picked !== undefined && context.data.options.length === 0;
  return { choice: 'settles it', output: isChecked ? { ...values, [field]: picked } : values };
}
