// A value that grows is in the journal once for each version, which is quadratic. So a store on disk keeps a large
// entry as what is new in it and copies from earlier ones. Nothing outside the store sees that.

import { isConsequence, type Entry } from '../../api/entry.ts';
import { charactersIn } from '../../values/data-size.ts';
import { ParleyError } from '../../values/errors.ts';
import { indexOf, type JournalIndex } from '../contract/journal-index.ts';
import { pageSize, type Commit, type JournalPage, type StoredRun } from '../contract/journals.ts';
import { Assembler } from './assembler.ts';
import { earliestNeeded, isShared, type SharedEntry, type StoredEntry } from './parts.ts';
import { reachOf, sizeToShare, RecentTexts } from './recent-texts.ts';
import { sharedSnapshot, wholeSnapshot } from './snapshots.ts';

/** The commits that have the entries after `after`, up to `until`. If they have more than `size` bytes, only the last that fit. */
export interface Stretch {
  readonly after: number;
  readonly until: number;
  readonly size: number;
}

/** A store's journals, with their entries as they are stored. The first three are as in `JournalStore`. */
export interface StoredJournals {
  /** `index` is what the entries add to the journal's, which a shared one no longer shows. */
  commit(commit: Commit<StoredEntry>, index?: JournalIndex): Promise<boolean>;
  load(run: string): Promise<StoredRun<StoredEntry> | undefined>;
  page(run: string, after: number, until?: number): Promise<JournalPage<StoredEntry> | undefined>;
  /** `undefined` if there is no such run. Commits that are missing go unnoticed. */
  stretch(run: string, stretch: Stretch): Promise<StoredEntry[][] | undefined>;
  /** The error for a journal that is damaged. */
  damage(run: string): ParleyError;
}

/** Texts are kept for so many runs, and so many bytes of them. Others' are read from the store when needed. */
const mostRuns = 128;
const mostBytes = 64 * 1024 * 1024;

export class SharedJournals {
  readonly #stored: StoredJournals;
  /** By run, the least recently written first. */
  readonly #recent = new Map<string, RecentTexts>();
  #bytes = 0;

  constructor(stored: StoredJournals) {
    this.#stored = stored;
  }

  async commit(given: Commit): Promise<boolean> {
    const commit = given.snapshot ? { ...given, snapshot: sharedSnapshot(given.snapshot) } : given;
    const { row, entries } = commit;
    const last = entries[0]!.seq - 1;
    const largest = entries.reduce((most, entry) => Math.max(most, sizeToShare(entry)), 0);
    // Taken out, so that the texts of a commit that fails are never copied from.
    let recent = this.#take(row.id);
    if (recent?.last !== last) recent = undefined;
    if (largest > 0 && !recent?.serves(largest)) recent = await this.#recall(row.id, last, largest);
    const index = indexOf(entries);
    if (recent === undefined) return this.#stored.commit(commit, index);
    const isStored = await this.#stored.commit({ ...commit, entries: recent.add(entries) }, index);
    if (isStored && entries.at(-1)!.type !== 'finished') this.#keep(row.id, recent);
    return isStored;
  }

  async load(run: string): Promise<StoredRun | undefined> {
    // Whoever reads a run anew may find another journal, as after a restore from a backup.
    this.#take(run);
    const stored = await this.#stored.load(run);
    if (stored?.snapshot === undefined) return stored && this.#expand(run, stored);
    const snapshot = wholeSnapshot(stored.snapshot);
    return snapshot ? this.#expand(run, { ...stored, snapshot }) : this.page(run, 0);
  }

  async page(run: string, after: number, until?: number): Promise<JournalPage | undefined> {
    const stored = await this.#stored.page(run, after, until);
    return stored && this.#expand(run, stored);
  }

  async #expand(run: string, page: StoredRun<StoredEntry>): Promise<StoredRun | undefined> {
    if (!page.entries.some(isShared)) return page as StoredRun;
    const stored = firstPageOf(page.entries);
    try {
      const sources = await this.#withSources(run, stored);
      if (sources === undefined) return undefined;
      const assembler = new Assembler(sources);
      const whole = (entry: StoredEntry): Entry =>
        isShared(entry)
          ? ({ seq: entry.seq, at: entry.at, ...JSON.parse(assembler.textOf(entry).toString()) } as Entry)
          : entry;
      return { ...page, entries: stored.map(whole) };
    } catch (thrown) {
      throw thrown instanceof ParleyError ? thrown : this.#stored.damage(run);
    }
  }

  /**
   * The shared ones of these entries, after those that they may copy from. That takes one read, unless the run was
   * copied back into the store while a writer remembered it: a source may then lead further back than that knew.
   */
  async #withSources(run: string, entries: readonly StoredEntry[]): Promise<SharedEntry[] | undefined> {
    let known = entries.filter(isShared);
    const first = entries[0]!.seq;
    for (let until = first - 1; ;) {
      const after = earliestNeeded(known, first) - 1;
      if (after >= until) return known;
      const earlier = await this.#stored.stretch(run, { after, until, size: Number.MAX_SAFE_INTEGER });
      if (earlier === undefined) return undefined;
      const sources = earlier.flat().filter(({ seq }) => seq <= until);
      known = [...sources.filter(isShared), ...known];
      until = after;
    }
  }

  /** It looks twice as far as it must, so that a value can grow for a while before it has to look again. */
  async #recall(run: string, until: number, largest: number): Promise<RecentTexts> {
    const size = 2 * reachOf(largest);
    try {
      const stored = until > 0 ? await this.#stored.stretch(run, { after: 0, until, size }) : [];
      return new RecentTexts(until, stored, size);
    } catch (thrown) {
      if (thrown instanceof ParleyError && thrown.code !== 'STORE_DAMAGED') throw thrown;
      // Damage to earlier entries is for their readers to report. What is written now does without them.
      return new RecentTexts(until);
    }
  }

  #take(run: string): RecentTexts | undefined {
    const recent = this.#recent.get(run);
    if (this.#recent.delete(run)) this.#bytes -= recent!.bytes;
    return recent;
  }

  #keep(run: string, recent: RecentTexts): void {
    this.#take(run);
    this.#bytes += recent.bytes;
    for (const other of this.#recent.keys()) {
      if (this.#recent.size < mostRuns && this.#bytes <= mostBytes) break;
      this.#take(other);
    }
    this.#recent.set(run, recent);
  }
}

/** As many as fill a page once they are whole, and the consequences of the last. */
function firstPageOf(entries: readonly StoredEntry[]): readonly StoredEntry[] {
  let size = 0;
  const end = entries.findIndex((entry) => {
    if (size >= pageSize && (isShared(entry) || !isConsequence(entry))) return true;
    size += isShared(entry) ? entry.size : charactersIn(entry);
    return false;
  });
  return end < 0 ? entries : entries.slice(0, end);
}
