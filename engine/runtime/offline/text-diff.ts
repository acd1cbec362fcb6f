import { createRequire } from 'node:module';
import { isList, isObject, type Json } from '../../values/json.ts';

const context = 2;
const mostLines = 60;
/** The search for kept lines is quadratic in the lines that changed, so it gives up past this many. */
const mostEdits = 2_000;

/** The lines in which two values differ, marked `-` and `+`, with a little of what is around them. */
export function diffOf(expected: Json, found: Json): string {
  const marked = markedLines(linesOf(expected, ''), linesOf(found, ''));
  const isChanged = (line: string): boolean => !line.startsWith(' ');
  const shown: string[] = [];
  for (const [index, line] of marked.entries()) {
    if (marked.slice(Math.max(0, index - context), index + context + 1).some(isChanged)) shown.push(line);
    else if (shown.at(-1) !== '  …') shown.push('  …');
    if (shown.length > mostLines) return [...shown.slice(0, mostLines), '  … and more'].join('\n');
  }
  return marked.some(isChanged) ? shown.join('\n') : '';
}

/** One line for each plain value, under its path. Text of several lines keeps them. */
function linesOf(value: Json | undefined, path: string): string[] {
  if (value === undefined) return [];
  if (isList(value) && value.length > 0)
    return value.flatMap((item, index) => linesOf(item, `${path}[${index}]`));
  if (isObject(value) && Object.keys(value).length > 0) {
    return Object.keys(value)
      .sort()
      .flatMap((key) => linesOf(value[key], path === '' ? key : `${path}.${key}`));
  }
  if (typeof value === 'string' && value.includes('\n'))
    return [`${path}:`, ...value.split('\n').map((line) => `  ${line}`)];
  return [`${path}: ${JSON.stringify(value)}`];
}

function markedLines(old: string[], now: string[]): string[] {
  // Loaded on first use, as most programs never show a difference.
  const { diffArrays } = createRequire(import.meta.url)('diff/lib/diff/array.js') as Pick<
    typeof import('diff'),
    'diffArrays'
  >;
  const changes = diffArrays(old, now, { maxEditLength: mostEdits });
  if (changes === undefined) return markedWhole(old, now);
  return changes.flatMap(({ added, removed, value }) => mark(added ? '+' : removed ? '-' : ' ', value));
}

/** All from the first line that differs to the last, as removed and then added. */
function markedWhole(old: readonly string[], now: readonly string[]): string[] {
  let [head, tail] = [0, 0];
  const shortest = Math.min(old.length, now.length);
  while (head < shortest && old[head] === now[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return [
    ...mark(' ', old.slice(0, head)),
    ...mark('-', old.slice(head, old.length - tail)),
    ...mark('+', now.slice(head, now.length - tail)),
    ...mark(' ', old.slice(old.length - tail)),
  ];
}

function mark(sign: string, lines: readonly string[]): string[] {
  return lines.map((line) => `${sign} ${line}`);
}
