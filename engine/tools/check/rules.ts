import type { Rule } from './analysis/rule.ts';
import { ambiguousBranches } from './rules/ambiguous-branches.ts';
import { adopted, bpmnlint } from './rules/bpmnlint.ts';
import { deadJoin } from './rules/dead-join.ts';
import { feelSyntax } from './rules/feel-syntax.ts';
import { ignoredEnd } from './rules/ignored-end.ts';
import { ownAsking } from './rules/own-asking.ts';
import { parallelStart } from './rules/parallel-start.ts';
import { timerStart } from './rules/timer-start.ts';
import { unboundStep } from './rules/unbound-step.ts';
import { unreachableStep } from './rules/unreachable-step.ts';

export const rules: Readonly<Record<string, Rule>> = {
  'ambiguous-branches': ambiguousBranches,
  bpmnlint,
  'dead-join': deadJoin,
  'feel-syntax': feelSyntax,
  'ignored-end': ignoredEnd,
  'own-asking': ownAsking,
  'parallel-start': parallelStart,
  'timer-start': timerStart,
  'unbound-step': unboundStep,
  'unreachable-step': unreachableStep,
};

/** What stops a diagram from loading cannot be ignored. */
export const ignorable: readonly string[] = [
  ...Object.keys(rules),
  ...Object.keys(adopted).map((name) => `bpmnlint/${name}`),
  'no-effect',
];
