import { defineCommand } from '../arguments/command.ts';
import { jsonHelp, objectArgument } from '../arguments/json-argument.ts';
import { byOption, callOptions, runArgument } from '../arguments/options.ts';
import { option } from '../arguments/parameters.ts';
import { moveOptions, moveRun } from '../core/move-run.ts';
import { usageError } from '../output/exit-status.ts';
import { running } from '../output/progress.ts';

export const update = defineCommand({
  details: "The journal keeps who changed what. It cannot write somebody's word, and retries nothing.",
  parameters: {
    ...runArgument,
    data: option('--data <json>', jsonHelp('the names to set')),
    request: option(
      '--request <id>',
      'an open request, to mend the data that it sees, as in a called process',
    ),
    reason: option('--reason <text>', 'why, for the journal'),
    ...byOption,
    wait: callOptions.wait,
    ...moveOptions,
  },
  examples: [`parley update RUN --data '{"total": 50}' --reason 'It was left out'`],
  async action(values, host) {
    const { run, request, reason, by, wait } = values;
    const data = await objectArgument(values.data, '--data');
    if (data === undefined) throw usageError('expected --data with the names to set, but found none.');
    return moveRun(host, values, (parley) =>
      running(parley.update(run, { data, request, reason, by, wait })),
    );
  },
});
