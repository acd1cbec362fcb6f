import { isScheduled, readTimerStart, timerStartsOf } from '../../../runtime/messages/timer-starts.ts';
import type { Rule } from '../analysis/rule.ts';

/**
 * A timer start event, which starts no run while schedules are off. With `--schedules`, it is an error if its time
 * cannot be read.
 */
export const timerStart: Rule = async ({ diagram, loaded, report }) => {
  for (const process of diagram.processes) {
    for (const node of timerStartsOf(process)) {
      const read = await readTimerStart(node, loaded.settings.clock.now());
      const problem = typeof read === 'string' ? read : undefined;
      if (isScheduled(loaded, process)) {
        if (problem !== undefined) report(node, 'error', problem);
        continue;
      }
      const advice =
        problem === undefined
          ? 'Turn them on with --schedules, or schedules: true.'
          : `They cannot be turned on for it: ${problem}`;
      report(node, 'note', `this timer starts no run while schedules are off. ${advice}`);
    }
  }
};
