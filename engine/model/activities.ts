import type { Branch } from '../values/branch.ts';
import { memoized } from '../values/collections.ts';
import type { Node } from './model.ts';
import { entriesOf } from './traits.ts';

/** What can be chosen in an ad-hoc sub-process: the steps that nothing leads to. Each is its own branch's target. */
export const activitiesAt = memoized((chooser: Node): readonly Branch[] =>
  Object.freeze(
    entriesOf(chooser.scope).map(({ id, name, documentation }) =>
      Object.freeze({ id, name, target: id, ...(documentation !== undefined && { documentation }) }),
    ),
  ),
);
