import { bundleToAsk } from '../../../api/bundle.ts';
import { defineCommand } from '../arguments/command.ts';
import { jsonHelp } from '../arguments/json-argument.ts';
import { argument } from '../arguments/parameters.ts';
import { channelOptions } from '../core/posting-channels.ts';
import { hereOptions, runHere } from '../interactive/run-here.ts';

export const ask = defineCommand({
  details:
    'It is answered at the terminal, from --replies or on GitHub. Otherwise it is kept, to be answered later. With a list as askedOf, a group decides.',
  parameters: {
    input: argument('<question>', jsonHelp('the question')),
    ...hereOptions,
    github: channelOptions.github,
  },
  examples: [
    'parley ask question.json',
    'parley ask question.json --replies replies.json --out record.json',
    `parley ask '{"question": "Ship it today?", "askedOf": {"kind": "person"}}'`,
  ],
  action(values, host) {
    return runHere({ ...values, targets: { paths: [], names: [] }, processFor: bundleToAsk }, host);
  },
});
