import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Entry } from '../../api/entry.ts';
import type { Observer } from '../../machine/execution-context.ts';
import type { JournalPage, JournalStore, RunHead, Snapshot } from '../../store/contract/journals.ts';
import { isLastPage, pagesOf } from '../../store/contract/pages.ts';
import { charactersIn } from '../../values/data-size.ts';
import { messageOf, ParleyError } from '../../values/errors.ts';
import { maxJournalCharacters } from '../../values/limits.ts';
import { show } from '../../values/wording.ts';
import type { Deployments } from '../deployment/deployments.ts';
import type { Settings } from '../deployment/settings.ts';
import type { CommitListeners } from './commit-listeners.ts';
import { headerOf, LiveRun } from './live-run.ts';

/** Waiting runs kept in memory, so that a quick answer need not rebuild its run. */
const mostKept = 128;

/**
 * Rebuilds runs from their journals and snapshots, and commits what is appended to them. A copy in memory is
 * changed in place, so `take` gives it to one holder, who hands it back with `putBack` for the next.
 */
export class RunRepository {
  readonly #store: JournalStore;
  readonly #deployments: Deployments;
  readonly #settings: Settings;
  readonly #commits: CommitListeners;
  readonly #kept = new Map<string, LiveRun>();

  constructor(store: JournalStore, deployments: Deployments, settings: Settings, commits: CommitListeners) {
    this.#store = store;
    this.#deployments = deployments;
    this.#settings = settings;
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

  async #load(id: string): Promise<LiveRun> {
    const stored = typeof id === 'string' ? await this.#store.load(id) : undefined;
    if (stored === undefined) throw this.#unknown(id);
    const { snapshot, entries } = stored;
    if (snapshot === undefined) return isLastPage(stored) ? this.replay(entries) : this.rebuild(id);
    const run = await this.#thaw(snapshot, entries);
    return run && (isLastPage(stored) || (await this.refresh(run))) ? run : this.rebuild(id);
  }

  /** From the journal alone. Only what came before its last migration is in memory all at once. */
  async rebuild(id: string, observer?: Observer): Promise<LiveRun> {
    const first = await this.#page(id, 0);
    if (isLastPage(first)) return this.replay(first.entries, observer);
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
    if (run.state.outcome) return;
    if (this.#kept.size >= mostKept) this.#kept.delete(this.#kept.keys().next().value!);
    this.#kept.set(run.state.id, run);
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
    return LiveRun.replay(await this.#deployments.forRun(headerOf(entries)), entries, observer);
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
  async save(run: LiveRun): Promise<boolean> {
    if (!(await this.#store.commit(run.takeCommit()))) return false;
    this.#commits.notify(run.state.id);
    return true;
  }

  /** A journal may be larger than the memory, so whatever serves many runs reads it in these. */
  pages(id: string, after = 0): AsyncGenerator<readonly Entry[], undefined> {
    return pagesOf((seq) => this.#page(id, seq), after);
  }

  async #page(id: string, after: number): Promise<JournalPage> {
    const page = typeof id === 'string' ? await this.#store.page(id, after) : undefined;
    if (page === undefined) throw this.#unknown(id);
    return page;
  }

  async entry(id: string, seq: number): Promise<Entry | undefined> {
    return (await this.#page(id, seq - 1)).entries[0];
  }

  async journal(id: string, after = 0): Promise<readonly Entry[]> {
    const pages = [];
    for await (const page of this.pages(id, after)) pages.push(page);
    return pages.flat();
  }

  /** The whole journal, for work that holds it several times over. One that would fill the memory is refused. */
  async history(id: string): Promise<readonly Entry[]> {
    const pages = [];
    let characters = 0;
    for await (const page of this.pages(id)) {
      pages.push(page);
      characters += charactersIn(page);
      if (characters <= maxJournalCharacters) continue;
      const message = `run ${id}: its journal is larger than the limit of ${maxJournalCharacters} characters for forking or migrating. It can still be answered and cancelled.`;
      throw new ParleyError('LIMIT_EXCEEDED', message, { run: id });
    }
    return pages.flat();
  }

  async head(id: string): Promise<RunHead> {
    const head = typeof id === 'string' ? await this.#store.head(id) : undefined;
    if (head === undefined) throw this.#unknown(id);
    return head;
  }

  #unknown(id: string): ParleyError {
    const { store, limits } = this.#settings;
    const hint =
      store === undefined
        ? ` The memory store keeps the last ${limits.finishedRunsInMemory} finished runs.`
        : '';
    return new ParleyError('UNKNOWN_RUN', `there is no run ${show(id)} in the store.${hint}`, {
      run: String(id),
    });
  }
}
