import { defineCommand } from '../arguments/command.ts';
import { jsonHelp } from '../arguments/json-argument.ts';
import { flag, option } from '../arguments/parameters.ts';
import { processParameters, sortTargets } from '../arguments/process-choice.ts';
import { inputOptions } from '../arguments/start-run.ts';
import { hereOptions, runHere } from '../interactive/run-here.ts';

export const run = defineCommand({
  details:
    'Steps without a handler are done at the terminal, or from --replies and --moves. A run that is left waiting is kept. A path in the input is relative to the input file.',
  parameters: {
    ...processParameters,
    ...inputOptions,
    moves: option('--moves <json>', jsonHelp('steps to play under a virtual clock')),
    pure: flag('--pure', 'leave out the handlers and judges that are not marked pure, as explore does'),
    ...hereOptions,
  },
  examples: [
    'parley run flows/deploy.bpmn --handlers handlers.ts --input input.json',
    'parley run flows/ --process Process_Deploy --moves moves.json --journal run.jsonl',
    'parley run discussion --input question.json --replies replies.json',
  ],
  action: (values, host) => runHere({ ...values, targets: sortTargets(values.targets, host) }, host),
});
