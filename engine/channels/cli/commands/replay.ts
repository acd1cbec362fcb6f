import { InvalidArgumentError } from 'commander';
import { show } from '../../../values/wording.ts';
import { defineCommand } from '../arguments/command.ts';
import { checkStandardInputReadOnce, jsonHelp, objectArgument } from '../arguments/json-argument.ts';
import { jsonOption, loadOptions } from '../arguments/options.ts';
import { argument, flag, option, parsed, repeated } from '../arguments/parameters.ts';
import { loadSetup } from '../core/with-engine.ts';
import { exit } from '../output/exit-status.ts';
import { withProgress } from '../output/progress.ts';
import { print, printJson, red } from '../output/terminal.ts';
import { paintReport } from '../output/test-report.ts';

export const replay = defineCommand({
  details:
    'The recorded results stand in for handlers and judges, unless --live is given. Without --diagrams, the files that the journals name are read.',
  parameters: {
    files: argument('<file...>', 'journals, discussion records, or folders of them'),
    live: flag(
      '--live',
      "run today's handlers and judges; take only replies, messages and time from the recording",
    ),
    keepRecorded: repeated(
      '--keep-recorded <element>',
      "with --live: a step that keeps its recorded results, such as a model's",
    ),
    update: flag('--update', "write each recording that differs again, as today's run goes"),
    input: option('--input <json>', jsonHelp('the question that a bare record came from')),
    coverage: flag('--coverage', 'list the steps and flows that no recording passes'),
    minCoverage: parsed('--min-coverage <percent>', 'fail if the recordings cover less than this', (text) => {
      if (/^\d+(\.\d+)?%?$/.test(text) && parseFloat(text) <= 100) return parseFloat(text);
      throw new InvalidArgumentError(`Expected a number from 0 to 100, but found ${show(text)}.`);
    }),
    diagrams: loadOptions.diagrams,
    handlers: loadOptions.handlers,
    logLevel: loadOptions.logLevel,
    ...jsonOption,
  },
  examples: [
    'parley replay run.jsonl',
    'parley replay recordings/ --diagrams flows/ --min-coverage 100',
    'parley replay recordings/ --diagrams flows/ --handlers handlers.ts --live --update',
    'parley replay record.json --input question.json',
  ],
  async action(values, host) {
    const { files, live, keepRecorded, update, minCoverage } = values;
    checkStandardInputReadOnce(...files, values.input);
    const input = await objectArgument(values.input, '--input');
    const { options } = await loadSetup(host, values);
    const { replay: replayAll } = await import('../../../tools/replay/replay.ts');
    const { describeCoverage, describeResult, summarizeReplay } =
      await import('../../../tools/replay/describe-replay.ts');
    const report = await withProgress('Replaying', (progress) => {
      const onProgress = (done: number, total: number | undefined): void =>
        progress(total === undefined ? 'Reading' : 'Replaying', { done, total });
      return replayAll(files, { ...options, live, keepRecorded, update, input, onProgress }, host.bundled);
    });
    const { results, coverage } = report;
    const isThin = minCoverage !== undefined && coverage.percent < minCoverage;
    if (values.json) {
      printJson({
        ok: report.ok && !isThin,
        results: results.map((result) => ({ ...result, journal: undefined })),
        coverage,
      });
    } else {
      for (const result of results)
        if (result.outcome !== 'same') print(paintReport(describeResult(result)), '\n');
      if (values.coverage || minCoverage !== undefined)
        print(describeCoverage(coverage), isThin && red(`, which is less than ${minCoverage}%`));
      print(summarizeReplay(report));
    }
    if (results.some(({ outcome }) => outcome === 'unreadable')) return exit.usage;
    return report.ok && !isThin ? exit.ok : exit.failed;
  },
});
