import type { Bundle } from '../../engine/api/bundle.ts';
import type { Context, Guard } from '../../engine/index.ts';
import { mapValues } from '../../engine/values/collections.ts';
import { discussionInput, type DiscussionInput } from '../../schemas/discussion-input.ts';
import { discussionRecord } from '../../schemas/discussion-record.ts';
import { pure } from '../declaring.ts';
import { A_Answer, answerGuard } from './answer.ts';
import { asking } from './asking.ts';
import { checkInput } from './check-input.ts';
import { dataOf, type DiscussionData } from './data.ts';
import {
  A_AskUndeterminedFirst,
  A_DetermineContext,
  A_DetermineProcess,
  A_DetermineRoles,
} from './determine.ts';
import { examples, invariants } from './exploring.ts';
import { A_FollowUp } from './follow-up.ts';
import { defaultAllowedGuard, determinedGuard, whichQuestionGuard } from './gateway-guards.ts';
import { GW_DefaultAllowed, GW_Determined, GW_WhatCameBack, GW_WhichQuestion } from './judges.ts';
import { memory } from './memory.ts';
import { A_GiveContext, A_LayOutOptions, A_PutQuestion, A_Recommend } from './message.ts';
import { receipt } from './receipt.ts';
import {
  A_ApplyDefault,
  A_RecordAnswer,
  A_RecordUnsettled,
  End_Answered,
  End_Defaulted,
  End_Unsettled,
} from './record.ts';
import { recover } from './recover.ts';
import { whatCameBackGuard } from './reply-guard.ts';
import { locating, writing } from './step-guards.ts';
import { needsNoAsking } from './subject.ts';
import { usage } from './usage.ts';

export type { DiscussionJudgeData } from './data.ts';

const process = 'Process_HumanAgentDiscussion';

const steps = {
  A_DetermineContext,
  A_DetermineRoles,
  A_DetermineProcess,
  A_AskUndeterminedFirst,
  A_GiveContext,
  A_LayOutOptions,
  A_Recommend,
  A_PutQuestion,
  A_FollowUp,
  A_RecordAnswer,
  A_ApplyDefault,
  A_RecordUnsettled,
};

const handlers = {
  ...mapValues(steps, (step) => (context: Context<DiscussionData>) => step(dataOf(context), context)),
  A_Answer,
  End_Answered,
  End_Defaulted,
  End_Unsettled,
};

const judges = { GW_Determined, GW_WhatCameBack, GW_DefaultAllowed, GW_WhichQuestion };

const guards: Record<string, Guard<DiscussionData>> = {
  A_DetermineContext: writing('learned', A_DetermineContext),
  A_DetermineRoles: locating(A_DetermineRoles),
  A_DetermineProcess: locating(A_DetermineProcess),
  GW_Determined: determinedGuard,
  A_GiveContext: writing('intro', A_GiveContext),
  A_LayOutOptions: writing('layout', A_LayOutOptions),
  A_Recommend: writing('advice', A_Recommend),
  A_PutQuestion: {
    ...writing('prompt', A_PutQuestion),
    instead: (context) => (needsNoAsking(dataOf(context)) ? {} : undefined),
  },
  A_Answer: answerGuard,
  GW_WhatCameBack: whatCameBackGuard,
  A_FollowUp: writing('prompt', A_FollowUp),
  GW_DefaultAllowed: defaultAllowedGuard,
  GW_WhichQuestion: whichQuestionGuard,
};

export const discussion: Bundle = {
  name: 'discussion',
  process,
  entry: false,
  asking,
  memory,
  usage,
  receipt,
  recover,
  mayDiffer: {
    wording: ['learned', 'first', 'intro', 'layout', 'advice', 'prompt'],
    gained: ['interpreted', 'suggested', 'say', 'readBack'],
  },
  quotePaths: [['quote'], ['interpreted', 'quote']],
  examples,
  invariants,
  handlers: { [process]: pure('handler', handlers) },
  judges: { [process]: pure('judge', judges) },
  guards: { [process]: guards as Record<string, Guard> },
  schemas: {
    [process]: {
      input: discussionInput,
      checkInput: (input) => checkInput(input as DiscussionInput),
      records: {
        End_Answered: discussionRecord,
        End_Defaulted: discussionRecord,
        End_Unsettled: discussionRecord,
      },
    },
  },
};
