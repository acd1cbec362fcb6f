import { defineCommand } from '../arguments/command.ts';
import { eventIn, eventOptions } from '../arguments/event-options.ts';
import { allowPathOption, jsonOption, loadOptions, storeOption } from '../arguments/options.ts';
import { argument } from '../arguments/parameters.ts';
import { existingStore, storeTarget } from '../arguments/store-target.ts';
import { headline } from '../core/run-view.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit } from '../output/exit-status.ts';
import { running } from '../output/progress.ts';
import { print, printJson } from '../output/terminal.ts';

export const publish = defineCommand({
  details: 'It also starts the processes that begin with it, if they are loaded with --diagrams.',
  parameters: {
    name: argument('<name>', "the message's name"),
    ...eventOptions,
    ...loadOptions,
    ...allowPathOption,
    ...storeOption,
    ...jsonOption,
  },
  examples: [
    `parley publish ordered --payload '{"order": "A-17"}' --diagrams flows/`,
    'parley publish paid --correlation-key A-17 --keep 1h --key payment-993',
    'parley publish --signal Freeze',
  ],
  async action(values, host) {
    const event = await eventIn(values);
    const mayComeFirst = values.diagrams.length > 0 || event.keep !== undefined;
    const store = mayComeFirst ? storeTarget(values.store) : existingStore(values.store);
    return withEngine(host, { ...values, store }, async ({ parley }) => {
      const published = await running(parley.publish(event));
      const { reached, started, keptUntil } = published;
      if (values.json) printJson(published);
      else if (keptUntil !== undefined) print(`Nothing waits for it yet. It is kept until ${keptUntil}.`);
      else if (reached.length + started.length === 0) print('Nothing waits for it.');
      else {
        for (const id of reached) print('Reached: ', headline(await parley.get(id)));
        for (const id of started) print('Started: ', headline(await parley.get(id)));
      }
      return exit.ok;
    });
  },
});
