import { defineCommand } from '../arguments/command.ts';
import { byOption, jsonOption, runArgument, storeOption, teamOption } from '../arguments/options.ts';
import { option } from '../arguments/parameters.ts';
import { existingStore } from '../arguments/store-target.ts';
import { headline } from '../core/run-view.ts';
import { withTeam } from '../core/with-engine.ts';
import { exit } from '../output/exit-status.ts';
import { print, printJson } from '../output/terminal.ts';

export const cancel = defineCommand({
  details: 'Its open requests are withdrawn, and its journal is kept.',
  parameters: {
    ...runArgument,
    reason: option('--reason <text>', 'why, for the journal'),
    ...byOption,
    ...teamOption,
    ...storeOption,
    ...jsonOption,
  },
  examples: [`parley cancel RUN --reason 'Superseded by the next release'`],
  action: ({ run, reason, by, handlers, store, json }, host) =>
    withTeam(host, { store: existingStore(store), handlers }, async ({ parley }) => {
      const cancelled = await parley.cancel(run, { by, reason });
      if (json) printJson(cancelled);
      else print(headline(cancelled));
      return exit.ok;
    }),
});
