import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { addTo } from '../../values/collections.ts';
import { exists, namesIn, write } from './folder-files.ts';

/**
 * An empty file `RUN.SEQ` says that the run's notices were delivered as far as that entry, and the highest stands.
 * With the number in the name, two checkouts that both deliver notices merge without a conflict.
 */
export class FolderMarks {
  readonly #folder: string;
  readonly #marks = new Map<string, number[]>();

  constructor(folder: string) {
    this.#folder = folder;
    for (const name of exists(folder, 'folder') ? namesIn(folder) : []) {
      const [, run, seq] = /^(.+)\.([1-9]\d{0,14})$/.exec(name) ?? [];
      if (run !== undefined) addTo(this.#marks, run, Number(seq));
    }
  }

  get(run: string): number {
    return (this.#marks.get(run) ?? []).reduce((one, other) => Math.max(one, other), 0);
  }

  async set(run: string, seq: number): Promise<void> {
    const others = (this.#marks.get(run) ?? []).filter((mark) => mark !== seq);
    if (seq > 0) await write(join(this.#folder, `${run}.${seq}`), '');
    for (const mark of others) await rm(join(this.#folder, `${run}.${mark}`), { force: true });
    this.#marks.set(run, [seq]);
  }
}
