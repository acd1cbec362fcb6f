import { FeelFunction } from 'feelin';
import { own } from '../../values/json.ts';
import type { Evaluation } from './limits.ts';
import { isContext, isList, type Context, type Value } from './values.ts';

/** Reads one argument, which is `undefined` if it was left out. Gives `undefined` if it does not fit. */
export interface Parameter<T> {
  (value: Value | undefined): T | undefined;
  /** It takes all the positional arguments that are left, as a list. */
  readonly isRest?: true;
}

export type Arguments = readonly Value[] | Context;

/** One way to call a built-in function. It gives `undefined` for arguments that do not fit. */
export interface Signature {
  (given: Arguments, evaluation: Evaluation): Value | undefined;
  readonly parameters: readonly (readonly [name: string, read: Parameter<unknown>])[];
}

/** By name. Of several signatures, the first that fits counts. */
export type Functions = Readonly<Record<string, Signature | readonly Signature[]>>;

/** `parameters` are in order, under the names that the standard gives them. */
export function signature<T extends object>(
  parameters: { readonly [Name in keyof T]: Parameter<T[Name]> },
  body: (values: T, evaluation: Evaluation) => Value | undefined,
): Signature {
  const inOrder = Object.entries<Parameter<unknown>>(parameters);
  const hasRest = inOrder.some(([, read]) => read.isRest);
  const call = (given: Arguments, evaluation: Evaluation): Value | undefined => {
    const hasExtra = isList(given)
      ? !hasRest && given.length > inOrder.length
      : Object.keys(given).some((name) => !Object.hasOwn(parameters, name));
    if (hasExtra) return undefined;
    const values: Record<string, unknown> = {};
    for (const [at, [name, read]] of inOrder.entries()) {
      values[name] = read(
        isList(given) ? (read.isRest ? given.slice(at) : given[at]) : named(given, name, read),
      );
      if (values[name] === undefined) return undefined;
    }
    return body(values as T, evaluation);
  };
  return Object.assign(call, { parameters: inOrder });
}

function named(given: Context, name: string, { isRest }: Parameter<unknown>): Value | undefined {
  const value = own(given, name);
  return isRest && value !== undefined ? [value] : value;
}

/** A list of one item stands for the item. */
export function single<T extends Value>(test: (value: Value) => value is T): Parameter<T> {
  return (value = null) => {
    const item = isList(value) && value.length === 1 ? value[0]! : value;
    return test(item) ? item : undefined;
  };
}

export const anything: Parameter<Value> = (value) => value;
export const aBoolean = single((value) => typeof value === 'boolean');
export const aString = single((value) => typeof value === 'string');
export const aNumber = single((value) => typeof value === 'number');
export const anInteger = single((value): value is number => Number.isInteger(value));
export const aContext = single(isContext);
export const aFunction = single((value) => value instanceof FeelFunction);

/** A position, a length or a scale, whose fraction does not count. */
export const aWholePart: Parameter<number> = (value) => {
  const number = aNumber(value);
  return number === undefined ? undefined : Math.trunc(number);
};

/** Any other value but null stands for a list of that one item. */
export const aList: Parameter<readonly Value[]> = (value = null) => {
  if (value === null) return undefined;
  return isList(value) ? value : [value];
};

export function aListOf<T>(item: Parameter<T>): Parameter<readonly T[]> {
  return (value) => {
    const items = aList(value)?.map((each) => {
      const read = item(each);
      // Only a whole argument is taken out of a list of one.
      return isList(each) && !Array.isArray(read) ? undefined : read;
    });
    return items?.every((each) => each !== undefined) ? items : undefined;
  };
}

/** One argument or more. */
export function several<T>(item: Parameter<T>): Parameter<readonly T[]> {
  const read: Parameter<readonly T[]> = (values) =>
    aList(values)?.length ? aListOf(item)(values) : undefined;
  return Object.assign(read, { isRest: true as const });
}

/** One list, or its items one by one, as in `sum([1, 2])` and `sum(1, 2)`. */
export function listOrItems<T>(item: Parameter<T>): Parameter<readonly T[]> {
  const read: Parameter<readonly T[]> = (values) => {
    const [first = null, second] = aList(values) ?? [];
    return isList(first) && second === undefined ? aListOf(item)(first) : several(item)(values);
  };
  return Object.assign(read, { isRest: true as const });
}

export function optional<T, Absent>(read: Parameter<T>, absent: Absent): Parameter<T | Absent> {
  return (value) => (value === undefined ? absent : read(value));
}

/** Optional, and null is the same as leaving it out. */
export function nullable<T>(read: Parameter<T>): Parameter<T | null> {
  return (value = null) => (value === null ? null : read(value));
}

/** The index of a position, which counts from 1, or from -1 at the end. Nothing if it lies outside. */
export function indexAt(position: number, length: number): number | undefined {
  if (position === 0 || Math.abs(position) > length) return undefined;
  return position > 0 ? position - 1 : length + position;
}
