import { defineCommand } from '../arguments/command.ts';
import { jsonHelp } from '../arguments/json-argument.ts';
import { argument } from '../arguments/parameters.ts';
import { hereOptions, runHere } from '../interactive/run-here.ts';

const { replies: _replies, by: _by, ...options } = hereOptions;

export const watch = defineCommand({
  details: 'It prints one verdict and exits. Ctrl-C stops it, and keeps the run.',
  parameters: { input: argument('<input>', jsonHelp('the input of next-action')), ...options },
  examples: [
    'parley watch task.json --out verdict.json',
    `parley watch '{"task_id": "build-42", "ledger": "ledger.jsonl"}'`,
  ],
  action: (values, host) =>
    runHere(
      {
        ...values,
        replies: undefined,
        by: undefined,
        targets: { paths: [], names: ['next-action'] },
        fixed: { watch: true },
      },
      host,
    ),
});
