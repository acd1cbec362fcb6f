// The index by which a late or repeated call finds its entries in a long journal. It gives each name the `seq` of
// the latest entry that has it. Stores keep these names, so their form is part of the format.

import { createHash } from 'node:crypto';
import type { Entry } from '../../api/entry.ts';
import { isClosing } from '../../journal/request-history.ts';
import { elementIn, isComputation } from '../../journal/request-id.ts';
import { keyOfParty } from '../../values/audience.ts';
import type { Party } from '../../values/party.ts';
import { escaped } from './escaped.ts';

/** So many entries at the beginning of a journal are left out, so that a short run pays nothing. */
export const unindexedEntries = 200;

/** An index entry has a limit on its size. */
const longestName = 200;

const named = (mark: string, text: string): string =>
  text.length > longestName
    ? `#${mark}${createHash('sha256').update(escaped(text)).digest('base64url')}`
    : mark + escaped(text);

export const indexNames = {
  /** Takes a request's id, or its element. */
  closed: (target: string): string => named('c', target),
  /** Without a request, the last question of all. */
  asked: (request = ''): string => named('a', request),
  passed: (request: string): string => named('p', request),
  /** The question that was last put or passed to a party. */
  heldBy: (party: Party): string => named('h', keyOfParty(party)),
  key: (key: string): string => named('k', key),
};

export type JournalIndex = Map<string, number>;

/** What a commit's entries add to the index. None if that is nothing. */
export function indexOf(entries: readonly Entry[]): JournalIndex | undefined {
  if (entries.at(-1)!.seq <= unindexedEntries) return undefined;
  const index = new Map<string, number>();
  for (const entry of entries) {
    if (entry.seq > unindexedEntries) for (const name of namesOf(entry)) index.set(name, entry.seq);
  }
  return index.size > 0 ? index : undefined;
}

function namesOf(entry: Entry): string[] {
  const { closed, asked, passed, heldBy, key } = indexNames;
  if (entry.type === 'asked')
    return [
      asked(),
      asked(entry.request),
      ...(entry.askedOf?.id === undefined ? [] : [heldBy(entry.askedOf)]),
    ];
  if (entry.type === 'passed') return [passed(entry.request), heldBy(entry.to)];
  const names = [];
  if ((entry.type === 'resolved' || entry.type === 'kept') && entry.key !== undefined)
    names.push(key(entry.key));
  if (!isClosing(entry)) return names;
  if (!isComputation(entry.request)) names.push(closed(elementIn(entry.request)));
  // Most requests are resolved inside the run, and nobody outside has had reason to keep their ids.
  if (entry.type !== 'resolved' || entry.resolver === 'outside' || entry.resolver === 'clock')
    names.push(closed(entry.request));
  return names;
}
