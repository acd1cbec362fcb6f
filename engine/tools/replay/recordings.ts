import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { allJournals, type HasJournals } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import type { Parley } from '../../api/parley.ts';
import { formatJournal, parseJournal } from '../../journal/journal-file.ts';
import { ParleyError } from '../../values/errors.ts';
import { isJournalFile } from '../../values/file-kinds.ts';
import { isList, isObject, type Json } from '../../values/json.ts';
import { parseJson, readText, unreadable } from '../../values/read-file.ts';
import { show } from '../../values/wording.ts';

/** A file, a folder, a journal, or a Parley for all of its runs. */
export type Recordings = string | readonly Entry[] | Parley | readonly (string | readonly Entry[] | Parley)[];

export interface Recording {
  /** The file, or `run ID`. */
  readonly name: string;
  readonly isFile: boolean;
  /** Whether it was only found in a folder, where other JSON may lie too. */
  readonly isFound: boolean;
  readonly content:
    { readonly journal: readonly Entry[] } | { readonly record: Json } | { readonly error: ParleyError };
}

/** Files are read this many at a time. */
const batch = 32;

export async function readRecordings(
  given: Recordings,
  onRead?: (count: number) => void,
): Promise<Recording[]> {
  const isJournal = (value: unknown): value is readonly Entry[] =>
    isList(value) && isObject(value[0]) && 'seq' in value[0];
  const recordings: Recording[] = [];
  const add = (journal: readonly Entry[]): void => {
    const name = `run ${(journal[0] as { run?: string }).run}`;
    recordings.push({
      name,
      isFile: false,
      isFound: false,
      content: { journal: parseJournal(formatJournal(journal), name) },
    });
  };
  for (const source of (Array.isArray(given) && !isJournal(given) ? given : [given]) as unknown[]) {
    if (typeof source === 'string') {
      const files = await filesAt(source);
      for (let from = 0; from < files.length; from += batch) {
        const read = async (name: string): Promise<Recording> => ({
          name,
          isFile: name !== '-',
          isFound: name !== source,
          content: await contentOf(name),
        });
        recordings.push(...(await Promise.all(files.slice(from, from + batch).map(read))));
        onRead?.(recordings.length);
      }
    } else if (isJournal(source)) {
      add(source);
    } else if (hasJournals(source)) {
      for await (const journal of source[allJournals]()) add(journal);
    } else {
      throw new ParleyError(
        'INVALID_OPTION',
        `expected a file, a folder, a journal or a Parley to replay, but found ${show(source)}.`,
      );
    }
  }
  return recordings;
}

function hasJournals(value: unknown): value is HasJournals {
  return typeof value === 'object' && value !== null && allJournals in value;
}

async function filesAt(path: string): Promise<string[]> {
  try {
    if (path === '-' || !(await stat(path)).isDirectory()) return [path];
    const names = await readdir(path, { recursive: true });
    return names
      .filter(
        (name) =>
          (isJournalFile(name) || /\.json$/i.test(name)) && !/(^|[\\/])(\.|node_modules[\\/])/.test(name),
      )
      .sort()
      .map((name) => join(path, name));
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

async function contentOf(file: string): Promise<Recording['content']> {
  try {
    const text = await readText(file);
    const isLines =
      (isJournalFile(file) && !/^\s*\[/.test(text)) || /^\s*\{[^\n]*"type": ?"started"/.test(text);
    if (isLines) return { journal: parseJournal(text, file) };
    const value = parseJson(text, file);
    const isEntries = isList(value) && isObject(value[0]) && value[0].type === 'started';
    return isEntries ? { journal: parseJournal(formatJournal(value as Entry[]), file) } : { record: value };
  } catch (error) {
    if (error instanceof ParleyError) return { error };
    throw error;
  }
}
