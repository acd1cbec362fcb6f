import type { Entry } from '../api/entry.ts';
import { charactersIn } from '../values/data-size.ts';
import { clipped } from '../values/wording.ts';

/** So much of a journal's end stays as it is. Few journals are longer. */
const wholeCharacters = 32_000_000;
/** Longer than any id or key. */
const longestText = 2_000;
const charactersPerField = 10_000;

const shortenedEntries = new WeakSet<Entry>();

/**
 * A journal for those who ask what happened, and not for every word. All entries are there, but in a very long
 * journal the earlier ones have only the beginning of their large values, so that it fits in memory.
 */
export async function outlineOf(pages: AsyncIterable<readonly Entry[]>): Promise<Entry[]> {
  const outline: Entry[] = [];
  let firstWhole = 0;
  let characters = 0;
  for await (const page of pages) {
    for (const entry of page) {
      for (; characters > wholeCharacters; firstWhole++) {
        characters -= charactersIn(outline[firstWhole]);
        outline[firstWhole] = shortened(outline[firstWhole]!);
      }
      outline.push(entry);
      characters += charactersIn(entry);
    }
  }
  return outline;
}

/** Whether an entry of an outline may lack something. */
export function isShortened(entry: Entry): boolean {
  return shortenedEntries.has(entry);
}

function shortened(entry: Entry): Entry {
  // These say which diagrams the run is on, and under which ids.
  if (entry.type === 'started' || entry.type === 'migrated') return entry;
  if (charactersIn(entry) <= charactersPerField) return entry;
  const fields = Object.entries(entry).map(([name, value]) => [
    name,
    cut(value, { left: charactersPerField }),
  ]);
  const short = Object.fromEntries(fields) as Entry;
  shortenedEntries.add(short);
  return short;
}

/** Once there is no room `left`, lists and objects lose their other members. */
function cut(value: unknown, room: { left: number }): unknown {
  room.left -= typeof value === 'string' ? Math.min(value.length, longestText) + 1 : 1;
  if (typeof value === 'string') return clipped(value, longestText);
  if (typeof value !== 'object' || value === null) return value;
  const members: [string, unknown][] = [];
  for (const [key, member] of Object.entries(value)) {
    if (room.left <= 0) break;
    room.left -= key.length;
    members.push([key, cut(member, room)]);
  }
  return Array.isArray(value) ? members.map(([, item]) => item) : Object.fromEntries(members);
}
