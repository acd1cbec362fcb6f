import { defineCommand } from '../core/command.ts';
import { exit, usageError } from '../core/exit-status.ts';
import { duration, jsonOption, storeOption } from '../core/options.ts';
import { flag } from '../core/parameters.ts';
import { withProgress } from '../core/progress.ts';
import { storeOrNone } from '../core/store-target.ts';
import { print, printJson } from '../core/terminal.ts';
import { counted } from '../core/time-words.ts';
import { withEngine } from '../core/with-engine.ts';

export const prune = defineCommand({
  name: 'prune',
  summary: 'delete old finished runs',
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
