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

  return () => {
    const copies = new Map<object, object>();
    const copyOf = (value: unknown): unknown => {
      if (typeof value !== 'object' || value === null || isShared(value)) return value;
      if (!copies.has(value)) copies.set(value, begunCopyOf(value));
      return copies.get(value);
    };
    const whole = copyOf(state) as State;
    for (const [from, to] of copies) {
      if (from instanceof Map)
        for (const [key, item] of from) (to as typeof from).set(copyOf(key), copyOf(item));
      else if (from instanceof Set) for (const item of from) (to as typeof from).add(copyOf(item));
      else if (Array.isArray(from)) for (const item of from) (to as unknown[]).push(copyOf(item));
      else
        for (const key in from) {
          const field = (from as Fields)[key];
          if (typeof field === 'object') (to as Fields)[key] = copyOf(field);
        }
    }
    return whole;
  };
}

/** A collection begins empty, and an object with the fields of the original. */
function begunCopyOf(value: object): object {
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  return Array.isArray(value) ? [] : { ...value };
}
