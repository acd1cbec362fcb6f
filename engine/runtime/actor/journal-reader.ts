import type { Entry } from '../../api/entry.ts';
import type { JournalPage, JournalStore, RunHead } from '../../store/contract/journals.ts';
import { pagesOf } from '../../store/contract/pages.ts';
import { charactersIn } from '../../values/data-size.ts';
import { ParleyError } from '../../values/errors.ts';
import { maxJournalCharacters } from '../../values/limits.ts';
import { show } from '../../values/wording.ts';
import type { Settings } from '../deployment/settings.ts';

export function isUnknownRun(error: unknown): boolean {
  return error instanceof ParleyError && error.code === 'UNKNOWN_RUN';
}

/** Reads journals without replaying them. An id that the store does not know gives `UNKNOWN_RUN`. */
export class JournalReader {
  readonly #store: JournalStore;
  readonly #settings: Settings;

  constructor(store: JournalStore, settings: Settings) {
    this.#store = store;
    this.#settings = settings;
  }

  /** A journal may be larger than the memory, so whatever serves many runs reads it in these. */
  pages(id: string, after = 0, until?: number): AsyncGenerator<readonly Entry[], undefined> {
    return pagesOf((seq) => this.page(id, seq, until), after, until);
  }

  protected async page(id: string, after: number, until?: number): Promise<JournalPage> {
    const page = typeof id === 'string' ? await this.#store.page(id, after, until) : undefined;
    if (page === undefined) throw this.unknown(id);
    return page;
  }

  async entry(id: string, seq: number): Promise<Entry | undefined> {
    return (await this.page(id, seq - 1, seq)).entries[0];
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
    if (head === undefined) throw this.unknown(id);
    return head;
  }

  protected unknown(id: string): ParleyError {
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
