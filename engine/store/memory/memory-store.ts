import type { Entry } from '../../api/entry.ts';
import { isFinal } from '../../api/run.ts';
import { noNotices, type OutboxScope } from '../contract/outbox.ts';
import { indexOf, type JournalIndex } from '../contract/journal-index.ts';
import {
  startKey,
  type Commit,
  type JournalPage,
  type RunHead,
  type RunRow,
  type Snapshot,
  type StoredRun,
} from '../contract/journals.ts';
import { inOrder, type Position, type RunQuery, type Tally } from '../contract/listings.ts';
import { pollWork } from '../contract/poll.ts';
import { dueAt, type Queue, type Work } from '../contract/queue.ts';
import type { Store } from '../contract/store.ts';
import { MemoryDecisions } from './memory-decisions.ts';
import { MemoryMessages } from './memory-messages.ts';
import { MemoryParties } from './memory-parties.ts';
import { MemoryValues } from './memory-values.ts';
import { JournalPacker, PackedJournal } from './packed-journal.ts';
import { pageOf } from './page.ts';

interface Kept {
  row: RunRow;
  entries: Entry[] | PackedJournal;
  snapshot: Snapshot | undefined;
  announced: number;
  index: JournalIndex | undefined;
}

/** Keeps every unfinished run, every run with a key, and the latest `mostFinished` of the rest. */
export class MemoryStore implements Store {
  readonly decisions = new MemoryDecisions();
  readonly messages = new MemoryMessages((run) => this.#runs.has(run));
  readonly values = new MemoryValues((run) => this.#runs.has(run));
  readonly #runs = new Map<string, Kept>();
  /** Made for the first listing by party, so that a program which has none does not keep it up. */
  #parties: MemoryParties | undefined;
  readonly #packer = new JournalPacker();
  readonly #keys = new Map<string, string>();
  readonly #sources = new Map<string, string>();
  /** A ring of the finished runs that may be forgotten. */
  readonly #finished: string[] = [];
  #finishedCount = 0;
  readonly #mostFinished: number;

  constructor(mostFinished: number) {
    this.#mostFinished = mostFinished;
  }

  async commit(commit: Commit): Promise<boolean> {
    const { row, entries, snapshot, announced = 0 } = commit;
    const kept = this.#runs.get(row.id);
    if (entries[0]!.seq !== (kept?.entries.length ?? 0) + 1) return false;
    if (!this.messages.allows(commit) || !this.values.allows(commit)) return false;
    const formerCorrelation = kept?.row.correlation;
    const formerParties = kept?.row.parties;
    const index = indexOf(entries);
    const wasFinal = kept !== undefined && isFinal(kept.row.status);
    if (kept) {
      const journal = (kept.entries = entriesOf(kept));
      for (const entry of entries) journal.push(entry);
      kept.row = row.key === kept.row.key ? row : { ...row, key: kept.row.key };
      kept.snapshot = snapshot ?? kept.snapshot;
      if (index) for (const [name, seq] of index) (kept.index ??= new Map()).set(name, seq);
    } else {
      if (row.key !== undefined && this.#keys.has(startKey(row.process, row.key))) return false;
      if (row.key !== undefined) this.#keys.set(startKey(row.process, row.key), row.id);
      this.#runs.set(row.id, { row, entries: [...entries], snapshot, announced, index });
    }
    this.#parties?.change(row.id, formerParties, row.parties);
    this.decisions.apply(commit);
    this.messages.apply(commit, formerCorrelation);
    this.values.apply(commit);
    if (isFinal(row.status)) this.#pack(kept ?? this.#runs.get(row.id)!);
    if (
      isFinal(row.status) &&
      !wasFinal &&
      (kept?.row ?? row).key === undefined &&
      this.#mostFinished < Infinity
    ) {
      const slot = this.#finishedCount++ % this.#mostFinished;
      if (slot < this.#finished.length) this.#forget(this.#finished[slot]!);
      this.#finished[slot] = row.id;
    }
    return true;
  }

  async load(run: string): Promise<StoredRun | undefined> {
    const kept = this.#runs.get(run);
    if (kept === undefined) return undefined;
    const { snapshot } = kept;
    return { ...(snapshot && { snapshot }), ...pageOf(entriesOf(kept), snapshot?.seq ?? 0) };
  }

  async page(run: string, after: number, until?: number): Promise<JournalPage | undefined> {
    const kept = this.#runs.get(run);
    return kept && pageOf(entriesOf(kept), after, until);
  }

  async lookUp(run: string, names: readonly string[]): Promise<readonly number[]> {
    const index = this.#runs.get(run)?.index;
    return names.flatMap((name) => index?.get(name) ?? []);
  }

  async head(run: string): Promise<RunHead | undefined> {
    const kept = this.#runs.get(run);
    if (kept === undefined) return undefined;
    const { process, status, updatedAt } = kept.row;
    return { process, status, updatedAt, last: kept.entries.length };
  }

  async findByKey(process: string, key: string): Promise<string | undefined> {
    return this.#keys.get(startKey(process, key));
  }

  async list({
    statuses,
    process,
    lane,
    parties,
    updatedUntil = Infinity,
    order,
    after,
    limit,
  }: RunQuery): Promise<readonly Position[]> {
    const compare = inOrder(order);
    const rows = parties
      ? this.#indexedParties()
          .runsOf(parties)
          .map((id) => this.#runs.get(id)!.row)
      : this.#rows();
    return rows
      .filter((row) => (statuses?.includes(row.status) ?? true) && row.updatedAt <= updatedUntil)
      .filter(
        (row) => (process ?? row.process) === row.process && (lane === undefined || row.lanes.includes(lane)),
      )
      .flatMap(({ id, inboxRank, updatedAt }) => {
        const rank = order === 'inbox' ? inboxRank : updatedAt;
        return rank === undefined || (after && compare({ id, rank }, after) <= 0) ? [] : [{ id, rank }];
      })
      .sort(compare)
      .slice(0, limit);
  }

  /** No run here is older than its keys. */
  async setParties(): Promise<void> {}

  async due(queue: Queue, now: number): Promise<readonly string[]> {
    return this.#rows()
      .map((row) => ({ id: row.id, at: dueAt(row, queue) ?? Infinity }))
      .filter(({ at }) => at <= now)
      .sort((one, other) => one.at - other.at)
      .map(({ id }) => id);
  }

  async countEntries(runs: readonly string[]): Promise<number> {
    return runs.reduce((sum, run) => sum + (this.#runs.get(run)?.entries.length ?? 0), 0);
  }

  async countRuns(): Promise<readonly Tally[]> {
    const tallies = new Map<string, Tally>();
    for (const { process, status, open } of this.#rows()) {
      if (isFinal(status)) continue;
      const key = `${status} ${process}`;
      const { runs = 0, openRequests = 0, openSince = null } = tallies.get(key) ?? {};
      tallies.set(key, {
        process,
        status,
        runs: runs + 1,
        openRequests: openRequests + (open?.count ?? 0),
        openSince: open ? Math.min(open.since, openSince ?? Infinity) : openSince,
      });
    }
    return [...tallies.values()];
  }

  async prune(until: number, dryRun: boolean): Promise<number> {
    const old = this.#rows().filter(({ status, updatedAt }) => isFinal(status) && updatedAt <= until);
    for (const row of dryRun ? [] : old) {
      this.#forget(row.id);
      this.#keys.delete(startKey(row.process, row.key));
    }
    return old.length;
  }

  async keepSources(texts: ReadonlyMap<string, string>): Promise<void> {
    for (const [hash, text] of texts) this.#sources.set(hash, text);
  }

  async source(hash: string): Promise<string | undefined> {
    return this.#sources.get(hash);
  }

  async registerWorker(): Promise<string> {
    return 'memory';
  }

  async isAlive(worker: string): Promise<boolean> {
    return worker === 'memory';
  }

  work(work: Work): Promise<void> {
    return pollWork(this, work);
  }

  async unannounced(after: string, limit: number, scope?: OutboxScope): ReturnType<Store['unannounced']> {
    return [...this.#runs.values()]
      .filter(({ row }) => row.noticeSeq !== noNotices && row.id > after)
      .filter(({ row, entries, announced }) => (scope === 'any' ? entries.length : row.noticeSeq) > announced)
      .map(({ row, announced }) => ({ run: row.id, announced }))
      .sort((one, other) => (one.run < other.run ? -1 : 1))
      .slice(0, limit);
  }

  async announced(run: string): Promise<number> {
    return this.#runs.get(run)?.announced ?? 0;
  }

  async markAnnounced(run: string, seq: number): Promise<void> {
    const kept = this.#runs.get(run);
    if (kept) kept.announced = Math.max(kept.announced, seq);
  }

  async close(): Promise<void> {}

  #pack(kept: Kept): void {
    kept.entries = this.#packer.pack(entriesOf(kept)) ?? kept.entries;
  }

  #forget(run: string): void {
    this.#parties?.change(run, this.#runs.get(run)?.row.parties, undefined);
    this.#runs.delete(run);
  }

  #indexedParties(): MemoryParties {
    if (this.#parties) return this.#parties;
    const index = new MemoryParties();
    for (const { id, parties } of this.#rows()) index.change(id, undefined, parties);
    return (this.#parties = index);
  }

  #rows(): RunRow[] {
    return [...this.#runs.values()].map(({ row }) => row);
  }
}

function entriesOf({ entries }: Kept): Entry[] {
  return entries instanceof PackedJournal ? entries.unpack() : entries;
}
