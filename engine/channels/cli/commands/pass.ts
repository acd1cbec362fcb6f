import { defineCommand } from '../arguments/command.ts';
import { byOption, party, runArgument } from '../arguments/options.ts';
import { option } from '../arguments/parameters.ts';
import { moveOptions, moveRun } from '../core/move-run.ts';
import { usageError } from '../output/exit-status.ts';
import { running } from '../output/progress.ts';

export const pass = defineCommand({
  details: 'Afterwards only they may answer it. Its deadline stays.',
  parameters: {
    ...runArgument,
    to: party('--to <who>', 'who is to have it, with an ID'),
    request: option('--request <id>', 'which question, task or choice, where several are open'),
    reason: option('--reason <text>', 'why, for them and for the journal'),
    ...byOption,
    ...moveOptions,
  },
  examples: ["parley pass RUN --to person:on-call --by person:release-manager --reason 'I am away'"],
  action(values, host) {
    const { run, to, request, reason, by } = values;
    if (to === undefined) throw usageError('expected --to with who is to have it, but found none.');
    return moveRun(host, values, (parley) => running(parley.pass(run, { to, request, reason, by })));
  },
});
