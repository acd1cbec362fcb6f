import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch } from '../support/scratch.ts';

export const root = fileURLToPath(new URL('../../', import.meta.url));

const compilerOptions = {
  strict: true,
  module: 'nodenext',
  noEmit: true,
  skipLibCheck: true,
  noUnusedLocals: true,
  allowImportingTsExtensions: true,
};

/** A user's project with these files, in which Parley, zod and the AI SDK are installed. */
export function project(files: Record<string, string | Uint8Array>) {
  const cwd = scratch({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    ...files,
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/parley-bpmn'));
  for (const name of ['zod', 'ai'])
    symlinkSync(join(root, 'node_modules', name), join(cwd, 'node_modules', name));
  return cwd;
}

/** What tsc says of each file in which it finds an error. */
export function compileErrors(cwd: string) {
  const { stdout } = spawnSync(join(root, 'node_modules/.bin/tsc'), ['--pretty', 'false'], {
    cwd,
    encoding: 'utf8',
  });
  const errors: Record<string, string> = {};
  for (const [error, file] of stdout.matchAll(/^([^\s(]+).*\n( .*\n)*/gm))
    errors[file!] = (errors[file!] ?? '') + error;
  return errors;
}
