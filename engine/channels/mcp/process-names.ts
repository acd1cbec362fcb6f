import { basename } from 'node:path';
import type { Engine } from '../../api/engine.ts';
import type { ProcessInfo } from '../../api/parley.ts';
import { ParleyError } from '../../values/errors.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';

export const stemOf = (file: string): string => basename(file).replace(/\.(bpmn\d*(\.xml)?|xml)$/i, '');

/** The process with this id, or else the one in the file with this stem. */
export function processNamed({ parley, unreadable }: Engine, name: string): ProcessInfo {
  const processes = parley.processes();
  const exact = processes.find(({ id }) => id === name);
  if (exact) return exact;
  const isNamed = ({ file }: { readonly file: string }): boolean => stemOf(file) === stemOf(name);
  const named = processes.filter(isNamed);
  const supplied = named.filter((process) => process.supplied);
  const broken = unreadable.find(isNamed);
  if (broken && supplied.length === 0) throw broken.error;
  const candidates = supplied.length > 0 ? supplied : named;
  // A file may also hold the processes that its main one calls.
  const isOneFile = new Set(candidates.map(({ file }) => file)).size === 1;
  const fitting = isOneFile && candidates.length > 1 ? candidates.filter(({ entry }) => entry) : candidates;
  if (fitting.length === 1) return fitting[0]!;
  const ids = (candidates.length > 0 ? candidates : processes).map(({ id }) => id);
  const hint =
    candidates.length > 0
      ? ' That file name fits several.'
      : didYouMean(name, [...ids, ...processes.map(({ file }) => stemOf(file))]);
  const message = `expected the process ${listOf(ids)}, but found ${show(name)}.${hint}`;
  throw new ParleyError('UNKNOWN_PROCESS', message, { process: name });
}
