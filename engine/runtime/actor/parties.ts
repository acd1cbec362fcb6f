import type { Consequence, Move } from '../../api/entry.ts';
import { audienceOf, isParticular, keyOfParty, keysOf, type Member } from '../../values/audience.ts';
import type { RunState } from './request-groups.ts';
import { addresseesOf, isForSomebody } from './request-view.ts';

/** A row has the keys of those whom something is open to now, and after this mark, those who have a part in the run. */
const partMark = '+';

/** Marks a kind of party, to all of whom something was once open. That is no part in the run, and no row has it. */
const kindMark = '~';

export const onceOpenKeyOf = ({ kind }: Member): string => kindMark + kind;

export const isPartKey = (key: string): boolean => key.startsWith(partMark);

/** The keys by which a member finds the runs that they have a part in. */
export const partKeysOf = (member: Member): string[] =>
  keysOf(member)
    .filter(isParticular)
    .map((key) => partMark + key);

/** Adds those who gain a part by a move: they started the run or did a step, or it opened one for them or their role. */
export function addParts(
  parts: Set<string>,
  run: RunState,
  move: Move,
  consequences: readonly Consequence[],
): void {
  const { type } = move;
  if (type === 'started' || type === 'resolved') {
    if (move.by?.id !== undefined) parts.add(partMark + keyOfParty(move.by));
  } else if (type === 'updated') {
    for (const request of run.state.requests.keys()) addAudience(parts, run, request);
  } else if ('request' in move) addAudience(parts, run, move.request);
  for (const consequence of consequences)
    if (consequence.type === 'opened') addAudience(parts, run, consequence.request);
}

function addAudience(parts: Set<string>, { deployment, state }: RunState, id: string): void {
  const request = state.requests.get(id);
  if (request === undefined || !isForSomebody(deployment, request)) return;
  for (const key of audienceOf(addresseesOf(deployment, request))) {
    if (isParticular(key)) parts.add(partMark + key);
    else if (key === 'person' || key === 'agent') parts.add(kindMark + key);
  }
}
