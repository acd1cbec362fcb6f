import type { Party } from './party.ts';

/** The same kind and the same id, which both may lack. `mayBe` says whether two could be one. */
export function isSameParty(one: Party | undefined, other: Party | undefined): boolean {
  return one?.kind === other?.kind && one?.id === other?.id;
}
