import { defineCommand } from '../arguments/command.ts';
import { runArgument } from '../arguments/options.ts';
import { moveOptions, moveRun } from '../core/move-run.ts';
import { running } from '../output/progress.ts';

export const next = defineCommand({
  details: 'First it fires the timers that are due and carries on steps that were interrupted.',
  parameters: { ...runArgument, ...moveOptions },
  examples: ['parley next RUN', 'parley next RUN --handlers handlers.ts --diagrams flows/'],
  action: (values, host) => moveRun(host, values, (parley) => running(parley.next(values.run))),
});
