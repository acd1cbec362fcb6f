import type { GroupDecisionRecord } from '../../schemas/group-decision.ts';
import type { GroupData, Step, Vote } from './data.ts';
import { ballotsOf, identityOf, leadingVotes, needed, votesOf } from './tally.ts';

/** The call's result is cleared, so that the data keeps only what counted, and exploring merges the rest. */
function ballot({ data, index }: Step, vote?: Vote): object {
  return { [`ballot${index! + 1}`]: { place: ballotsOf(data).length, vote }, A_AskMember: null };
}

function settled(
  data: GroupData,
  decidedBy: GroupDecisionRecord['decidedBy'],
  { answer, other }: Vote,
  votes: Vote[],
): GroupDecisionRecord {
  return { outcome: 'settled', id: data.id, answer, other, decidedBy, votes };
}

/** A vote that decides alone takes the place of an earlier one by the same person. */
function decidedAlone(data: GroupData, decidedBy: 'veto' | 'escalation'): GroupDecisionRecord {
  const { decisive } = data;
  if (!decisive) throw new Error('expected a vote that decides alone, but none was counted on the way here.');
  const voter = identityOf(decisive.answeredBy);
  const others = votesOf(data).filter(({ answeredBy }) => identityOf(answeredBy) !== voter);
  return settled(data, decidedBy, decisive, [...others, decisive]);
}

export const recording = {
  A_CountVote: (step) => ballot(step, step.data.A_AskMember!.output),
  A_CountNothing: (step) => ballot(step),
  A_CountVeto: ({ data }) => ({ decisive: data.A_AskMember!.output }),
  A_CountDecision: ({ data }) => ({ decisive: data.A_AskNext!.output }),
  A_PassOver: ({ data }) => ({ passedOver: (data.passedOver ?? 0) + 1, A_AskNext: null }),

  End_Agreed({ data }) {
    const leading = leadingVotes(data);
    if (leading.length < needed(data)) {
      throw new Error(`expected ${needed(data)} votes that agree, but found ${leading.length}.`);
    }
    return settled(data, 'agreement', leading[0]!, votesOf(data));
  },
  End_Vetoed: ({ data }) => decidedAlone(data, 'veto'),
  End_Escalated: ({ data }) => decidedAlone(data, 'escalation'),
  End_Unsettled: ({ data }): GroupDecisionRecord => ({
    outcome: 'unsettled',
    id: data.id,
    votes: votesOf(data),
  }),
} satisfies Record<string, (step: Step) => object>;
