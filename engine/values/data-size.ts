import { ParleyError } from './errors.ts';
import type { Json, JsonObject } from './json.ts';
import { maxDataCharacters, maxDataDepth } from './limits.ts';

interface Extent {
  characters: number;
  depth: number;
}

/** Versions of the data share their parts, so the large ones are measured once. */
const measured = new WeakMap<object, Extent>();
const leastRemembered = 2_000;

/**
 * Results of calls can hold each other many times over. In memory they are shared and cost nothing, so
 * without this check the run would end well, and whoever wrote it out would run out of memory.
 */
export function checkDataSize(data: Json): void {
  const { characters, depth } = extentOf(data as object);
  if (characters <= maxDataCharacters && depth <= maxDataDepth) return;
  const problem =
    depth > maxDataDepth
      ? `is nested deeper than the limit of ${maxDataDepth} levels`
      : `is larger than the limit of ${maxDataCharacters} characters`;
  const message = `the data ${problem}. An unbound call takes all the data, and an unbound end gives it all back: bind an input to each call, or a record to the callee's ends.`;
  throw new ParleyError('LIMIT_EXCEEDED', message);
}

/** Roughly, as JSON. */
export function charactersIn(value: unknown): number {
  if (typeof value === 'string') return value.length;
  return typeof value === 'object' && value !== null ? extentOf(value).characters : 0;
}

function extentOf(container: object): Extent {
  const known = measured.get(container);
  if (known) return known;
  const extent = { characters: 2, depth: 1 };
  if (Array.isArray(container)) for (const item of container) extend(extent, 0, item);
  else for (const key in container) extend(extent, key.length + 3, (container as JsonObject)[key]);
  if (extent.characters >= leastRemembered) measured.set(container, extent);
  return extent;
}

function extend(extent: Extent, keyCharacters: number, value: unknown): void {
  if (typeof value === 'object' && value !== null) {
    const inner = extentOf(value);
    extent.characters += keyCharacters + inner.characters;
    extent.depth = Math.max(extent.depth, inner.depth + 1);
  } else {
    extent.characters += keyCharacters + (typeof value === 'string' ? value.length + 3 : 5);
  }
}

/** Whether it has more than so many values. It looks no further than that. */
export function hasMoreValues(value: unknown, most: number): boolean {
  return valuesLeft(value, most) < 0;
}

function valuesLeft(value: unknown, budget: number): number {
  let left = budget - 1;
  if (typeof value !== 'object' || value === null) return left;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && left >= 0; index++) left = valuesLeft(value[index], left);
  } else {
    for (const key in value) if ((left = valuesLeft((value as JsonObject)[key], left)) < 0) break;
  }
  return left;
}
