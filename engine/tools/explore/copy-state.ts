import type { ModelIndex } from '../../machine/snapshot.ts';
import type { State } from '../../machine/state.ts';
import { scopesOf } from '../../machine/walk.ts';
import { isLayered } from '../../values/layered-data.ts';

type Fields = Record<string, unknown>;

/**
 * Gives copies of a state that is at rest, each of which can be moved by itself. The engine never changes data or
 * a question in place, so the copies share those, and what handlers have cached under them stays of use.
 */
export function copierOf(state: State, model: ModelIndex): () => State {
  const shared = new Set<unknown>(scopesOf(state).map(({ instance }) => instance.variables.data));
  for (const { data, question } of state.requests.values()) shared.add(data).add(question);
  const isShared = (value: object): boolean =>
    model.indexOf.has(value) || shared.has(value) || isLayered(value as Fields) || Object.isFrozen(value);

  // The objects to copy, and the places in them that hold others, are found once for all the copies.
  const numbers = new Map<object, number>([[state, 0]]);
  const links: { readonly from: number; readonly key: string; readonly to: number }[] = [];
  const collections: [number, Map<unknown, unknown> | Set<unknown>][] = [];
  const numberOf = (value: unknown): number | undefined => {
    if (typeof value !== 'object' || value === null || isShared(value)) return undefined;
    if (!numbers.has(value)) numbers.set(value, numbers.size);
    return numbers.get(value);
  };
  for (const [object, from] of numbers) {
    if (object instanceof Map || object instanceof Set) {
      collections.push([from, object]);
      for (const pair of object.entries()) pair.forEach(numberOf);
      continue;
    }
    for (const [key, field] of Object.entries(object)) {
      const to = numberOf(field);
      if (to !== undefined) links.push({ from, key, to });
    }
  }
  const originals = [...numbers.keys()];

  return () => {
    const copies = originals.map(begunCopyOf);
    const copyOf = (value: unknown): unknown =>
      numbers.has(value as object) ? copies[numbers.get(value as object)!] : value;
    for (const { from, key, to } of links) (copies[from] as Fields)[key] = copies[to];
    for (const [number, original] of collections) {
      const copy = copies[number];
      if (copy instanceof Set) for (const item of original) copy.add(copyOf(item));
      else
        for (const [key, item] of original.entries())
          (copy as Map<unknown, unknown>).set(copyOf(key), copyOf(item));
    }
    return copies[0] as State;
  };
}

/** A map or set begins empty, and anything else with the members of the original. */
function begunCopyOf(value: object): object {
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  return Array.isArray(value) ? value.slice() : { ...value };
}
