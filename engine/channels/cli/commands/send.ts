import { defineCommand } from '../arguments/command.ts';
import { jsonHelp, objectArgument } from '../arguments/json-argument.ts';
import { callOptions, runArgument } from '../arguments/options.ts';
import { argument, flag, option } from '../arguments/parameters.ts';
import { moveOptions, moveRun } from '../core/move-run.ts';
import { running } from '../output/progress.ts';

export const send = defineCommand({
  name: 'send',
  summary: 'send a run a message or a signal',
  parameters: {
    ...runArgument,
    name: argument('<name>', "the message's name or id"),
    signal: flag('--signal', 'it is a signal, not a message'),
    payload: option('--payload <json>', jsonHelp('data that comes with it')),
    ...callOptions,
    ...moveOptions,
  },
  examples: [
    `parley send RUN Withdrawn --payload '{"reason": "superseded"}'`,
    'parley send RUN --signal Freeze',
  ],
  async action(values, host) {
    const { run, name, by, key, wait } = values;
    const payload = await objectArgument(values.payload, '--payload');
    const what = values.signal ? { signal: name } : { message: name };
    return moveRun(host, values, (parley) => running(parley.send(run, { ...what, payload, by, key, wait })));
  },
});
