import { crc32 } from 'node:zlib';
import { firstIndexWhere } from '../../values/collections.ts';
import type { Copy, SharedText } from './parts.ts';

/** A part of a text, which begins at `start` in it. A copy has `bytes` once it has been followed in full. */
interface Span {
  readonly start: number;
  readonly end: number;
  readonly copy?: Copy;
  bytes?: Buffer;
}

/** What is yet to be written: a stretch of an entry's text, and where it goes. */
type Wanted = readonly [seq: number, start: number, end: number, to: number];

/**
 * Puts the texts of shared entries together. A copy is followed down to the entry that has the words, without
 * making the texts in between, so the last version of a list costs its own size and not that of all versions.
 */
export class Assembler {
  readonly #entries = new Map<number, SharedText>();
  readonly #spans = new Map<number, readonly Span[]>();

  constructor(entries: readonly SharedText[]) {
    for (const entry of entries) this.#entries.set(entry.seq, entry);
  }

  /** Throws if the entry is damaged, or one that it needs is damaged or missing. It is of no use after that. */
  textOf({ seq, size, crc }: SharedText): Buffer {
    if (this.#spansOf(seq).at(-1)?.end !== size) throw new RangeError(`entry ${seq} has another size.`);
    const text = Buffer.allocUnsafe(size);
    // A stack, as copies may be thousands deep. The text is written from left to right.
    const stack: Wanted[] = [[seq, 0, size, 0]];
    for (let wanted = stack.pop(); wanted; wanted = stack.pop()) {
      const [source, start, end, to] = wanted;
      const span = spanAt(this.#spansOf(source), start);
      const length = Math.min(end, span.end) - start;
      const within = start - span.start;
      if (start + length < end) stack.push([source, start + length, end, to + length]);
      if (span.bytes) {
        span.bytes.copy(text, to, within, within + length);
        continue;
      }
      const [earlier, offset] = span.copy!;
      stack.push([earlier, offset + within, offset + within + length, to]);
      // These bytes are written before anything else can ask for them.
      if (length === span.end - span.start) span.bytes = text.subarray(to, to + length);
    }
    if (crc32(text) !== crc) throw new RangeError(`entry ${seq} fails its checksum.`);
    this.#spans.set(seq, [{ start: 0, end: size, bytes: text }]);
    return text;
  }

  #spansOf(seq: number): readonly Span[] {
    let spans = this.#spans.get(seq);
    if (spans === undefined) {
      const entry = this.#entries.get(seq);
      if (entry === undefined) throw new RangeError(`entry ${seq} is missing.`);
      this.#spans.set(seq, (spans = spansIn(entry)));
    }
    return spans;
  }
}

function spansIn({ seq, parts }: SharedText): Span[] {
  let end = 0;
  return parts.map((part) => {
    const start = end;
    if (typeof part === 'string') {
      const bytes = Buffer.from(part);
      return { start, end: (end += bytes.length), bytes };
    }
    // A copy that led forwards could be followed for ever.
    const [source, offset, length] = part;
    const leadsBack = source < seq || (source === seq && offset + length <= start);
    if (!leadsBack || !part.every((number) => Number.isSafeInteger(number) && number >= 0))
      throw new RangeError(`entry ${seq} has a copy that does not lead back.`);
    return { start, end: (end += length), copy: part };
  });
}

function spanAt(spans: readonly Span[], offset: number): Span {
  const span = spans[firstIndexWhere(spans, ({ end }) => end > offset)];
  if (span === undefined) throw new RangeError('a copy goes past the end of its source.');
  return span;
}
