import { crc32 } from 'node:zlib';
import type { Entry } from '../../api/entry.ts';

/** A CRC-32, a space and JSON. SQLite does not notice a changed byte inside a value. */
export function seal(value: unknown): string {
  const json = JSON.stringify(value);
  return `${crc32(json)} ${json}`;
}

/** What was sealed, or `undefined` if it is damaged. */
export function unseal(body: Buffer): unknown {
  const space = body.indexOf(0x20);
  const json = body.subarray(space + 1);
  if (json.length === 0 || body.toString('latin1', 0, space) !== String(crc32(json))) return undefined;
  return JSON.parse(json.toString());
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

/** Entries `after + 1` to `last`, from commits joined by line feeds; `undefined` if any is damaged or gone. */
export function unpackEntries(commits: Buffer | null, after: number, last: number): Entry[] | undefined {
  const entries: Entry[] = [];
  for (let start = 0, end = 0; commits !== null && start < commits.length; start = end + 1) {
    end = commits.indexOf(0x0a, start);
    if (end < 0) end = commits.length;
    const packed = unseal(commits.subarray(start, end)) as Packed | undefined;
    if (packed === undefined) return undefined;
    let seq = packed[0] - 1;
    let at = '';
    for (const item of packed) {
      if (typeof item === 'string') at = item;
      if (typeof item !== 'object' || ++seq <= after) continue;
      if (seq !== after + entries.length + 1) return undefined;
      entries.push({ seq, at, ...item } as Entry);
    }
  }
  return entries.length === Math.max(0, last - after) ? entries : undefined;
}
