import type { Context } from '../../engine/index.ts';
import type { GroupDecisionInput, GroupDecisionRecord } from '../../schemas/group-decision.ts';

/** What a discussion came back with. It is a vote only once the diagram has counted it. */
export type Vote = GroupDecisionRecord['votes'][number];

/** What became of one member's question. */
export interface Ballot {
  /** How many ballots came before it. */
  readonly place: number;
  readonly vote?: Vote;
}

export type GroupData = GroupDecisionInput & {
  /** A_StateRules: how the group decides, in words for its members. */
  readonly rules?: string;
  readonly A_AskMember?: { readonly output: Vote } | null;
  readonly A_AskNext?: { readonly output: Vote } | null;
  /** A_CountVeto and A_CountDecision: the vote that decides alone. */
  readonly decisive?: Vote;
  /** A_PassOver: how many of `escalateTo` have not decided. */
  readonly passedOver?: number;
  /** Each has a name of its own, as steps that run side by side would lose each other's additions to a list. */
  readonly [name: `ballot${number}`]: Ballot | undefined;
};

export type Step = Context<GroupData>;
