import { randomBytes } from 'node:crypto';
import { access, constants, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, ParleyError } from './errors.ts';

/** Throws now what `writeAtomically` would throw later, so that no work is done for nothing. */
export async function checkWritable(file: string): Promise<void> {
  await explained(file, async () => {
    const { path, special } = await destination(file);
    await access(special ? path : dirname(path), constants.W_OK);
  });
}

/** A reader finds the old file or the whole new one, whenever the program or the machine stops. */
export async function writeAtomically(file: string, content: string): Promise<void> {
  await explained(file, async () => {
    const { path, mode, special } = await destination(file);
    if (special) return writeFile(path, content);
    const draft = join(dirname(path), `.parley-${randomBytes(6).toString('hex')}.tmp`);
    try {
      await writeDraft(draft, content, mode);
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
  });
}

async function writeDraft(draft: string, content: string, mode: number | undefined): Promise<void> {
  const handle = await open(draft, 'wx', mode);
  try {
    // `open` narrows the mode by the umask. Where a file system has no modes to set, the file is still written.
    if (mode !== undefined) await handle.chmod(mode & 0o777).catch(() => undefined);
    await handle.writeFile(content);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** A link is written through. A device or a pipe is `special`: it must not be replaced by a file. */
async function destination(file: string): Promise<{ path: string; mode?: number; special?: boolean }> {
  const found = await stat(file).catch((thrown: NodeJS.ErrnoException) => {
    if (thrown.code !== 'ENOENT') throw thrown;
  });
  if (found?.isDirectory() || /[\\/]$/.test(file)) throw new Error('expected a file, but found a folder');
  if (!found) return { path: file };
  if (!found.isFile()) return { path: file, special: true };
  await access(file, constants.W_OK);
  return { path: await realpath(file), mode: found.mode };
}

const causes: Readonly<Record<string, string>> = {
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'its folder is a file',
  EACCES: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
};

async function explained(file: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (thrown) {
    const cause = causes[(thrown as NodeJS.ErrnoException).code ?? ''] ?? messageOf(thrown);
    throw new ParleyError('UNWRITABLE_FILE', `${file}: cannot be written: ${cause}.`, { file });
  }
}
