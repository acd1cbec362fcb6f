import { branchesNamed, type Branch } from '../values/branch.ts';
import { memoized } from '../values/collections.ts';
import { ParleyError } from '../values/errors.ts';
import { didYouMean, listOf, show } from '../values/wording.ts';
import type { Flow, Node } from './model.ts';
import { isDecidingGateway } from './traits.ts';

/** The answers to a question that is not about flows, such as whether a loop goes on. */
export function yesOrNo(node: Node): readonly Branch[] {
  return ['yes', 'no'].map((id) => ({ id, name: id, target: node.id }));
}

/** The flows that a choice is among. Out of an activity or event, one with no condition is always taken. */
export function flowsInQuestion({ type, outgoing }: Node): readonly Flow[] {
  return isDecidingGateway(type)
    ? outgoing
    : outgoing.filter(({ condition, isDefault }) => condition ?? isDefault);
}

export const branchesOf = memoized((node: Node): readonly Branch[] =>
  Object.freeze(flowsInQuestion(node).map(asBranch)),
);

function asBranch({ id, name, target }: Flow): Branch {
  const isShownByTarget = name === '' && target.name !== target.id;
  return Object.freeze({ id, name, target: target.id, ...(isShownByTarget && { targetName: target.name }) });
}

/** The ids of the branches that a choice names. `source` completes "but …", as in "the judge returned". */
export function branchIds(branches: readonly Branch[], choice: unknown, source: string): string[] {
  return (Array.isArray(choice) ? (choice as unknown[]) : [choice]).map((name) => {
    const found = typeof name === 'string' ? branchesNamed(branches, name) : [];
    if (found.length === 1) return found[0]!.id;
    const names = branches.map((branch) => branch.name || (branch.targetName ?? branch.target));
    const hint =
      found.length > 1
        ? ` That fits several flows; use ${listOf(found.map(({ id }) => id))}.`
        : didYouMean(typeof name === 'string' ? name : '', names);
    throw new ParleyError('INVALID_CHOICE', `expected ${listOf(names)}, but ${source} ${show(name)}.${hint}`);
  });
}

/** The flows of a node that a choice names, in the diagram's order, if they can be taken together. */
export function chosenFlows(node: Node, choice: unknown, source: string): string[] {
  const ids = branchIds(branchesOf(node), choice, source);
  const refuse = (expected: string): never => {
    throw new ParleyError('INVALID_CHOICE', `expected ${expected}, but ${source} ${show(choice)}.`);
  };
  if (node.type === 'exclusive') return ids.length === 1 ? ids : refuse('one branch');
  const flows = flowsInQuestion(node);
  const fallback = flows.find(({ isDefault }) => isDefault);
  const chosen = flows.filter(({ id }) => ids.includes(id));
  if (fallback && chosen.includes(fallback) && chosen.length > 1)
    refuse('the default flow alone or not at all');
  if (chosen.length === 0 && fallback) return [fallback.id];
  if (chosen.length === 0 && flows.length === node.outgoing.length) refuse('at least one branch');
  return chosen.map(({ id }) => id);
}
