import { defineCommand } from '../arguments/command.ts';
import { byOption, callOptions, runArgument } from '../arguments/options.ts';
import { moveOptions, moveRun } from '../core/move-run.ts';
import { running } from '../output/progress.ts';

export const retry = defineCommand({
  details: 'Earlier answers and finished steps are kept.',
  parameters: { ...runArgument, ...byOption, wait: callOptions.wait, ...moveOptions },
  examples: ['parley retry RUN --handlers handlers.ts --diagrams flows/'],
  action: (values, host) =>
    moveRun(host, values, (parley) =>
      running(parley.retry(values.run, { by: values.by, wait: values.wait })),
    ),
});
