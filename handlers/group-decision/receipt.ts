import { isDeepStrictEqual } from 'node:util';
import type { Ballot, Polling } from '../../engine/api/bundle.ts';
import type { GroupDecisionRecord } from '../../schemas/group-decision.ts';
import { interpretationNote } from '../wording.ts';
import type { Vote } from './data.ts';
import { identityOf, isOwnAnswer } from './tally.ts';
import { answerName } from './wording.ts';

/** Says whether a reply counted, and how the group stands now. It tells nobody how another has voted. */
export const receipt: Polling['receipt'] = (ballot) => {
  const vote = ballot.record as Vote;
  const decision = typeof ballot.poll === 'string' ? undefined : (ballot.poll.record as GroupDecisionRecord);
  const { options } = ballot.question;
  const uncounted = whyUncounted(vote, ballot.earlier as readonly Vote[], decision);
  if (uncounted) return { kind: 'unsettled', text: `${uncounted} ${standing(ballot, decision)}` };

  const answer = `${answerName(options, vote.answer)}.${interpretationNote(vote)}`;
  if (isDecisive(vote, decision)) {
    const what = decision!.decidedBy === 'veto' ? 'a veto, which decides it' : 'the decision';
    return { kind: 'settled', text: `Recorded as ${what}: ${answer}` };
  }
  const kind = ballot.poll === 'open' ? 'recorded' : (decision?.outcome ?? 'unsettled');
  return { kind, text: `Counted as a vote: ${answer} ${standing(ballot, decision)}` };
};

function isDecisive(vote: Vote, decision: GroupDecisionRecord | undefined): boolean {
  const isAlone = decision?.decidedBy === 'veto' || decision?.decidedBy === 'escalation';
  return isAlone && isDeepStrictEqual(decision.votes.at(-1), vote);
}

function whyUncounted(
  vote: Vote,
  earlier: readonly Vote[],
  decision: GroupDecisionRecord | undefined,
): string | undefined {
  if (!isOwnAnswer(vote)) return 'No vote was counted.';
  if (isDecisive(vote, decision)) return undefined;
  const voter = identityOf(vote.answeredBy);
  if (earlier.some((other) => isOwnAnswer(other) && identityOf(other.answeredBy) === voter))
    return 'That was not counted: the same person has voted already, and their first vote stands.';
  const isKept = decision?.votes.some((each) => isDeepStrictEqual(each, vote)) ?? true;
  return isKept ? undefined : 'That vote is not among those that counted in the end.';
}

const decided = {
  agreement: 'The group has decided on',
  veto: 'A veto has decided it:',
  escalation: 'The group did not decide, and the one next in line chose',
};

function standing({ poll, question }: Ballot, decision: GroupDecisionRecord | undefined): string {
  if (poll === 'open') return 'Nothing is decided yet.';
  if (decision === undefined) return 'Nothing was decided: the process that asked was stopped first.';
  const { decidedBy, answer } = decision;
  return decidedBy
    ? `${decided[decidedBy]} ${answerName(question.options, answer)}.`
    : 'Nothing was decided.';
}
