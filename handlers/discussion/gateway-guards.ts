import {
  findBranch,
  isList,
  isObject,
  listOf,
  type Context,
  type Guard,
  type Reply,
  type Ruling,
} from '../../engine/index.ts';
import { preconditions } from '../../schemas/discussion-parts.ts';
import { hasWords, optionsOf, validValues } from './answers.ts';
import type { DiscussionData, DiscussionJudgeData, Exchange, Output, Round } from './data.ts';
import { barToDefault, settledPrecondition } from './judges.ts';
import { clarify } from './record.ts';
import { needsNoAsking, subjectOf, undeterminedIn, type Subject } from './subject.ts';

/** A judge's ruling that names a branch. */
interface Judged {
  readonly choice: string;
  readonly output: unknown;
  is(name: string): boolean;
}

/** What a guard rules. With no `choice`, the judge's stands. Only this `output` reaches the data. */
interface Verdict {
  readonly choice?: string;
  readonly reason?: string;
  readonly output?: Output;
}

function reviewing(rule: (judged: Judged, data: DiscussionData) => Verdict): Guard<DiscussionData>['review'] {
  return (result: unknown, { data, request: { branches = [] } }: Context<DiscussionData>): unknown => {
    const ruling = isObject(result) ? result : { choice: result };
    const choice = isList(ruling.choice) && ruling.choice.length === 1 ? ruling.choice[0] : ruling.choice;
    const branch = typeof choice === 'string' ? findBranch(branches, choice) : undefined;
    if (typeof choice !== 'string' || !branch) return result;
    const is = (name: string): boolean => findBranch(branches, name) === branch;
    const verdict = rule({ choice, output: 'output' in ruling && ruling.output, is }, data);
    if (verdict.choice !== undefined && !is(verdict.choice)) return verdict;
    return { choice, output: verdict.output, reason: 'reason' in ruling ? ruling.reason : undefined };
  };
}

export const determinedGuard: Guard<DiscussionData> = {
  review: reviewing((judged, data) => {
    const listed = undeterminedIn(data);
    const added =
      isObject(judged.output) && isList(judged.output.undetermined) ? judged.output.undetermined : [];
    const undetermined = preconditions.filter(
      (name) => listed.includes(name) || (added.includes(name) && data.clarified?.[name] === undefined),
    );
    if (undetermined.length > 0) {
      return {
        choice: 'no',
        reason: `Still undetermined: ${listOf(undetermined, 'and')}.`,
        output: undetermined.length > listed.length ? { undetermined } : undefined,
      };
    }
    if (!judged.is('no')) return {};
    return { choice: 'yes', reason: 'Nothing that is still unanswered is listed in "undetermined".' };
  }),
};

export const whatCameBackGuard: Guard<DiscussionData> = {
  instead({ data }): Ruling | undefined {
    if (needsNoAsking(data)) return { choice: 'settles it', reason: 'It was decided earlier.' };
    if (data.reply?.declined) return { choice: 'declined', output: received(data) };
    return data.reply?.silent ? { choice: 'no answer', output: received(data) } : undefined;
  },

  show({ data }): DiscussionJudgeData {
    const { precondition, question, options, open } = subjectOf(data);
    const shown = { question, options, stillOpen: open, reply: replyIn(data), exchange: exchangeOf(data) };
    // These describe an answer to the caller's question, and a precondition is answered in free text.
    const hidden = precondition && { open: undefined, candidates: undefined, schema: undefined };
    const candidates = data.open && { candidates: optionsOf(data).map(({ id }) => id) };
    return Object.assign({}, data, shown, hidden ?? candidates) as DiscussionJudgeData;
  },

  review: reviewing((judged, data) => {
    const output = received(data);
    const once = (reason: string, kept: Output): Verdict =>
      output.replyCount > 1
        ? { choice: 'no answer', reason: `${reason} The one follow-up has been used.`, output: kept }
        : { choice: 'unclear', reason, output: kept };
    if (judged.is('unclear')) return once('The reply is unclear.', output);
    if (!judged.is('settles it')) return { output };

    const subject = subjectOf(data);
    const values = accepted(judged.output, subject, data);
    const missing = subject.open.filter((field) => !(field in values));
    const kept =
      Object.keys(values).length > 0 ? { settled: { ...data.settled, ...values }, ...output } : output;
    if (missing.length === 0 && kept !== output) return { output: kept };
    return once(`The ruling gave no valid ${listOf(subject.precondition ? ['answer'] : missing)}.`, kept);
  }),
};

function accepted(output: unknown, { precondition }: Subject, data: DiscussionData): Round['settled'] {
  if (!precondition) return validValues(data, output);
  return isObject(output) && hasWords(output.answer) ? { [precondition]: output.answer } : {};
}

// The guard keeps the exchange and counts the replies, so that no replaced step can lose either.
function received(data: DiscussionData): { exchange: Exchange; replyCount: number } {
  return { exchange: exchangeOf(data), replyCount: (data.replyCount ?? 0) + 1 };
}

function replyIn({ reply }: DiscussionData): Round['reply'] {
  if (reply) return reply;
  throw new Error('expected a reply, but found none. Lead the flow here through A_Answer.');
}

function exchangeOf(data: DiscussionData): Exchange {
  const reply = replyIn(data);
  const asked = data.prompt ?? subjectOf(data).question;
  const entry = reply.silent ? { asked, at: reply.at } : { asked, answered: asTyped(reply), at: reply.at };
  return [...(data.exchange ?? []), entry];
}

function asTyped({ text, data, declined }: Reply): string {
  if (declined) return hasWords(text) ? text : '[declined]';
  if (data === undefined) return text ?? '';
  return text ? `${text}\n${JSON.stringify(data)}` : JSON.stringify(data);
}

export const defaultAllowedGuard: Guard<DiscussionData> = {
  review: reviewing((judged, data) => {
    const reason = judged.is('yes') ? barToDefault(data) : undefined;
    return reason === undefined ? {} : { choice: 'no', reason };
  }),
};

const newRound: Record<keyof Round, null> = {
  first: null,
  intro: null,
  layout: null,
  advice: null,
  prompt: null,
  reply: null,
  replyCount: null,
  settled: null,
};

export const whichQuestionGuard: Guard<DiscussionData> = {
  review: reviewing((judged, data) => {
    const again = 'a precondition: determine again';
    if (settledPrecondition(data)) {
      const output = { ...clarify(data), ...newRound };
      return {
        choice: again,
        reason: "The answer was about a precondition, not the caller's question.",
        output,
      };
    }
    return judged.is(again)
      ? { choice: "the caller's", reason: "The answer was to the caller's question." }
      : {};
  }),
};
