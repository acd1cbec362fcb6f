import { isDeepStrictEqual } from 'node:util';
import type { Party } from '../../engine/index.ts';
import { foldName } from '../../engine/values/wording.ts';
import type { Ballot, GroupData, Vote } from './data.ts';

type Answer = Pick<Vote, 'answer' | 'other'>;

/** The same for two spellings of one name. */
export function identityOf({ kind, id = '' }: Party): string {
  return `${kind} ${foldName(id)}`;
}

/** Somebody without a name may be anybody who has voted already. */
export function isOwnAnswer({ outcome, determinedBy, answeredBy }: Vote): boolean {
  return outcome === 'settled' && determinedBy === 'asked' && Boolean(answeredBy.id?.trim());
}

export function needed({ needs = 1, askedOf }: GroupData): number {
  return needs === 'all' ? askedOf.length : needs;
}

export function ballotsOf(data: GroupData): Ballot[] {
  return data.askedOf
    .flatMap((_, index) => data[`ballot${index + 1}`] ?? [])
    .sort((one, other) => one.place - other.place);
}

export function stillToAnswer(data: GroupData): number {
  return data.askedOf.length - ballotsOf(data).length;
}

/** Oldest first, and one for each person: two ballots that are counted at once do not see each other. */
export function votesOf(data: GroupData): Vote[] {
  const votes = new Map<string, Vote>();
  for (const { vote } of ballotsOf(data)) {
    if (vote && !votes.has(identityOf(vote.answeredBy))) votes.set(identityOf(vote.answeredBy), vote);
  }
  return [...votes.values()];
}

/** Words agree whatever their case or spacing. An option, or a value of `schema`, agrees only with itself. */
export function agree({ schema, options }: GroupData, one: Answer, other: Answer): boolean {
  const isWords = (vote: Answer): vote is { answer: string } =>
    typeof vote.answer === 'string' && (vote.other === true || (schema === undefined && !options?.length));
  if (isWords(one) && isWords(other)) return foldName(one.answer) === foldName(other.answer);
  return isDeepStrictEqual(one.answer, other.answer);
}

/** The votes for the answer that first had enough, or else for one that has the most. */
export function leadingVotes(data: GroupData): readonly Vote[] {
  const camps: Vote[][] = [];
  let leading: Vote[] = [];
  for (const vote of votesOf(data)) {
    let camp = camps.find(([first]) => agree(data, first!, vote));
    if (camp === undefined) camps.push((camp = []));
    if (camp.push(vote) > leading.length) leading = camp;
    if (leading.length === needed(data)) break;
  }
  return leading;
}
