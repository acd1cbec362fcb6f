import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ProcessInfo } from '../../../api/parley.ts';
import type { Invariants } from '../../../api/testing.ts';
import type { PathFinding } from '../../../tools/explore/exploration.ts';
import { defineCommand } from '../arguments/command.ts';
import { jsonOption, loadOptions } from '../arguments/options.ts';
import { flag, option, wholeNumber } from '../arguments/parameters.ts';
import { chooseProcess, processParameters, sortTargets } from '../arguments/process-choice.ts';
import { inputFor, inputOptions, readInput } from '../arguments/start-run.ts';
import { commandLine, flags } from '../core/next-commands.ts';
import { loadSetup } from '../core/with-engine.ts';
import { exit } from '../output/exit-status.ts';
import { writeOutput } from '../output/output-files.ts';
import { withProgress } from '../output/progress.ts';
import { print, printJson } from '../output/terminal.ts';
import { paintReport } from '../output/test-report.ts';

export const explore = defineCommand({
  details:
    'It tries every branch, kind of reply, timer and error event, and writes a moves file for each finding. A handlers module may export "invariants".',
  parameters: {
    ...processParameters,
    ...inputOptions,
    live: flag('--live', 'also run the handlers and judges that are not marked pure, many times over'),
    maxLoops: wholeNumber(
      '--max-loops <count>',
      'how often a path may come back to a step in a new state; 10 if left out',
    ),
    maxStates: wholeNumber('--max-states <count>', 'the most states to visit; 20000 if left out'),
    complete: flag('--complete', 'also fail if the search was cut short'),
    out: option('--out <folder>', 'where the moves files go; .parley/findings if left out'),
    ...loadOptions,
    ...jsonOption,
  },
  examples: [
    'parley explore flows/deploy.bpmn',
    'parley explore flows/ --process Process_Deploy --handlers handlers.ts',
    'parley explore discussion --input question.json',
  ],
  async action(values, host) {
    const { startAt, live, maxLoops, maxStates, diagrams, handlers, missingCalls } = values;
    const out = values.out ?? join('.parley', 'findings');
    const targets = sortTargets(values.targets, host);
    const input = await readInput(values.input);
    const { options, module } = await loadSetup(host, {
      ...values,
      diagrams: [...targets.paths, ...diagrams],
    });
    const invariants = module.exports.invariants as Invariants | undefined;
    const choose = (loaded: readonly ProcessInfo[]): { process: string; input?: object } => {
      const process = chooseProcess({ processes: () => loaded }, targets, values.process);
      return { process: process.id, input: inputFor(process, input) };
    };
    const { explore: exploreAll } = await import('../../../tools/explore/explore.ts');
    const { describeFinding, summarizeExploration } =
      await import('../../../tools/explore/describe-exploration.ts');
    const exploration = await withProgress('Exploring', (progress) => {
      const onProgress = (done: number): void => progress('Exploring, states:', { done });
      return exploreAll(
        choose,
        { ...options, startAt, invariants, live, maxLoops, maxStates, onProgress },
        host.bundled,
      );
    });

    const loading = flags({
      diagrams,
      handlers,
      pure: exploration.leavesOut,
      'missing-calls': missingCalls,
    });
    const findings: (PathFinding & { file?: string; command?: string })[] = [];
    for (const [index, finding] of exploration.findings.entries()) {
      const file = join(out, `${exploration.process}-${index + 1}-${finding.kind}.json`);
      const command = commandLine('run', values.targets, [...loading, '--moves', file]);
      if (finding.moves) await writeMoves(out, file, finding);
      findings.push(finding.moves ? { ...finding, file, command } : finding);
    }
    if (values.json) {
      printJson({ ...exploration, findings });
    } else {
      for (const finding of findings) print(paintReport(describeFinding(finding, finding.command)), '\n');
      print(summarizeExploration(exploration));
    }
    return findings.length > 0 || (values.complete && !exploration.isComplete) ? exit.failed : exit.ok;
  },
});

async function writeMoves(folder: string, file: string, { moves }: PathFinding): Promise<void> {
  // If the folder cannot be made, writing into it says why.
  await mkdir(folder, { recursive: true }).catch(() => undefined);
  await writeOutput(
    file,
    '--out',
    `[\n${moves!.map((move) => `  ${JSON.stringify(move)}`).join(',\n')}\n]\n`,
  );
}
