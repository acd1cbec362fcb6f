import { defineCommand } from '../arguments/command.ts';
import { loadOptions, storeOption } from '../arguments/options.ts';
import { argument, option } from '../arguments/parameters.ts';
import { existingStore } from '../arguments/store-target.ts';
import { exit, usageError } from '../output/exit-status.ts';
import { declareOutput, writeOutput } from '../output/output-files.ts';
import { tell, warn } from '../output/terminal.ts';

export const report = defineCommand({
  details:
    'One recording or a stored run shows its path and its exchange. Several recordings show their coverage. ' +
    "Recordings are replayed on today's diagrams, and one that differs is drawn as far as it fits, with a warning. " +
    'A diagram without layout is laid out automatically, without its lanes.',
  parameters: {
    subjects: argument(
      '[file...]',
      'journals, records, diagrams, folders of them, or the name of a bundled process',
    ),
    run: option('--run <id>', 'a run in the store, in place of files'),
    out: option('--out <file>', 'where the page goes; report.html if left out'),
    diagrams: loadOptions.diagrams,
    ...storeOption,
  },
  examples: [
    'parley report run.jsonl',
    'parley report recordings/ --diagrams flows/ --out coverage.html',
    'parley report --run RUN --store runs.db',
    'parley report flows/',
  ],
  async action({ subjects, run, out = 'report.html', store, ...values }, host) {
    const isEmpty = subjects.length + values.diagrams.length === 0;
    if (isEmpty === (run === undefined)) {
      throw usageError(
        `expected recordings, diagrams or --run, but found ${isEmpty ? 'none' : 'files and --run together'}.`,
      );
    }
    await declareOutput(out, '--out');
    const { ofDiagrams, ofRecordings, ofStoredRun, sortSubjects } = await import('../core/report-content.ts');
    const { recordings, names, ...sorted } = await sortSubjects(subjects, host);
    const diagrams = [...sorted.diagrams, ...values.diagrams];
    const content =
      run !== undefined
        ? await ofStoredRun(host, existingStore(store), run)
        : recordings.length > 0
          ? await ofRecordings(host, recordings, diagrams)
          : await ofDiagrams(host, diagrams, names);
    for (const remark of content.remarks ?? []) warn(remark);
    await writeOutput(out, '--out', await (await host.web()).reportHtml(content));
    tell(`Wrote ${out}.`);
    return exit.ok;
  },
});
