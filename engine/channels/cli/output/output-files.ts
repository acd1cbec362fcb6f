// A command never writes over a file that it has read, its store, or another of its outputs.

import { fstatSync, statSync, type BigIntStats } from 'node:fs';
import { realPlaceOf } from '../../../values/folders.ts';
import { fileReads } from '../../../values/read-file.ts';
import { checkWritable, writeAtomically } from '../../../values/write-file.ts';
import { usageError } from './exit-status.ts';

interface Output {
  readonly file: string;
  readonly flag: string;
}

/** Those of the command that is running, with what a message calls each file that it must keep. */
let outputs: Output[] = [];
let kept = new Map<string, string>();
let replacedByRecord: string | undefined;

/** Runs a command that may write files, and notes those that it reads. */
export async function withOutputFiles<T>(store: string, command: () => Promise<T>): Promise<T> {
  outputs = [];
  // SQLite keeps part of a store beside it, under the name that links lead to.
  const storeFiles = ['', '-wal', '-shm', '-journal'].map((suffix) => realPlaceOf(store) + suffix);
  kept = new Map(storeFiles.map((file) => [file, 'the store']));
  const keep = (file: unknown): void => {
    kept.set(String(file), file === '-' ? 'standard input' : `${String(file)}, which the command reads`);
  };
  fileReads.subscribe(keep);
  try {
    return await command();
  } finally {
    fileReads.unsubscribe(keep);
    replacedByRecord = undefined;
  }
}

/** Throws now what writing the file would throw later, so that no work is done for nothing. */
export async function declareOutput(file: string, flag: string): Promise<void> {
  await checkWritable(file);
  const identity = identityOf(file);
  const same = identity && outputs.find((other) => identityOf(other.file) === identity);
  if (same) throw usageError(`${file}: expected ${same.flag} and ${flag} to be different files.`);
  outputs.push({ file, flag });
  checkOutputs();
}

export function letRecordReplace(input: string): void {
  replacedByRecord = input;
}

/** Checks them again, against what has been read since they were declared. */
export function checkOutputs(): void {
  for (const output of outputs) checkOutput(output);
}

export async function writeOutput(file: string, flag: string, content: string): Promise<void> {
  checkOutput({ file, flag });
  await writeAtomically(file, content);
}

function checkOutput({ file, flag }: Output): void {
  const identity = identityOf(file);
  if (identity === undefined) return;
  for (const [other, name] of kept) {
    if (other === replacedByRecord && flag === '--out') continue;
    if ((other === '-' ? identityIn(fstatSync(0, { bigint: true })) : identityOf(other)) !== identity)
      continue;
    throw usageError(`${file}: ${flag} would overwrite ${name}. Name another file.`);
  }
}

/** The same for every spelling of a path and every link to it. None for a device or a pipe, which loses nothing. */
function identityOf(file: string): string | undefined {
  try {
    return identityIn(statSync(file, { bigint: true }));
  } catch {
    return realPlaceOf(file);
  }
}

function identityIn(stats: BigIntStats): string | undefined {
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}
