import { askingBundle } from '../../../api/bundle.ts';
import { defineCommand } from '../arguments/command.ts';
import { jsonHelp } from '../arguments/json-argument.ts';
import { argument } from '../arguments/parameters.ts';
import { channelOptions } from '../core/posting-channels.ts';
import { hereOptions, runHere } from '../interactive/run-here.ts';

export const ask = defineCommand({
  name: 'ask',
  summary: 'put one question, and print the record of the discussion',
  details: 'It is answered at the terminal or from --replies. With neither it is kept, to be answered later.',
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
    const { process } = askingBundle(host.bundled.bundles);
    return runHere({ ...values, targets: { paths: [], names: [process] } }, host);
  },
});
