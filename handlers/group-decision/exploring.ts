import type { Invariants } from '../../engine/api/testing.ts';
import type { JsonObject } from '../../engine/index.ts';
import type { GroupDecisionRecord } from '../../schemas/group-decision.ts';
import { invariantOf } from '../declaring.ts';
import type { GroupData, Vote } from './data.ts';
import { agree, ballotsOf, identityOf, needed } from './tally.ts';

const people = (...ids: string[]): JsonObject[] => ids.map((id) => ({ kind: 'person', id }));
const question = { question: 'Ship it?', options: [{ id: 'ship' }, { id: 'hold' }] };
const two = { ...question, askedOf: people('first', 'second') };

/** Each further member multiplies the states by about ten, so only the quorum has three. */
export const examples: readonly JsonObject[] = [
  two,
  { ...question, askedOf: people('first', 'second', 'third'), needs: 2 },
  { ...two, veto: ['hold'] },
  { ...two, needs: 'all', escalateTo: people('first') },
  { ...question, askedOf: people('first'), deadline: 'P1D', escalateTo: people('next', 'last') },
];

const ofRecord = invariantOf<GroupDecisionRecord, GroupData>;

/** How the members' votes stand, worked out apart from the gateways. */
function countOf(data: GroupData): { isVetoed: boolean; lacking: number; unanswered: number } {
  const ballots = ballotsOf(data);
  const votes = ballots.flatMap(({ vote }) => vote ?? []);
  const support = votes.map((vote) => votes.filter((other) => agree(data, vote, other)).length);
  return {
    isVetoed: votes.some((vote) => isVeto(data, vote)),
    lacking: needed(data) - Math.max(0, ...support),
    unanswered: data.askedOf.length - ballots.length,
  };
}

function isVeto({ veto = [] }: GroupData, { answer }: Pick<Vote, 'answer'>): boolean {
  return veto.some((id) => id === answer);
}

function isCertain(data: GroupData): boolean {
  const { isVetoed, lacking, unanswered } = countOf(data);
  if (isVetoed || unanswered === 0) return true;
  return !data.veto?.length && (lacking <= 0 || lacking > unanswered);
}

function isUndecided(data: GroupData): boolean {
  const { isVetoed, lacking } = countOf(data);
  return isCertain(data) && !isVetoed && lacking > 0;
}

/** The rules that must hold however the diagram is redrawn, and whoever handles or judges its steps. */
export const invariants: Invariants = {
  'nobody counts twice': ofRecord(
    ({ votes }) => new Set(votes.map(({ answeredBy }) => identityOf(answeredBy))).size === votes.length,
  ),
  'silence, a decline and a default are no votes': ({ data }) => {
    const { decisive } = data as GroupData;
    return [...ballotsOf(data as GroupData).map(({ vote }) => vote), decisive].every(
      (vote) => vote === undefined || (vote.determinedBy === 'asked' && vote.answer !== undefined),
    );
  },
  'an agreement has as many votes as it needs': ofRecord(
    (record, data) =>
      record.decidedBy !== 'agreement' ||
      record.votes.filter((vote) => agree(data, vote, record)).length >= needed(data),
  ),
  'a veto decides': ofRecord(
    (record, data) =>
      record.decidedBy === 'escalation' ||
      (record.decidedBy === 'veto' ? isVeto(data, record) : !record.votes.some((vote) => isVeto(data, vote))),
  ),
  'nothing is agreed before it is certain': ofRecord(
    ({ decidedBy }, data) => decidedBy !== 'agreement' || isCertain(data),
  ),
  'no member is asked once the outcome is certain': ({ data, open, passed }) =>
    !open.includes('A_Answer') || passed('A_AskNext') || !isCertain(data as GroupData),
  'it is escalated only when the members cannot decide, and to one at a time': ({ data, open, passed }) =>
    !passed('A_AskNext') || (isUndecided(data as GroupData) && open.length <= 1),
  'it is left open only when nobody is left to decide': ofRecord(
    ({ outcome }, data) =>
      outcome === 'settled' ||
      (isUndecided(data) && (data.passedOver ?? 0) === (data.escalateTo?.length ?? 0)),
  ),
};
