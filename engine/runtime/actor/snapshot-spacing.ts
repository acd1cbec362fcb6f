import { pageSize } from '../../store/contract/journals.ts';

/** A larger state is not written down: its run is rebuilt from the journal, or from an earlier snapshot. */
export const longestSnapshot = 64_000_000;

/** Replaying fewer entries than this is about as quick as reading a snapshot, unless they fill a page. */
const leastEntries = 200;
/** What an entry costs to read and replay, whatever it holds. */
const charactersPerEntry = 150;

/** Has a snapshot written once the journal has grown by the size of the last, so the cost of both stays linear. */
export class SnapshotSpacing {
  #lastSeq = 0;
  #lastSize = 0;
  /** Characters in the moves since the last snapshot. */
  #characters = 0;

  count(characters: number): void {
    this.#characters += characters;
  }

  /** A long run that `hasFinished` gets a last one in any case, as it is never kept in memory. */
  isDue(seq: number, hasFinished: boolean): boolean {
    if (hasFinished && seq > leastEntries) return true;
    const entries = seq - this.#lastSeq;
    const isWorthIt = entries >= leastEntries || this.#characters >= pageSize;
    return isWorthIt && entries * charactersPerEntry + this.#characters >= this.#lastSize;
  }

  taken(seq: number, size: number): void {
    this.#lastSeq = seq;
    this.#lastSize = size;
    this.#characters = 0;
  }
}
