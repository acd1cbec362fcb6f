import type { Option, Party } from '../../engine/index.ts';
import { describeParty } from '../../engine/values/party.ts';
import { show, shortLine } from '../../engine/values/wording.ts';

/** An answer as people know it: an option goes by its label. */
export function answerName(options: readonly Option[] | undefined, answer: unknown): string {
  const label = options?.find(({ id }) => id === answer)?.label;
  return show(shortLine(label, 100) ?? answer);
}

export function voterName(party: Party): string {
  return shortLine(party.id, 100) ?? describeParty(party);
}
