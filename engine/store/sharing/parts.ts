import type { Entry } from '../../api/entry.ts';

/** So many bytes of the text of entry `seq`, from `offset` on. It is an earlier entry, or an earlier part of this. */
export type Copy = readonly [seq: number, offset: number, length: number];

export type Part = string | Copy;

/** A text in UTF-8, as its own words and copies. */
export interface SharedText {
  readonly seq: number;
  readonly size: number;
  /** The CRC-32 of the whole text. */
  readonly crc: number;
  readonly parts: readonly Part[];
}

/** A large move as it is stored. Its text is the entry's JSON without `seq` and `at`. */
export interface SharedEntry extends SharedText {
  readonly at: string;
  readonly type: 'shared';
  /** The earliest entry that is needed to put the text together. */
  readonly from: number;
}

export type StoredEntry = Entry | SharedEntry;

export function isShared(entry: StoredEntry): entry is SharedEntry {
  return entry.type === 'shared';
}

/** The least `from` of the entries from `first` on, and of all that they copy from. `known` is in order. */
export function earliestNeeded(known: readonly SharedEntry[], first: number): number {
  const copied = new Set<number>();
  let earliest = first;
  for (const { seq, from, parts } of known.toReversed()) {
    if (seq < first && !copied.has(seq)) continue;
    if (from < earliest) earliest = from;
    for (const part of parts) if (typeof part !== 'string') copied.add(part[0]);
  }
  return earliest;
}
