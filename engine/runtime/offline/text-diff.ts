import { isList, isObject, type Json } from '../../values/json.ts';

const context = 2;
const mostLines = 60;
/** Past this many pairs of lines, the changed stretch is shown whole, without looking for what it kept. */
const mostPairs = 1_000_000;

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

function markedLines(old: readonly string[], now: readonly string[]): string[] {
  let [head, tail] = [0, 0];
  const shortest = Math.min(old.length, now.length);
  while (head < shortest && old[head] === now[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [from, to] = [old.slice(head, old.length - tail), now.slice(head, now.length - tail)];
  const marked = old.slice(0, head).map((line) => `  ${line}`);

  // `common[i][j]` is the length of the longest sequence of lines that `from[i…]` and `to[j…]` share.
  const common = from.length * to.length > mostPairs ? [] : from.map(() => new Uint16Array(to.length));
  const shared = (i: number, j: number): number => common[i]?.[j] ?? 0;
  for (let i = common.length - 1; i >= 0; i--) {
    for (let j = to.length - 1; j >= 0; j--) {
      common[i]![j] =
        from[i] === to[j] ? shared(i + 1, j + 1) + 1 : Math.max(shared(i + 1, j), shared(i, j + 1));
    }
  }
  for (let [i, j] = [0, 0]; i < from.length || j < to.length;) {
    if (from[i] === to[j]) {
      marked.push(`  ${from[i++]}`);
      j++;
    } else if (i < from.length && shared(i + 1, j) >= shared(i, j + 1)) marked.push(`- ${from[i++]}`);
    else marked.push(`+ ${to[j++]}`);
  }
  return marked.concat(old.slice(old.length - tail).map((line) => `  ${line}`));
}
