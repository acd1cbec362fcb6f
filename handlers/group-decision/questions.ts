import type { Party } from '../../engine/index.ts';
import type { DiscussionInput } from '../../schemas/discussion-input.ts';
import { questionFields } from '../../schemas/group-decision.ts';
import { callerDecides, callersPlace } from '../wording.ts';
import type { GroupData, Step } from './data.ts';
import { needed, votesOf } from './tally.ts';
import { answerName, voterName } from './wording.ts';

/** The discussion that puts the group's question to one party. It has no default and no earlier records. */
export function questionTo(data: GroupData, askedOf: Party): DiscussionInput {
  const fields = Object.entries(data).filter(([name]) => Object.hasOwn(questionFields, name));
  return { ...Object.fromEntries(fields), askedOf };
}

export function A_StateRules({ data, log }: Step): Pick<GroupData, 'rules'> {
  if (data.default !== undefined) log.warn('A default is no vote, so a group neither states nor applies it.');
  if (data.decided !== undefined) log.warn('The records in "decided" are no votes, so everybody is asked.');
  const { veto = [], options } = data;
  const vetoes = veto.map((id) => answerName(options, id)).join(' or ');
  return { rules: `${quorumOf(data)}${vetoes && ` One vote for ${vetoes} is a veto, and decides it.`}` };
}

function quorumOf(data: GroupData): string {
  const [members, needs] = [data.askedOf.length, needed(data)];
  if (members === 1) return 'You are the only one who is asked.';
  const rule =
    needs === 1 ? 'one vote is enough' : `${needs === members ? 'all' : needs} have to give the same answer`;
  return `You are one of ${members} who are asked, and ${rule}.`;
}

export function A_AskMember(step: Step): DiscussionInput {
  const { data, item } = step;
  const others = data.askedOf.length > 1 ? ', and the others may decide without you' : '';
  const next = data.escalateTo?.[0];
  const otherwise = next
    ? `If the group does not decide, the question goes to ${voterName(next)}.`
    : `If the group does not decide: ${ifUndecided(step, 0)}`;
  return {
    ...placed(step, item as Party, data.rules),
    ifUnsettled: `You cast no vote${others}. ${otherwise}`,
  };
}

export function A_AskNext(step: Step): DiscussionInput {
  const { data } = step;
  const { passedOver = 0, escalateTo = [], known = [], options } = data;
  const votes = votesOf(data).map(({ answeredBy, answer }) => ({
    fact: `${voterName(answeredBy)} voted for ${answerName(options, answer)}`,
  }));
  return {
    ...placed(
      step,
      escalateTo[passedOver]!,
      'Those who were asked first did not decide, so you decide alone.',
    ),
    known: [...known, ...(votes.length > 0 ? votes : [{ fact: 'Nobody voted' }])],
    ifUnsettled: ifUndecided(step, passedOver + 1),
  };
}

/** A discussion names its own caller as the place that asks. Here that would be the group, not the work that waits. */
function placed({ data, callers }: Step, askedOf: Party, rules = ''): DiscussionInput {
  const caller = callers.at(-1);
  const place = caller && data.where?.process === undefined && callersPlace(caller);
  const why = data.why?.trim().replace(/[\p{L}\p{N}]$/u, '$&.') ?? '';
  return {
    ...questionTo(data, askedOf),
    why: `${why} ${rules}`.trim(),
    where: { ...place, role: caller?.lane || undefined, ...data.where },
  };
}

/** What follows when the first `passedOver` of `escalateTo` have not decided either. */
function ifUndecided({ data, callers }: Step, passedOver: number): string {
  const next = data.escalateTo?.[passedOver];
  if (next) return `The question goes to ${voterName(next)}.`;
  if (data.ifUnsettled?.trim()) return data.ifUnsettled;
  return callers.length > 0
    ? callerDecides
    : 'The question stays open and the work that depends on it stops.';
}
