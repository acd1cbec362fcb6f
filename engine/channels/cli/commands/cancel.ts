import { defineCommand } from '../command.ts';
import { exit } from '../exit-status.ts';
import { byOption, jsonOption, runArgument, storeOption } from '../options.ts';
import { option } from '../parameters.ts';
import { headline } from '../run-view.ts';
import { existingStore } from '../store-target.ts';
import { print, printJson } from '../terminal.ts';
import { withParley } from '../with-parley.ts';

export const cancel = defineCommand({
  name: 'cancel',
  summary: 'stop a run for good',
  details: 'Its open requests are withdrawn, and its journal is kept.',
  parameters: {
    ...runArgument,
    reason: option('--reason <text>', 'why, for the journal'),
    ...byOption,
    ...storeOption,
    ...jsonOption,
  },
  examples: [`parley cancel RUN --reason 'Superseded by the next release'`],
  action: ({ run, reason, by, store, json }, host) =>
    withParley(host, { store: existingStore(store) }, async (parley) => {
      const cancelled = await parley.cancel(run, { by, reason });
      if (json) printJson(cancelled);
      else print(headline(cancelled));
      return exit.ok;
    }),
});
