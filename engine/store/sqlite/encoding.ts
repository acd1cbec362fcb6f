import { crc32 } from 'node:zlib';
import type { Entry } from '../../api/entry.ts';
import { damagedRow } from './failure.ts';

/** An id or a name in the store `file`, as it was before it was `escaped`. */
export function unescaped(file: string, stored: string): string {
  try {
    return JSON.parse(`"${stored}"`) as string;
  } catch {
    throw damagedRow(file, 'the list of runs');
  }
}

/** A CRC-32, a space and JSON. SQLite does not notice a changed byte inside a value. */
export function seal(value: unknown): string {
  const json = JSON.stringify(value);
  return `${crc32(json)} ${json}`;
}

/** What was sealed, or `undefined` if it is damaged. */
export function unseal(body: unknown): unknown {
  if (typeof body !== 'string') return undefined;
  const space = body.indexOf(' ');
  const json = body.slice(space + 1);
  if (json.length === 0 || body.slice(0, space) !== String(crc32(json))) return undefined;
  return JSON.parse(json);
}

/** A commit as a list: the first `seq`, then the entries without `seq` and `at`. A time holds until the next one. */
type Packed = [seq: number, ...items: (string | object)[]];

export function packEntries(entries: readonly Entry[]): string {
  const packed: Packed = [entries[0]!.seq];
  let time: string | undefined;
  for (const { seq: _, at, ...fields } of entries) {
    if (at !== time) packed.push((time = at));
    packed.push(fields);
  }
  return seal(packed);
}

/** `undefined` if the commit is damaged. */
export function unpackEntries(body: unknown): Entry[] | undefined {
  const packed = unseal(body) as Packed | undefined;
  if (packed === undefined) return undefined;
  const entries: Entry[] = [];
  let at = '';
  for (const item of packed) {
    if (typeof item === 'string') at = item;
    if (typeof item === 'object') entries.push({ seq: packed[0] + entries.length, at, ...item } as Entry);
  }
  return entries;
}
