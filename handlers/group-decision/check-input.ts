import type { Party } from '../../engine/index.ts';
import { didYouMean, foldName, listOf, show } from '../../engine/values/wording.ts';
import type { GroupDecisionInput } from '../../schemas/group-decision.ts';
import { identityOf } from './tally.ts';

/** What is wrong with the group's own fields, in input that conforms to its schema. */
export function checkInput({
  askedOf,
  escalateTo = [],
  needs,
  veto = [],
  options = [],
}: GroupDecisionInput): string[] {
  const problems = [...partyProblems('askedOf', askedOf), ...partyProblems('escalateTo', escalateTo)];
  if (typeof needs === 'number' && needs > askedOf.length) {
    problems.push(`needs: expected at most ${askedOf.length}, as that many are asked, but found ${needs}`);
  }
  const ids = options.map(({ id }) => id);
  veto.forEach((id, index) => {
    if (ids.includes(id)) return;
    const expected = ids.length > 0 ? listOf(ids) : 'the id of one of "options"';
    problems.push(`veto[${index}]: expected ${expected}, but found ${show(id)}.${didYouMean(id, ids)}`);
  });
  return problems;
}

function partyProblems(field: string, parties: readonly Party[]): string[] {
  const seen = new Map<string, number>();
  return parties.flatMap((party, index) => {
    const place = `${field}[${index}].id`;
    if (foldName(party.id ?? '') === '') {
      return `${place}: expected a name, so that nobody counts twice, but found ${show(party.id)}`;
    }
    const first = seen.get(identityOf(party));
    if (first !== undefined) {
      return `${place}: expected each to be listed once, but found ${show(party.id)}, who is also ${field}[${first}]`;
    }
    seen.set(identityOf(party), index);
    return [];
  });
}
