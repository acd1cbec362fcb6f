import { defineCommand } from '../arguments/command.ts';
import { eventIn, eventOptions } from '../arguments/event-options.ts';
import { runArgument } from '../arguments/options.ts';
import { argument } from '../arguments/parameters.ts';
import { moveOptions, moveRun } from '../core/move-run.ts';
import { running } from '../output/progress.ts';

export const send = defineCommand({
  parameters: {
    ...runArgument,
    name: argument('<name>', "the message's name or id"),
    ...eventOptions,
    ...moveOptions,
  },
  examples: [
    `parley send RUN Withdrawn --payload '{"reason": "superseded"}'`,
    'parley send RUN delivered --correlation-key P-3',
    'parley send RUN --signal Freeze',
  ],
  async action(values, host) {
    const event = await eventIn(values);
    return moveRun(host, values, (parley) => running(parley.send(values.run, event)));
  },
});
