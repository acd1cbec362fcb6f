import { join } from 'node:path';
import type { Entry, Started } from '../../api/entry.ts';
import { formatJournal, parseJournal } from '../../journal/journal-file.ts';
import { ParleyError } from '../../values/errors.ts';
import { show } from '../../values/wording.ts';
import { startKey } from '../contract/journals.ts';
import { namesIn, read, write } from './folder-files.ts';
import { FolderMarks } from './folder-marks.ts';
import { FolderSources } from './folder-sources.ts';

const extension = /\.jsonl$/i;

/** Runs as files for Git: `RUN.jsonl`, `sources/` and `announced/`. It is only copied to and from; no run moves in it. */
export class RunFolder {
  readonly sources: FolderSources;
  readonly announced: FolderMarks;
  readonly #path: string;
  /** Each journal's file name, by the id that it stands for. */
  readonly #names: ReadonlyMap<string, string>;
  #keys: Promise<Map<string, string>> | undefined;

  constructor(path: string) {
    const journals = namesIn(path).filter((name) => extension.test(name) && !name.startsWith('.'));
    this.#names = new Map(journals.map((name) => [name.replace(extension, ''), name]));
    this.#path = path;
    this.sources = new FolderSources(join(path, 'sources'));
    this.announced = new FolderMarks(join(path, 'announced'));
  }

  /** Those that were there when it was opened. */
  ids(): Iterable<string> {
    return this.#names.keys();
  }

  fileOf(id: string): string {
    if (/^[\w-]{1,100}$/.test(id)) return join(this.#path, this.#names.get(id) ?? `${id}.jsonl`);
    const message = `${this.#path}: expected a journal to be named by its run's id, which has only letters, digits, "-" and "_", but found ${show(id)}.`;
    throw new ParleyError('INVALID_JOURNAL', message, { file: this.#path });
  }

  /** Empty if the folder does not have the run. */
  async journal(id: string): Promise<readonly Entry[]> {
    const file = this.fileOf(id);
    const text = await read(file);
    if (text === undefined) return [];
    const entries = parseJournal(text, file);
    const problem = problemWith(entries[0] as Started, id);
    if (problem === undefined) return entries;
    throw new ParleyError('INVALID_JOURNAL', `${file}:1: ${problem}`, { file, line: 1 });
  }

  async keep(id: string, entries: readonly Entry[]): Promise<void> {
    const file = this.fileOf(id);
    const text = formatJournal(entries);
    // A file's entries have limits that a store's have not, and what is written must be able to come back.
    parseJournal(text, file);
    await write(file, text);
  }

  /** Among the runs that were there when it was opened. */
  async findByKey(process: string, key: string): Promise<string | undefined> {
    return (await (this.#keys ??= this.#readKeys())).get(startKey(process, key));
  }

  async #readKeys(): Promise<Map<string, string>> {
    const keys = new Map<string, string>();
    for (const id of this.ids()) {
      // A journal that cannot be read is named when it is copied, and must not hold up the others.
      const [header] = await this.journal(id).catch(() => []);
      if (header?.type === 'started') keys.set(startKey(header.process, header.key), id);
    }
    return keys;
  }
}

function problemWith({ run, key, redacted }: Started, id: string): string | undefined {
  if (run !== id) return `expected run ${show(id)}, as the file is named, but found run ${show(run)}.`;
  if (key !== undefined && typeof key !== 'string')
    return `expected "key" to be a string, but found ${show(key)}.`;
  if (redacted) return 'expected a whole journal, but found a redacted one, which can only be replayed.';
  return undefined;
}
