import type { Branch } from '../values/branch.ts';
import type { Node } from './model.ts';
import { entriesOf } from './traits.ts';

const known = new WeakMap<Node, readonly Branch[]>();

/** What can be chosen in an ad-hoc sub-process: the steps that nothing leads to. Each is its own branch's target. */
export function activitiesAt(chooser: Node): readonly Branch[] {
  let branches = known.get(chooser);
  if (branches === undefined) {
    branches = entriesOf(chooser.scope).map(({ id, name, documentation }) =>
      Object.freeze({ id, name, target: id, ...(documentation !== undefined && { documentation }) }),
    );
    known.set(chooser, Object.freeze(branches));
  }
  return branches;
}
