import type { Step } from './data.ts';
import { identityOf, isOwnAnswer, leadingVotes, needed, stillToAnswer, votesOf } from './tally.ts';

type YesOrNo = 'yes' | 'no';

const yesIf = (holds: boolean): YesOrNo => (holds ? 'yes' : 'no');

export const judges = {
  GW_IsVote: ({ data }) => yesIf(isOwnAnswer(data.A_AskMember!.output)),

  GW_IsVeto: ({ data }) => yesIf(data.veto?.some((id) => id === data.A_AskMember!.output.answer) === true),

  GW_HasVoted({ data }) {
    const voter = identityOf(data.A_AskMember!.output.answeredBy);
    return yesIf(votesOf(data).some(({ answeredBy }) => identityOf(answeredBy) === voter));
  },

  GW_MayVeto: ({ data }) => yesIf(Boolean(data.veto?.length) && stillToAnswer(data) > 0),

  GW_Agreed: ({ data }) => yesIf(leadingVotes(data).length >= needed(data)),

  GW_InVain({ data }) {
    const rest = stillToAnswer(data);
    return yesIf(rest > 0 && leadingVotes(data).length + rest < needed(data));
  },

  GW_NextInLine: ({ data }) => yesIf((data.passedOver ?? 0) < (data.escalateTo?.length ?? 0)),

  GW_Decided: ({ data }) => yesIf(isOwnAnswer(data.A_AskNext!.output)),
} satisfies Record<string, (step: Step) => YesOrNo>;
