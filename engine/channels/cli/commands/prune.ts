import { counted } from '../../../values/wording.ts';
import { defineCommand } from '../arguments/command.ts';
import { duration, jsonOption, storeOption } from '../arguments/options.ts';
import { flag } from '../arguments/parameters.ts';
import { storeOrNone } from '../arguments/store-target.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit, usageError } from '../output/exit-status.ts';
import { withProgress } from '../output/progress.ts';
import { print, printJson } from '../output/terminal.ts';

export const prune = defineCommand({
  details: 'A run that waits or holds an incident is never deleted.',
  parameters: {
    olderThan: duration('--older-than <age>', 'required: how long a run must have been finished'),
    dryRun: flag('--dry-run', 'count them, and delete nothing'),
    ...storeOption,
    ...jsonOption,
  },
  examples: ['parley prune --older-than 90d --dry-run'],
  async action({ olderThan, dryRun, store, json }, host) {
    if (olderThan === undefined)
      throw usageError('expected --older-than, such as 90d, to say which runs to delete.');
    const count = await withEngine(host, { store: storeOrNone(store) }, ({ parley }) =>
      withProgress('Pruning', () => parley.prune({ olderThan, dryRun })),
    );
    if (json) printJson({ count, dryRun });
    else print(`${dryRun ? 'Would delete' : 'Deleted'} ${counted(count, 'finished run')}.`);
    return exit.ok;
  },
});
