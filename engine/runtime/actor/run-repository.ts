import type { Entry } from '../../api/entry.ts';
import type { JournalStore, Snapshot } from '../../store/contract/journals.ts';
import { ParleyError } from '../../values/errors.ts';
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
    const kept = this.#kept.get(id);
    if (kept) {
      this.#kept.delete(id);
      if (await this.refresh(kept)) return kept;
    }
    const stored = typeof id === 'string' ? await this.#store.load(id) : undefined;
    if (stored === undefined) throw this.#unknown(id);
    if (stored.snapshot === undefined) return this.replay(stored.entries);
    return (await this.#thaw(stored.snapshot, stored.entries)) ?? this.replay(await this.journal(id));
  }

  putBack(run: LiveRun): void {
    if (run.state.outcome) return;
    if (this.#kept.size >= mostKept) this.#kept.delete(this.#kept.keys().next().value!);
    this.#kept.set(run.state.id, run);
  }

  /** Brings a copy up to date. False if it cannot be, and the run has to be taken anew. */
  async refresh(run: LiveRun): Promise<boolean> {
    const entries = await this.#store.entries(run.state.id, run.seq);
    if (entries === undefined || entries.some(({ type }) => type === 'migrated')) return false;
    run.catchUp(entries);
    return true;
  }

  async replay(entries: readonly Entry[]): Promise<LiveRun> {
    return LiveRun.replay(await this.#deployments.forRun(headerOf(entries)), entries);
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

  async journal(id: string, after = 0): Promise<readonly Entry[]> {
    const entries = typeof id === 'string' ? await this.#store.entries(id, after) : undefined;
    if (entries === undefined) throw this.#unknown(id);
    return entries;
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
