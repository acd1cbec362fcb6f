import { ParleyError, type ErrorCode } from './errors.ts';
import { isLayered, layered, mostKeysCopied } from './layered-data.ts';
import { maxFileBytes, maxJsonDepth, maxJsonValues } from './limits.ts';

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json | undefined };

/** A JSON Schema, from draft-04 to 2020-12. */
export type JsonSchema = boolean | object;

export const noData: JsonObject = Object.freeze({});

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is readonly Json[] {
  return Array.isArray(value);
}

/** Reads a table that users fill, where `constructor` or `__proto__` is a key like any other. */
export function own<T>(table: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return table !== undefined && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** None for text that is not JSON. `parseJson` says what is wrong, and holds the text to the limits. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** The keys in a JSON Pointer such as `/items/0`. */
export function keysInPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** A value and all that is in it, at any depth. */
export function nestedIn(value: unknown): unknown[] {
  const parts = [value];
  for (const part of parts) {
    if (typeof part === 'object' && part !== null) for (const inner of Object.values(part)) parts.push(inner);
  }
  return parts;
}

class NotJson {
  readonly path: (string | number)[] = [];
  readonly problem: string;
  readonly isLimit: boolean;

  constructor(problem: string, isLimit = false) {
    this.problem = problem;
    this.isLimit = isLimit;
  }
}

export const tooManyValues = `has more than the limit of ${maxJsonValues} values`;

interface Budget {
  left: number;
  values: number;
  readonly size: number;
}

/**
 * A copy that a store would give back unchanged. As in JSON, `undefined` properties
 * are left out and `toJSON` is honoured; what JSON would silently lose (NaN, a Map) is refused.
 */
export function toJson(value: unknown, what: string, code: ErrorCode, size: number = maxFileBytes): Json {
  try {
    return copy(value, 0, { left: size, values: maxJsonValues, size });
  } catch (thrown) {
    if (!(thrown instanceof NotJson)) throw thrown;
    if (thrown.isLimit) throw new ParleyError('LIMIT_EXCEEDED', `${what} ${thrown.problem}.`);
    const place = thrown.path.length > 0 ? ` at ${thrown.path.toReversed().join('.')}` : '';
    throw new ParleyError(code, `expected ${what} to be JSON, but found ${thrown.problem}${place}.`);
  }
}

function copy(value: unknown, depth: number, budget: Budget): Json {
  budget.left -= typeof value === 'string' ? value.length : 1;
  if (budget.left < 0) throw new NotJson(`is larger than the limit of ${budget.size} characters`, true);
  if (--budget.values < 0) throw new NotJson(tooManyValues, true);
  switch (typeof value) {
    case 'string':
    case 'boolean':
      return value;
    case 'number':
      if (!Number.isFinite(value)) throw new NotJson(String(value));
      return value === 0 ? 0 : value;
    case 'object':
      return value === null ? null : copyContainer(value, depth, budget);
    case 'undefined':
    case 'bigint':
    case 'function':
    case 'symbol':
      throw new NotJson(value === undefined ? 'undefined' : `a ${typeof value}`);
  }
}

function copyContainer(value: object, depth: number, budget: Budget): Json {
  if (depth >= maxJsonDepth) {
    throw new NotJson(`is nested deeper than the limit of ${maxJsonDepth} levels, or contains itself`, true);
  }
  let key: string | number | undefined;
  try {
    if (Array.isArray(value)) {
      if (value.length > budget.values) throw new NotJson(tooManyValues, true);
      // A list that is grown by `push` has room for 17 items at least.
      const items = [...(value as Json[])];
      for (key = 0; key < items.length; key++) items[key] = copy(items[key] ?? null, depth + 1, budget);
      return items;
    }
    if (Object.getPrototypeOf(value) !== Object.prototype) {
      if ('toJSON' in value && typeof value.toJSON === 'function')
        return copy(value.toJSON(), depth + 1, budget);
      if ('~standard' in value) throw new NotJson('a Standard Schema');
      const tag = Object.prototype.toString.call(value).slice('[object '.length, -1);
      if (tag !== 'Object') throw new NotJson(`a ${tag}`);
    }
    const fields: Record<string, Json> = {};
    for (const name in value) {
      const field = (value as Record<string, unknown>)[name];
      if (field === undefined || !Object.prototype.hasOwnProperty.call(value, name)) continue;
      key = name;
      budget.left -= key.length;
      const copied = copy(field, depth + 1, budget);
      if (key === '__proto__') Object.defineProperty(fields, key, { value: copied, enumerable: true });
      else fields[key] = copied;
    }
    return fields;
  } catch (thrown) {
    if (thrown instanceof NotJson && key !== undefined) thrown.path.push(key);
    throw thrown;
  }
}

/**
 * The engine never changes JSON that it holds, and freezes it only when handing it to a user, since V8
 * is slow on frozen lists. Whatever is frozen must be so throughout.
 */
export function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  if (Array.isArray(value)) for (const item of value) deepFreeze(item);
  else for (const key in value) deepFreeze(value[key]);
  return Object.freeze(value);
}

/** `output`'s keys replace those of `data`. */
export function merged(data: JsonObject, output: JsonObject): JsonObject {
  if (isLayered(data) || isLayered(output)) return layered(data, output, false);
  // A spread gives each result a hidden class of its own, which slows all that reads it. It is kept for
  // the one key that `assign` would treat as more than a name.
  const isPlain = !Object.hasOwn(data, '__proto__') && !Object.hasOwn(output, '__proto__');
  return isPlain ? Object.assign({}, data, output) : { ...data, ...output };
}

/** As `merged`, for data that is written to again and again. The result may be layered: see layered-data.ts. */
export function extended(data: JsonObject, output: JsonObject): JsonObject {
  const isLarge = isLayered(data) || Object.keys(data).length > mostKeysCopied;
  return isLarge ? layered(data, output, true) : merged(data, output);
}
