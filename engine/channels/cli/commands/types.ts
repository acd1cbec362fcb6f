import { writeTypes } from '../../../tools/types/write-types.ts';
import { defineCommand } from '../arguments/command.ts';
import { loadOptions } from '../arguments/options.ts';
import { option } from '../arguments/parameters.ts';
import { isBundledName } from '../arguments/process-choice.ts';
import { loadHandlers } from '../core/user-module.ts';
import { exit } from '../output/exit-status.ts';
import { writeOutput } from '../output/output-files.ts';
import { print } from '../output/terminal.ts';
import { diagramsArgument } from './check.ts';

export const types = defineCommand({
  details:
    'With them, a wrong process id, task id or branch name does not compile. With --handlers, nor does a result or an input that breaks its schema.',
  parameters: {
    ...diagramsArgument,
    handlers: loadOptions.handlers,
    out: option('--out <file>', 'write to this file instead of standard output'),
  },
  examples: [
    'parley types flows/ --out flows.ts',
    'parley types flows/ --handlers handlers.ts --out flows.ts',
  ],
  async action({ targets, handlers, out }, host) {
    const paths = targets.filter((target) => !isBundledName(target, host));
    const module = handlers === undefined ? undefined : await loadHandlers(handlers, host);
    const source = await writeTypes(paths, host.bundled, module?.options);
    if (out === undefined) print(source.trimEnd());
    else await writeOutput(out, '--out', source);
    return exit.ok;
  },
});
