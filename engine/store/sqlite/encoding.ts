import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import type { StoredEntry } from '../sharing/parts.ts';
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

/** A shorter commit is kept as text. Two of those fit on a page anyway. */
const leastDeflated = 1_000;

export function packEntries(entries: readonly StoredEntry[]): string | Uint8Array {
  const packed: Packed = [entries[0]!.seq];
  let time: string | undefined;
  for (const { seq: _, at, ...fields } of entries) {
    if (at !== time) packed.push((time = at));
    packed.push(fields);
  }
  const sealed = seal(packed);
  // The fastest level finds most of what a commit repeats. zlib clears its tables for each call, so they are small.
  return sealed.length < leastDeflated
    ? sealed
    : deflateRawSync(sealed, { level: 1, memLevel: 5, chunkSize: 2048 });
}

/** A commit's sealed text, which is empty if it cannot be inflated. */
export function commitText(body: unknown): string {
  try {
    return body instanceof Uint8Array ? inflateRawSync(body, { chunkSize: 4096 }).toString() : String(body);
  } catch {
    return '';
  }
}

/** `undefined` if the commit is damaged. */
export function unpackEntries(text: string): StoredEntry[] | undefined {
  const packed = unseal(text) as Packed | undefined;
  if (packed === undefined) return undefined;
  const entries: StoredEntry[] = [];
  let at = '';
  for (const item of packed) {
    if (typeof item === 'string') at = item;
    if (typeof item === 'object')
      entries.push({ seq: packed[0] + entries.length, at, ...item } as StoredEntry);
  }
  return entries;
}
