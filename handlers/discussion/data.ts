import type { BundledContext } from '../../engine/api/bundle.ts';
import type { Context, Party, ReceivedReply } from '../../engine/index.ts';
import type { Card } from '../../engine/values/question.ts';
import type { DiscussionInput } from '../../schemas/discussion-input.ts';
import type { DiscussionRecord } from '../../schemas/discussion-record.ts';

export type Precondition = NonNullable<DiscussionInput['undetermined']>[number];
export type Field = NonNullable<DiscussionRecord['stillOpen']>[number];
export type Repositories = NonNullable<DiscussionRecord['repositories']>;
export type Exchange = DiscussionRecord['exchange'];
export type Fact = NonNullable<Card['known']>[number];

export type Values = Pick<DiscussionRecord, 'answer' | 'harness' | 'repositories'>;
type Clarified = Partial<Record<Precondition, string>>;

/** What the steps write about the question now being asked. All of it is cleared for the next one. */
export interface Round {
  /** A_AskUndeterminedFirst */
  readonly first: { readonly question: string; readonly why: string; readonly guess?: string };
  /** A_GiveContext */
  readonly intro: Pick<Card, 'where' | 'context' | 'known'>;
  /** A_LayOutOptions */
  readonly layout: string;
  /** A_Recommend */
  readonly advice: Pick<Card, 'recommendation' | 'recommended' | 'silence'>;
  /** A_PutQuestion and A_FollowUp: the whole message. */
  readonly prompt: string;
  /** A_Answer */
  readonly reply: ReceivedReply;
  /** The guard of GW_WhatCameBack: how many replies came, and what they validly settled. */
  readonly replyCount: number;
  readonly settled: Values & Clarified;
  /** The same guard: that a judge took more from the reply than it plainly says. */
  readonly interpreted: NonNullable<DiscussionRecord['interpreted']>;
  /** The same guard: what the reply is likely to mean, and a judge's words for the follow-up. */
  readonly suggested: Values;
  readonly say: string;
  /** A_FollowUp: what its message has read back, so that a yes settles it. */
  readonly readBack: Values;
}

export type DiscussionData = DiscussionInput & { readonly [Key in keyof Round]?: Round[Key] | null } & {
  /** Never stored: see `dataOf`. */
  readonly isLiteral?: boolean;
  /** What the store remembered, with `recalled` saying where that is from. */
  readonly recalled?: DiscussionRecord | null;
  /** A_DetermineContext: facts beyond those in `known`. */
  readonly learned?: readonly Fact[];
  /** The answers about preconditions. */
  readonly clarified?: Clarified;
  readonly exchange?: Exchange;
  /** The guard of GW_WhatCameBack: who has the discussion since it was passed on. */
  readonly passedTo?: Party;
  /** The same guard: the part of the question that was settled before that, and who had it then. */
  readonly beforePassing?: { readonly by: Party; readonly settled: Round['settled'] };
  /** A_RecordAnswer, A_ApplyDefault and A_RecordUnsettled: the record, but for its exchange. */
  readonly finding?: Omit<DiscussionRecord, 'exchange'>;
};

export type Output = Partial<DiscussionData>;

/** The data comes apart from the context, so that a guard can run a step on data that it has amended. */
export type Step = (data: DiscussionData, context: Context<unknown>) => Output;

/** The data, marked where the run began under rules that take replies literally. */
export function dataOf(context: Context<DiscussionData>): DiscussionData {
  const { data, rules } = context as BundledContext<DiscussionData>;
  return rules.takesRepliesLiterally ? { ...data, isLiteral: true } : data;
}

/** Whom the next message is for. */
export function addresseeOf({ passedTo, askedOf }: DiscussionData): Party {
  return passedTo ?? askedOf;
}

/** Whether an earlier reply is sure to have come from whoever reads the next message. */
export function hasOneReader({ passedTo, askedOf }: DiscussionData): boolean {
  return askedOf.id !== undefined && passedTo === undefined;
}

/** What the judge of `GW_WhatCameBack` is shown. */
export type DiscussionJudgeData = DiscussionInput & {
  /** The question now being asked, which may be about a precondition. */
  readonly question: string;
  /** As the message lists them; empty if it lists none. */
  readonly options: NonNullable<DiscussionInput['options']>;
  /** What this reply has to settle. */
  readonly stillOpen: readonly Field[];
  readonly reply: ReceivedReply;
  /** Its last entry holds the whole message and this reply. */
  readonly exchange: Exchange;
};

/** A judge is shown the rest of the data too. Only the bundled one relies on that. */
export type Shown = DiscussionJudgeData & Omit<DiscussionData, keyof DiscussionJudgeData>;
