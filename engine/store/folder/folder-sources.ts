import { join } from 'node:path';
import { sourceHash } from '../../values/digest.ts';
import { ParleyError } from '../../values/errors.ts';
import { tryParseJson } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import type { SourceStore } from '../contract/journals.ts';
import { exists, read, write } from './folder-files.ts';

/**
 * `HASH.json` lists a text's lines as JSON strings, each with its own line ending. Git or an editor may then
 * change the file's line endings or encoding, and the text still has its hash. Nor does `--diagrams` load it.
 */
export class FolderSources implements SourceStore {
  readonly #folder: string;

  constructor(folder: string) {
    exists(folder, 'folder');
    this.#folder = folder;
  }

  /** A file that is damaged is replaced. */
  async keepSources(texts: ReadonlyMap<string, string>): Promise<void> {
    for (const [hash, text] of texts) {
      const file = this.#fileOf(hash);
      if (textIn((await read(file)) ?? '') === text) continue;
      await write(file, `${JSON.stringify(text.split(/(?<=\n)/), undefined, 2)}\n`);
    }
  }

  async source(hash: string): Promise<string> {
    const file = this.#fileOf(hash);
    const saved = await read(file);
    const text = textIn(saved ?? '');
    if (text !== undefined && sourceHash(text) === hash) return text;
    const found = saved === undefined ? 'there is no such file' : 'it does not match its hash';
    const message = `${file}: expected a file that the run is on, but ${found}. Copy to the folder again from a store that has the run.`;
    throw new ParleyError('STORE_DAMAGED', message, { file });
  }

  #fileOf(hash: string): string {
    if (/^[\da-f]{64}$/.test(hash)) return join(this.#folder, `${hash}.json`);
    throw new ParleyError('INVALID_JOURNAL', `expected a source's SHA-256 hash, but found ${show(hash)}.`);
  }
}

function textIn(saved: string): string | undefined {
  const lines = tryParseJson(saved);
  return Array.isArray(lines) ? lines.join('') : undefined;
}
