import type { Guard } from '../../engine/index.ts';
import { isList, isObject } from '../../engine/values/json.ts';
import { listOf } from '../../engine/values/wording.ts';
import { preconditions } from '../../schemas/discussion-parts.ts';
import type { DiscussionData, Round } from './data.ts';
import { barToDefault, settledPrecondition, whichQuestion } from './judges.ts';
import { clarify } from './record.ts';
import { reviewing } from './reviewing.ts';
import { undeterminedIn } from './subject.ts';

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
  interpreted: null,
  suggested: null,
  say: null,
  readBack: null,
};

export const whichQuestionGuard: Guard<DiscussionData> = {
  review: reviewing((judged, data) => {
    if (settledPrecondition(data)) {
      const output = { ...clarify(data), ...newRound };
      return {
        choice: whichQuestion.precondition,
        reason: "The answer was about a precondition, not the caller's question.",
        output,
      };
    }
    return judged.is(whichQuestion.precondition)
      ? { choice: whichQuestion.callers, reason: "The answer was to the caller's question." }
      : {};
  }),
};
