import type { Rule } from '../analysis/rule.ts';

/**
 * A process's start event with `parallelMultiple`, which neither `publish` nor a schedule starts.
 *
 * Before a run begins there is no correlation key, so nothing says which triggers belong together.
 */
export const parallelStart: Rule = ({ diagram, report }) => {
  for (const start of diagram.processes.flatMap(({ scope }) => scope.starts)) {
    if (start.event?.type !== 'multiple' || !start.event.isParallel) continue;
    const problem = 'it needs all its triggers, so neither publish nor a schedule starts a run here';
    report(start, 'warning', `${problem}. Start with one trigger, and catch the others after it.`);
  }
};
