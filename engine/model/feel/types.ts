import { FeelDate, FeelDateTime } from 'feelin';
import { mapValues } from '../../values/collections.ts';
import { own } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import { Fault } from './fault.ts';
import type { Evaluation } from './limits.ts';
import { contains, type Syntax } from './syntax.ts';
import { readTemporal } from './temporal-text.ts';
import { describe, isContext, isList, typeOf, type Value } from './values.ts';

export type Type =
  /** `Any`, or a name that `typeOf` gives. */
  | { readonly kind: 'plain'; readonly name: string }
  | { readonly kind: 'list'; readonly item: Type }
  | { readonly kind: 'context'; readonly fields: ReadonlyMap<string, Type> }
  /** An item definition of a DMN file. It may refer to itself. */
  | { readonly kind: 'defined'; readonly base: Type; readonly allowed?: AllowedValues };

export interface AllowedValues {
  readonly text: string;
  admits(value: Value, evaluation: Evaluation): boolean;
}

/** What types need of the scope that an expression is evaluated in. */
export interface TypeScope {
  readonly evaluation: Evaluation;
  /** Finds the types that a DMN file adds to FEEL's. */
  readonly typeNamed?: (name: string) => Type | undefined;
}

export const anyType: Type = { kind: 'plain', name: 'Any' };

const plainNames =
  /^(Any|number|string|boolean|date|time|date and time|(days and time|years and months) duration|list|context|range|function)$/;

export function plainType(name: string): Type | undefined {
  return plainNames.test(name) ? { kind: 'plain', name } : undefined;
}

/** The type that is written after `instance of` or a parameter. Of a function, only that it is one. */
export function writtenType({ parts: [node] }: Syntax, scope: TypeScope): Type {
  const { type, text, parts } = node!;
  if (type === 'ListType') return { kind: 'list', item: writtenType(parts[2]!, scope) };
  if (type === 'ContextType') {
    const fields = parts[2]!.parts.map(
      ({ parts: [key, of] }) => [String(key!.value), writtenType(of!, scope)] as const,
    );
    return { kind: 'context', fields: new Map(fields) };
  }
  const name = type === 'FunctionType' ? 'function' : text.replace(/\s+/g, ' ');
  const found =
    name === 'Null' ? { kind: 'plain' as const, name: 'null' } : (plainType(name) ?? scope.typeNamed?.(name));
  if (found !== undefined) return found;
  throw new Fault('wrong', `there is no type ${show(name)}`);
}

export function isInstance(value: Value, written: Syntax, scope: TypeScope): boolean {
  const type = writtenType(written, scope);
  if (value === null) return written.text === 'Null';
  if (breach(value, type) !== undefined) return false;
  if (contains(written, (part) => part.type === 'FunctionType'))
    throw new Fault('wrong', 'the types that a function takes and gives are not known');
  const why = breach(value, type, scope);
  if (why === undefined) return true;
  throw new Fault('wrong', `${why}, and engines differ on whether that counts for "instance of"`);
}

/** Why a value is not of a type, if it is not. Null is of every type. Without a scope, any values are allowed. */
function breach(value: Value, type: Type, scope?: TypeScope): string | undefined {
  if (value === null) return undefined;
  const isNot = (name: string): string => `${describe(value)} is not a ${name}`;
  switch (type.kind) {
    case 'plain':
      return type.name === 'Any' || type.name === typeOf(value) ? undefined : isNot(type.name);
    case 'list':
      if (!isList(value)) return isNot('list');
      for (const [at, item] of value.entries()) {
        const why = breach(item, type.item, scope);
        if (why !== undefined) return `in item ${at + 1}, ${why}`;
      }
      return undefined;
    case 'context':
      if (!isContext(value)) return isNot('context');
      for (const [key, of] of type.fields) {
        const field = own(value, key);
        if (field === undefined) return `the context has no ${show(key)}`;
        const why = breach(field, of, scope);
        if (why !== undefined) return `in ${show(key)}, ${why}`;
      }
      return undefined;
    case 'defined': {
      const why = breach(value, type.base, scope);
      if (why !== undefined || !scope || !type.allowed || type.allowed.admits(value, scope.evaluation))
        return why;
      return notAllowed(value, type.allowed.text);
    }
  }
}

export function notAllowed(value: Value, allowed: string): string {
  return `${describe(value)} is not among the allowed values: ${allowed.slice(0, 200)}`;
}

/** The standard's conversions: to and from a list of one item, and from a date to its midnight in UTC. */
export function converted(value: Value, type: Type, scope: TypeScope): Value {
  if (breach(value, type, scope) === undefined) return value;
  const others: Value[] = [[value]];
  if (isList(value) && value.length === 1) others.unshift(value[0]!);
  if (value instanceof FeelDate) others.push(new FeelDateTime(value.value.toPlainDateTime(), 'UTC'));
  // The first of the right shape is what was meant, whether or not its values are allowed.
  const [meant = value] = [value, ...others].filter((other) => breach(other, type) === undefined);
  const why = breach(meant, type, scope);
  if (why !== undefined) throw new Fault('wrong', why);
  return meant;
}

/** JSON has no dates, so text is read as a date, a time or a duration wherever the type has one. */
export function withTemporals(value: Value, type: Type): Value {
  if (value === null || (typeof value !== 'object' && typeof value !== 'string')) return value;
  if (type.kind === 'defined') return withTemporals(value, type.base);
  if (isList(value)) {
    const item = type.kind === 'list' ? type.item : type;
    return value.map((each) => withTemporals(each, item));
  }
  if (type.kind === 'list') return withTemporals(value, type.item);
  if (type.kind === 'context') {
    if (!isContext(value)) return value;
    return mapValues(value, (field = null, key) => {
      const of = type.fields.get(key);
      return of ? withTemporals(field, of) : field;
    });
  }
  if (typeof value !== 'string' || !/date|time|duration/.test(type.name)) return value;
  const read = readTemporal(value);
  if (read !== undefined) return read;
  throw new Fault('wrong', `${show(value)} is not an ISO 8601 ${type.name}`);
}
