import { existsSync } from 'node:fs';
import type { Parley, ProcessInfo } from '../../../api/parley.ts';
import { ParleyError } from '../../../values/errors.ts';
import { mayBeDiagramFile } from '../../../values/file-kinds.ts';
import { isInside } from '../../../values/folders.ts';
import { didYouMean, listOf, show } from '../../../values/wording.ts';
import { usageError } from '../output/exit-status.ts';
import type { Host } from './command.ts';
import { argument, option } from './parameters.ts';

export const processParameters = {
  targets: argument('<diagram...>', 'files, folders, the name of a bundled process, or a process id'),
  process: option('--process <id>', 'the process to begin with; if left out, the one that no other calls'),
};

/** A `<diagram...>` argument, sorted into what is to be loaded and what names a process. */
export interface Targets {
  readonly paths: readonly string[];
  readonly names: readonly string[];
}

/** A name that 0.1.0 had wins over a folder of that name, which `./name` reaches. A later name gives way to one. */
export function isBundledName(target: string, { bundled }: Host): boolean {
  const bundle = bundled.bundles.find(({ name }) => name === target);
  return bundle !== undefined && (bundle.knownBy === undefined || !existsSync(target));
}

export function sortTargets(targets: readonly string[], host: Host): Targets {
  const isPath = (target: string): boolean =>
    !isBundledName(target, host) &&
    (existsSync(target) || /^-$|[\\/]/.test(target) || mayBeDiagramFile(target));
  return { paths: targets.filter(isPath), names: targets.filter((target) => !isPath(target)) };
}

export function chooseProcess(
  parley: Pick<Parley, 'processes'>,
  { paths, names }: Targets,
  id?: string,
): ProcessInfo {
  const all = parley.processes();
  const named = [...new Set(names.map((name) => processNamed(all, name, 'a file, a folder or a process')))];
  if (id !== undefined) return processNamed(all, id, 'a process');
  const supplied = all.filter((each) => each.supplied);
  const given = supplied.filter(({ file }) => paths.some((path) => isInside(path, file)));
  const pool = given.length > 0 ? given : supplied;
  const uncalled = pool.filter(
    (callee) => !pool.some((each) => each !== callee && each.calls.includes(callee.id)),
  );
  const candidates = [named, uncalled, pool].find((list) => list.length > 0) ?? [];
  if (candidates.length === 1) return candidates[0]!;
  const found = listOf(
    candidates.map((each) => each.id),
    'and',
  );
  throw usageError(`expected one process to begin with, but found ${found}. Name one with --process.`);
}

function processNamed(all: readonly ProcessInfo[], name: string, expected: string): ProcessInfo {
  const found = all.find(({ id }) => id === name) ?? all.find(({ bundledAs }) => bundledAs === name);
  if (found) return found;
  const names = all.map(({ id, supplied, bundledAs }) => (supplied ? id : (bundledAs ?? id)));
  const hint =
    didYouMean(name, [...names, ...all.map(({ id }) => id)]) || ` Loaded are ${listOf(names, 'and')}.`;
  throw new ParleyError(
    'UNKNOWN_PROCESS',
    `expected ${expected}, but found none named ${show(name)}.${hint}`,
  );
}
