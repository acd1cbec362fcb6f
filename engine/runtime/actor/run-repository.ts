import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Entry } from '../../api/entry.ts';
import { lastMigration } from '../../journal/migrations.ts';
import type { Observer } from '../../machine/execution-context.ts';
import type { JournalStore, Snapshot } from '../../store/contract/journals.ts';
import { isLastPage } from '../../store/contract/pages.ts';
import { BoundedMap } from '../../values/collections.ts';
import { messageOf, ParleyError } from '../../values/errors.ts';
import type { Deployments } from '../deployment/deployments.ts';
import type { Settings } from '../deployment/settings.ts';
import type { CommitListeners } from './commit-listeners.ts';
import { JournalReader } from './journal-reader.ts';
import { headerOf, LiveRun } from './live-run.ts';

/** Waiting runs kept in memory, so that a quick answer need not rebuild its run. */
const mostKept = 128;

/**
 * Rebuilds runs from their journals and snapshots, and commits what is appended to them. A copy in memory is
 * changed in place, so `take` gives it to one holder, who hands it back with `putBack` for the next.
 */
export class RunRepository extends JournalReader {
  readonly #store: JournalStore;
  readonly #deployments: Deployments;
  readonly #commits: CommitListeners;
  readonly #kept = new BoundedMap<string, LiveRun>(mostKept);

  constructor(store: JournalStore, deployments: Deployments, settings: Settings, commits: CommitListeners) {
    super(store, settings);
    this.#store = store;
    this.#deployments = deployments;
    this.#commits = commits;
  }

  async take(id: string): Promise<LiveRun> {
    try {
      const kept = this.#kept.get(id);
      this.#kept.delete(id);
      return kept && (await this.refresh(kept)) ? kept : await this.#load(id);
    } catch (thrown) {
      if (thrown instanceof ParleyError) throw thrown;
      // A store fails only with errors of Parley's, so the machine has met something that no run writes.
      const message = `run ${id}: its journal cannot be replayed: ${messageOf(thrown)}`;
      throw new ParleyError('INVALID_JOURNAL', message, { run: id }, { cause: thrown });
    }
  }

  /** For those who only look. The next holder may change the copy, so `look` has to read it before it waits for anything. */
  async read<Result>(id: string, look: (run: LiveRun) => Result | Promise<Result>): Promise<Result> {
    const run = await this.take(id);
    this.putBack(run);
    return look(run);
  }

  async #load(id: string): Promise<LiveRun> {
    const stored = typeof id === 'string' ? await this.#store.load(id) : undefined;
    if (stored === undefined) throw this.unknown(id);
    const { snapshot, entries } = stored;
    if (snapshot === undefined) return isLastPage(stored) ? this.replay(entries) : this.rebuild(id);
    const run = await this.#thaw(snapshot, entries);
    return run && (isLastPage(stored) || (await this.refresh(run))) ? run : this.rebuild(id);
  }

  /** From the journal alone. Only what came before its last migration is in memory all at once. */
  async rebuild(id: string, observer?: Observer): Promise<LiveRun> {
    const first = await this.page(id, 0);
    if (isLastPage(first)) return this.replay(first.entries, observer);
    // The last migration says which diagrams to replay on, so a first pass looks for it.
    let migratedAt = 1;
    for await (const page of this.pages(id))
      migratedAt = page.findLast(({ type }) => type === 'migrated')?.seq ?? migratedAt;
    const beginning: (readonly Entry[])[] = [];
    for await (const page of this.pages(id)) {
      beginning.push(page);
      if (page.at(-1)!.seq >= migratedAt) break;
    }
    const run = await this.replay(beginning.splice(0).flat(), observer);
    return (await this.refresh(run)) ? run : this.rebuild(id, observer);
  }

  putBack(run: LiveRun): void {
    if (!run.state.outcome) this.#kept.set(run.state.id, run);
  }

  /** Brings a copy up to date. False if it cannot be, and the run has to be taken anew. */
  async refresh(run: LiveRun): Promise<boolean> {
    for (; ; await yieldTurn()) {
      const page = await this.#store.page(run.state.id, run.seq);
      if (page === undefined || page.entries.some(({ type }) => type === 'migrated')) return false;
      run.catchUp(page.entries);
      if (isLastPage(page)) return true;
    }
  }

  async replay(entries: readonly Entry[], observer?: Observer): Promise<LiveRun> {
    const deployment = await this.#deployments.forRun(headerOf(entries));
    const migration = lastMigration(entries);
    if (!migration?.byPosition) return LiveRun.replay(deployment, entries, observer);
    const before = await this.replay(entries.slice(0, migration.seq - 1), observer);
    const run = before.repositioned(
      deployment,
      migration.byPosition.rename,
      Date.parse(migration.at),
      observer,
    );
    run.carryOn(entries.slice(migration.seq));
    return run;
  }

  /** A snapshot is only a cache: if it cannot be used, the journal is the truth. */
  async #thaw(snapshot: Snapshot, tail: readonly Entry[]): Promise<LiveRun | undefined> {
    try {
      const run = LiveRun.thaw(await this.#deployments.forRun(LiveRun.pinnedIn(snapshot)), snapshot);
      run?.catchUp(tail);
      return run;
    } catch {
      return undefined;
    }
  }

  /** False if another commit came first. The copy is then of no further use. */
  async save(run: LiveRun, commit = run.takeCommit()): Promise<boolean> {
    if (!(await this.#store.commit(commit))) return false;
    this.#commits.notify(run.state.id);
    return true;
  }
}
