// Finds what a text has in common with earlier ones, as rsync does: they are indexed in blocks, and a block that
// is found again is extended both ways. It sees only bytes, so lists, texts and objects are all the same to it.

import type { Part } from './parts.ts';

const blockSize = 64;
/** A shorter copy would save little, and make the entry depend on another. */
const shortestCopy = 2 * blockSize;

/** An entry's text, and where each of its blocks first occurs. */
export class IndexedText {
  readonly seq: number;
  readonly bytes: Buffer;
  readonly #words: DataView;
  /** Pairs of a hash and its block's end. Of two blocks that fall on one pair, the later is not found. */
  readonly #table: Int32Array;

  constructor(seq: number, bytes: Buffer) {
    this.seq = seq;
    this.bytes = bytes;
    this.#words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const table = (this.#table = new Int32Array(8 << (31 - Math.clz32(bytes.length / blockSize + 1))));
    for (let end = blockSize; end <= bytes.length; end += blockSize) {
      const hash = this.hashAt(end - blockSize);
      const slot = hash & (table.length - 2);
      if (table[slot + 1] !== 0) continue;
      table[slot] = hash;
      table[slot + 1] = end;
    }
  }

  hashAt(offset: number): number {
    let hash = 0;
    for (let at = offset; at < offset + blockSize; at += 4) {
      hash = Math.imul(hash ^ this.#words.getInt32(at, true), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return hash;
  }

  /** The offset of a block with this hash, or a negative number. */
  find(hash: number): number {
    const slot = hash & (this.#table.length - 2);
    return this.#table[slot] === hash ? this.#table[slot + 1]! - blockSize : -1;
  }
}

/** The text from `start` to `end` is also in `source`, `shift` bytes further on. */
interface Match {
  readonly source: IndexedText;
  readonly shift: number;
  readonly start: number;
  readonly end: number;
}

/** The text as its own words and copies. Of two sources that serve as well, the first is taken. */
export function partsOf(text: IndexedText, earlier: readonly IndexedText[]): Part[] {
  const { bytes } = text;
  const sources = [...earlier, text];
  const parts: Part[] = [];
  const lastBlock = bytes.length - blockSize;
  let done = 0;
  for (let at = 0; at <= lastBlock;) {
    let match = bestAt(text, sources, at, done, undefined);
    if (match === undefined) {
      // New text is crossed in ever longer steps. They are odd, so that they meet every alignment of blocks.
      at += 1 + 2 * (Math.max(0, at - done) >> 10);
      continue;
    }
    // A source whose blocks are aligned otherwise may go further.
    for (let next = at + 1; next < at + blockSize && next <= lastBlock; next++)
      match = bestAt(text, sources, next, done, match) ?? match;
    if (match.start > done) parts.push(bytes.toString('utf8', done, match.start));
    parts.push([match.source.seq, match.start + match.shift, match.end - match.start]);
    done = match.end;
    // In text that repeats itself, the block across the end of a match is the one that tells the sources apart.
    at = Math.max(at + 1, done - blockSize + 1);
  }
  if (done < bytes.length) parts.push(bytes.toString('utf8', done));
  return parts;
}

/** The match through the block at `at` that ends last, if that is after `rival`. It begins no earlier than `done`. */
function bestAt(
  text: IndexedText,
  sources: readonly IndexedText[],
  at: number,
  done: number,
  rival: Match | undefined,
): Match | undefined {
  const { bytes } = text;
  const hash = text.hashAt(at);
  let best: Match | undefined;
  for (const source of sources) {
    const found = source.find(hash);
    if (found < 0 || (source === text && found >= at)) continue;
    const shift = found - at;
    const toBeat = (best ?? rival)?.end ?? done;
    if (toBeat > at && (toBeat === bytes.length || bytes[toBeat] !== source.bytes[toBeat + shift])) continue;
    let start = Math.max(at, done);
    let end = start + commonLength(bytes, start, source.bytes, start + shift);
    while (start > done && bytes[start - 1] === source.bytes[start - 1 + shift]) start--;
    // A copy from the text itself takes only what lies before it.
    if (source === text) end = Math.min(end, start - shift);
    while (isWithinCharacter(bytes[start])) start++;
    while (isWithinCharacter(bytes[end])) end--;
    if (end > toBeat && end - start >= shortestCopy) best = { source, shift, start, end };
  }
  return best;
}

function isWithinCharacter(byte = 0): boolean {
  return (byte & 0xc0) === 0x80;
}

/** Long stretches are compared natively, in steps that grow and then shrink. */
function commonLength(one: Buffer, from: number, other: Buffer, otherFrom: number): number {
  const most = Math.min(one.length - from, other.length - otherFrom);
  let length = 0;
  for (let step = blockSize; step >= blockSize;) {
    const end = length + step;
    const isSame =
      end <= most && one.compare(other, otherFrom + length, otherFrom + end, from + length, from + end) === 0;
    if (isSame) length = end;
    step = isSame ? step * 2 : step / 4;
  }
  while (length < most && one[from + length] === other[otherFrom + length]) length++;
  return length;
}
