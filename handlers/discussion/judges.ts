import type { Context, Ruling } from '../../engine/index.ts';
import { preconditions } from '../../schemas/discussion-parts.ts';
import { defaultValues, isDefaultHardToUndo } from './answers.ts';
import { dataOf, type DiscussionData, type DiscussionJudgeData } from './data.ts';
import { readReply } from './read-reply.ts';
import { undeterminedIn } from './subject.ts';

export function GW_Determined({ data }: Context<DiscussionData>): string {
  return undeterminedIn(data).length === 0 ? 'yes' : 'no';
}

export function GW_WhatCameBack({ data }: Context<DiscussionJudgeData>): string | Ruling {
  const { values, suggested, isRefusal } = readReply(data);
  if (isRefusal) return 'declined';
  const suggest = data.open ? suggested : suggested?.answer;
  const output = suggest === undefined ? values : { ...values, suggest };
  if (Object.keys(values).length > 0) return { choice: 'settles it', output };
  return suggest === undefined ? 'unclear' : { choice: 'unclear', output };
}

export function GW_DefaultAllowed(context: Context<DiscussionData>): string {
  return barToDefault(dataOf(context)) === undefined ? 'yes' : 'no';
}

export const whichQuestion = { precondition: 'a precondition: determine again', callers: "the caller's" };

export function GW_WhichQuestion({ data }: Context<DiscussionData>): string {
  return settledPrecondition(data) ? whichQuestion.precondition : whichQuestion.callers;
}

/** Why no default may be applied, if that is so. */
export function barToDefault(data: DiscussionData): string | undefined {
  if (undeterminedIn(data).length > 0) return 'A precondition has no default.';
  if (isDefaultHardToUndo(data)) return 'The default is hard to undo.';
  if (!defaultValues(data)) return 'The caller allows no default.';
  if (!data.reply?.silent) return 'A default is for silence, and a reply came.';
  if (data.replyCount !== 1) return 'Silence after a follow-up takes no default.';
  return data.advice?.silence ? undefined : 'The message did not state the default.';
}

export function settledPrecondition({ settled }: DiscussionData): boolean {
  return preconditions.some((name) => settled?.[name] !== undefined);
}
