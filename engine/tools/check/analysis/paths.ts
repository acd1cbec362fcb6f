import type { Node, Scope } from '../../../model/model.ts';
import { entriesOf } from '../../../model/traits.ts';

/** Where a scope's first tokens can be put: its start events, or else the nodes that nothing leads to. */
export function beginningsOf(scope: Scope): readonly Node[] {
  return scope.starts.length > 0 ? scope.starts : entriesOf(scope);
}

/** Adds to `seen` all that `next` leads to from these, and gives what was new. */
export function flood<T>(from: Iterable<T>, next: (each: T) => Iterable<T>, seen = new Set<T>()): T[] {
  const found: T[] = [];
  const visit = (all: Iterable<T>): void => {
    for (const each of all) {
      if (seen.has(each)) continue;
      seen.add(each);
      found.push(each);
    }
  };
  visit(from);
  for (const each of found) visit(next(each));
  return found;
}
