import { own } from '../../values/json.ts';
import { didYouMean, show } from '../../values/wording.ts';
import { Fault } from './fault.ts';
import type { TypeScope } from './types.ts';
import type { Context, Value } from './values.ts';

export interface Scope extends TypeScope {
  readonly names: Context;
  readonly outer?: Scope;
}

export function within(outer: Scope, names: Context): Scope {
  return { names, outer, evaluation: outer.evaluation, typeNamed: outer.typeNamed };
}

export function find(name: string, scope: Scope | undefined): Value | undefined {
  for (; scope !== undefined; scope = scope.outer) {
    const value = own(scope.names, name);
    if (value !== undefined) return value;
  }
  return undefined;
}

export function variable(name: string, scope: Scope): Value {
  const value = find(name, scope);
  if (value !== undefined) return value;
  const namesIn = (at: Scope | undefined): string[] =>
    at ? [...Object.keys(at.names), ...namesIn(at.outer)] : [];
  throw new Fault('unset', `the data has no ${show(name)}`, () => didYouMean(name, namesIn(scope)));
}
