// A finished run's journal as one flat list. As objects it is a hundred or more, each of which the garbage collector
// has to move. JSON would be simpler, but costs more to write than it saves, and repeats the strings that are shared.

import type { Entry } from '../../api/entry.ts';

/** A larger journal stays as it is: its entries may share much, and each read would have to unpack it all. */
const mostSlots = 2_000;

/** Users' keys can be anything, so after this many shapes the packer begins afresh. */
const mostShapes = 5_000;

/** The keys of an object. In a list of slots, their values follow it. */
class Shape {
  readonly key: string | undefined;
  readonly before: Shape | undefined;
  readonly longer = new Map<string, Shape>();
  /** The one of `longer` that was last used. */
  latest: Shape | undefined;

  constructor(before?: Shape, key?: string) {
    this.before = before;
    this.key = key;
  }

  keys(): string[] {
    const keys = this.before?.keys() ?? [];
    if (this.key !== undefined) keys.push(this.key);
    return keys;
  }
}

/** Followed by a list's length, and its items. */
const listMark = Symbol('list');

export class PackedJournal {
  /** In entries. */
  readonly length: number;
  readonly #slots: readonly unknown[];

  constructor(length: number, slots: readonly unknown[]) {
    this.length = length;
    this.#slots = slots;
  }

  unpack(): Entry[] {
    let at = 0;
    const read = (): unknown => {
      const slot = this.#slots[at++];
      if (slot instanceof Shape) return Object.fromEntries(slot.keys().map((key) => [key, read()]));
      return slot === listMark ? Array.from({ length: read() as number }, read) : slot;
    };
    return read() as Entry[];
  }
}

export class JournalPacker {
  /** Used again for each journal, which takes a copy of just its size. */
  readonly #slots: unknown[] = [];
  #empty = new Shape();
  #shapes = 0;

  /** None if it is too large. */
  pack(entries: readonly Entry[]): PackedJournal | undefined {
    if (this.#shapes > mostShapes) [this.#empty, this.#shapes] = [new Shape(), 0];
    const end = this.#write(entries, 0);
    return end <= mostSlots ? new PackedJournal(entries.length, this.#slots.slice(0, end)) : undefined;
  }

  /** Gives the next free slot. It stops early once that is past the limit. */
  #write(container: object, at: number): number {
    const slots = this.#slots;
    let next = at + 1;
    if (Array.isArray(container)) {
      slots[at] = listMark;
      slots[next++] = container.length;
      for (const item of container) {
        if (next > mostSlots) break;
        if (typeof item === 'object' && item !== null) next = this.#write(item as object, next);
        else slots[next++] = item;
      }
      return next;
    }
    let shape = (slots[at] = this.#empty);
    for (const key in container) {
      if (next > mostSlots) break;
      shape = shape.latest?.key === key ? shape.latest : (shape.latest = this.#longer(shape, key));
      const field = (container as Record<string, unknown>)[key];
      if (typeof field === 'object' && field !== null) next = this.#write(field, next);
      else slots[next++] = field;
    }
    slots[at] = shape;
    return next;
  }

  #longer(shape: Shape, key: string): Shape {
    let longer = shape.longer.get(key);
    if (longer === undefined) {
      shape.longer.set(key, (longer = new Shape(shape, key)));
      this.#shapes++;
    }
    return longer;
  }
}
