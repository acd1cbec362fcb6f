import { foldName } from './wording.ts';

/** A flow, or a step of an ad-hoc sub-process. Only a step has `documentation`, and `timesChosen` once it was. */
export type Branch = {
  readonly id: string;
  readonly name: string;
  readonly target: string;
  /** Only where the flow has no name, and its target has one. */
  readonly targetName?: string;
  readonly documentation?: string;
  readonly timesChosen?: number;
};

/** The one branch that a choice names: by its name, else its id, else its target's id, else `targetName`. */
export function findBranch(branches: readonly Branch[], choice: string): Branch | undefined {
  const found = branchesNamed(branches, choice);
  return found.length === 1 ? found[0] : undefined;
}

/** All that a choice could mean. */
export function branchesNamed(branches: readonly Branch[], choice: string): readonly Branch[] {
  if (choice === '') return [];
  const exact: Branch[] = [];
  for (const branch of branches) if (branch.name === choice) exact.push(branch);
  if (exact.length > 0) return exact;
  const byId = branches.filter(({ id }) => id === choice);
  if (byId.length > 0) return byId;
  const folded = foldName(choice);
  const byName = branches.filter(({ name }) => name !== '' && foldName(name) === folded);
  if (byName.length > 0) return byName;
  const byTarget = branches.filter(({ target }) => target === choice);
  if (byTarget.length > 0) return byTarget;
  return branches.filter(({ targetName }) => targetName !== undefined && foldName(targetName) === folded);
}
