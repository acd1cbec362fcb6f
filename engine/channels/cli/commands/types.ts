import { writeTypes } from '../../../tools/types/write-types.ts';
import { defineCommand } from '../arguments/command.ts';
import { option } from '../arguments/parameters.ts';
import { exit } from '../output/exit-status.ts';
import { writeOutput } from '../output/output-files.ts';
import { print } from '../output/terminal.ts';
import { diagramsArgument } from './check.ts';

export const types = defineCommand({
  name: 'types',
  summary: 'write TypeScript types for the ids and branches of diagrams',
  details: 'With them, a wrong process id, task id or branch name in a handlers module does not compile.',
  parameters: {
    ...diagramsArgument,
    out: option('--out <file>', 'write to this file instead of standard output'),
  },
  examples: ['parley types flows/ --out flows.ts'],
  async action({ targets, out }, { bundled }) {
    const paths = targets.filter((target) => !bundled.bundles.some(({ name }) => name === target));
    const source = await writeTypes(paths, bundled);
    if (out === undefined) print(source.trimEnd());
    else await writeOutput(out, '--out', source);
    return exit.ok;
  },
});
