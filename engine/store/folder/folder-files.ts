// A folder may have come from anybody, and Git checks out symbolic links. So no link inside it is followed.

import { lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, ParleyError } from '../../values/errors.ts';
import { maxFolderFileBytes } from '../../values/limits.ts';
import { readText, unreadable } from '../../values/read-file.ts';
import { writeAtomically } from '../../values/write-file.ts';

/** Whether it is there. It throws if something of another kind has its name. */
export function exists(path: string, kind: 'file' | 'folder'): boolean {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found === undefined) return false;
  if (kind === 'file' ? found.isFile() : found.isDirectory()) return true;
  const what = found.isSymbolicLink() ? 'a symbolic link, which is not followed' : 'something else';
  throw new ParleyError('UNREADABLE_FILE', `${path}: expected a ${kind}, but found ${what}.`, { file: path });
}

/** In order. A folder that is not there has none. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw unreadable(folder, cause);
  }
}

export async function read(file: string): Promise<string | undefined> {
  return exists(file, 'file') ? readText(file, maxFolderFileBytes) : undefined;
}

export async function write(file: string, text: string): Promise<void> {
  if (Buffer.byteLength(text) > maxFolderFileBytes) {
    const message = `${file}: it would be larger than the limit of ${maxFolderFileBytes / 2 ** 20} MiB.`;
    throw new ParleyError('LIMIT_EXCEEDED', message, { file });
  }
  if (!exists(file, 'file')) makeFolder(dirname(file));
  await writeAtomically(file, text);
}

function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (cause) {
    const message = `${folder}: the folder cannot be made: ${messageOf(cause)}.`;
    throw new ParleyError('UNWRITABLE_FILE', message, { file: folder }, { cause });
  }
}
