import { Command as Program } from 'commander';
import { capitalized } from '../../values/wording.ts';
import type { Command, Host } from './arguments/command.ts';
import { storeTarget } from './arguments/store-target.ts';
import { commands } from './commands.ts';
import { exit, reportFailure, type ExitStatus } from './output/exit-status.ts';
import { flush, print, tell } from './output/terminal.ts';

const closingHelp = `
Examples:
  parley ask question.json
  parley run flows/ --handlers handlers.ts --input input.json
  parley help run

Exit status: 0 ended, 1 failed, stuck or an incident, 2 bad usage or input, 3 waiting.`;

/** Runs one command line. When it resolves, all output is written and the process may exit. */
export async function runCommandLine(
  args: readonly string[],
  version: string,
  loadHost: () => Promise<Host>,
): Promise<ExitStatus> {
  let status: ExitStatus = exit.ok;
  let json = false;
  const program = new Program('parley')
    .description('Runs BPMN diagrams in which agents and people decide things together.')
    .version(version)
    .addHelpText('after', closingHelp)
    .configureOutput({ writeOut: (text) => print(text.trimEnd()), writeErr: (text) => tell(text.trimEnd()) })
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .commandsGroup('Learn more:')
    .helpCommand('help [command]', "show a command's options, with examples")
    .exitOverride();

  // The command comes first, or after `help` or `--`.
  const called = args.find((word) => commands.some(({ name }) => name === word));
  for (const { heading, name, summary, load } of commands) {
    const listed = program.command(name).helpGroup(`${heading}:`).summary(summary);
    if (name !== called) continue;
    const command = await load();
    declare(listed, command, async (values) => {
      json = values.json === true;
      const act = async (): Promise<ExitStatus> => command.action(values, await loadHost());
      const writesFiles = 'out' in values || 'page' in values;
      status = await (writesFiles
        ? (await import('./output/output-files.ts')).withOutputFiles(
            storeTarget(values.store as string | undefined),
            act,
          )
        : act());
    });
  }

  process.stdout.on('error', stopWriting);
  // The terminal may be gone, and the run is still to be kept.
  process.stderr.on('error', () => {});
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (thrown) {
    status = reportFailure(thrown, json);
  }
  await flush();
  return outputLost ? exit.failed : status;
}

let outputLost = false;

/** A reader such as `head` may leave early; any other failure means that a result was lost. */
function stopWriting(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE' || outputLost) return;
  outputLost = true;
  tell(`error: standard output cannot be written: ${error.message}`);
}

function declare(
  command: Program,
  { details, parameters, examples }: Command,
  act: (values: Record<string, unknown>) => Promise<void>,
): void {
  const summary = command.summary();
  const sentence = `${capitalized(summary)}.`;
  command
    .description(details === undefined ? sentence : `${sentence} ${details}`)
    .showHelpAfterError(`See: parley ${command.name()} --help`)
    .addHelpText('after', ['\nExamples:', ...examples].join('\n  '));
  const readers = Object.entries(parameters).map(
    ([key, parameter]) => [key, parameter.addTo(command)] as const,
  );
  command.action(() => act(Object.fromEntries(readers.map(([key, read]) => [key, read()]))));
}
