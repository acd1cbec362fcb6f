import { crc32 } from 'node:zlib';
import { isConsequence, type Entry } from '../../api/entry.ts';
import { charactersIn } from '../../values/data-size.ts';
import { Assembler } from './assembler.ts';
import { IndexedText, partsOf } from './find-copies.ts';
import { isShared, type Copy, type Part, type SharedEntry, type StoredEntry } from './parts.ts';

const megabyte = 1024 * 1024;

const leastShared = 2_000;
const mostTexts = 64;

/**
 * 0 for an entry that is stored as it is: a small one, a consequence, by which a reader tells where a page may end,
 * or a claim, from which PostgreSQL takes the worker.
 */
export function sizeToShare(entry: Entry): number {
  const size = isConsequence(entry) || entry.type === 'attempted' ? 0 : charactersIn(entry);
  return size < leastShared ? 0 : size;
}

/**
 * How far back in the stored journal an entry of this size may depend, which bounds what it costs to read. When a
 * value's copies lead further, it is written out anew. By then the journal has grown by several times its size.
 */
export function reachOf(size: number): number {
  return Math.min(64 * size, 2 * megabyte + 4 * size);
}

/** The earliest entry that a text needs, and how much had been stored before its commit. */
interface Root {
  readonly seq: number;
  readonly position: number;
}

interface Recent {
  readonly seq: number;
  readonly size: number;
  readonly root: Root;
}

/** The latest large entries of one journal, from which the next may copy. Sizes are rough counts of characters. */
export class RecentTexts {
  /** The `seq` of the last entry that it knows of. */
  last: number;
  /** The latest first. */
  #texts: (Recent & { readonly text: IndexedText })[] = [];
  #position = 0;
  /** The position back to which the store was asked for commits. */
  readonly #horizon: number;

  /** `commits` end with entry `last`, and are all within `lookedBack` of it. Throws if they are damaged. */
  constructor(last: number, commits: readonly (readonly StoredEntry[])[] = [], lookedBack = Infinity) {
    this.last = last;
    const positions = new Map<number, number>();
    let found: (Recent & SharedEntry)[] = [];
    for (const commit of commits) {
      for (const entry of commit.filter(isShared)) {
        const position = positions.set(entry.seq, this.#position).get(entry.from);
        if (position === undefined) continue;
        found = worthKeeping({ ...entry, root: { seq: entry.from, position } }, entry.parts, found);
      }
      this.#position += charactersIn(commit);
    }
    this.#horizon = last === 0 || commits[0]?.[0]?.seq === 1 ? -Infinity : this.#position - lookedBack;
    const assembler = new Assembler(commits.flat().filter(isShared));
    for (const entry of found.reverse()) {
      const { seq, size, root } = entry;
      this.#texts.unshift({ seq, size, root, text: new IndexedText(seq, assembler.textOf(entry)) });
    }
  }

  /** What it holds in memory. */
  get bytes(): number {
    return this.#texts.reduce((sum, { size }) => sum + size, 0);
  }

  /** Whether it has seen as much of the journal as an entry of this size may copy from. */
  serves(size: number): boolean {
    return this.#position - this.#horizon >= reachOf(size);
  }

  /** The entries of the journal's next commit, as they are to be stored. */
  add(entries: readonly Entry[]): StoredEntry[] {
    const stored = entries.map((entry) => (sizeToShare(entry) > 0 ? this.#share(entry) : entry));
    this.#position += charactersIn(stored);
    this.last = entries.at(-1)!.seq;
    return stored;
  }

  #share({ seq, at, ...fields }: Entry): SharedEntry {
    const text = new IndexedText(seq, Buffer.from(JSON.stringify(fields)));
    const size = text.bytes.length;
    const near = this.#texts.filter(({ root }) => this.#position - root.position <= reachOf(size));
    const parts = partsOf(
      text,
      near.map((each) => each.text),
    );
    const copied = new Set(parts.map((part) => typeof part !== 'string' && part[0]));
    let root: Root = { seq, position: this.#position };
    for (const each of near) if (copied.has(each.seq) && each.root.seq < root.seq) root = each.root;
    this.#texts = worthKeeping({ seq, size, root, text }, parts, this.#texts);
    return { seq, at, type: 'shared', from: root.seq, size, crc: crc32(text.bytes), parts };
  }
}

/** The latest text, and the earlier ones that it does not replace, nor bury under many times their own size. */
function worthKeeping<T extends Recent>(latest: T, parts: readonly Part[], earlier: readonly T[]): T[] {
  const kept = [latest];
  let later = latest.size;
  for (const text of earlier) {
    if (kept.length === mostTexts) break;
    if (later > Math.min(4 * reachOf(text.size), 64 * megabyte) || isReplaced(text, parts)) continue;
    kept.push(text);
    later += text.size;
  }
  return kept;
}

/** Whether these parts have nearly all of a text in a few copies, as the next version of a value does. */
function isReplaced({ seq, size }: Recent, parts: readonly Part[]): boolean {
  const copies = parts.filter((part): part is Copy => typeof part !== 'string' && part[0] === seq);
  if (copies.length > 8) return false;
  let [covered, end] = [0, 0];
  for (const [, offset, length] of copies.sort((one, other) => one[1] - other[1])) {
    covered += Math.max(0, offset + length - Math.max(offset, end));
    end = Math.max(end, offset + length);
  }
  return size - covered <= 500;
}
