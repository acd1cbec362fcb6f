import { counted } from '../../../values/wording.ts';
import { defineCommand } from '../arguments/command.ts';
import { jsonOption, loadOptions } from '../arguments/options.ts';
import { argument, option } from '../arguments/parameters.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit } from '../output/exit-status.ts';
import { declareOutput, writeOutput } from '../output/output-files.ts';
import { withProgress } from '../output/progress.ts';
import { bold, oneLine, print, printJson, tell } from '../output/terminal.ts';

export const entries = defineCommand({
  details:
    'Each entry goes through decision-entry, and nobody is asked. The exit status is 1 if anything is found.',
  parameters: {
    folder: argument('<folder>', 'a folder of .json entries'),
    page: option('--page <file>', 'write an HTML page of the entries that can be published'),
    common: option('--common <file>', 'the real common.schema.json, in place of the stand-in'),
    diagrams: loadOptions.diagrams,
    handlers: loadOptions.handlers,
    ...jsonOption,
  },
  examples: ['parley entries atlas/', 'parley entries atlas/ --common common.schema.json --page atlas.html'],
  async action({ folder, page, common, json, ...setup }, host) {
    if (page !== undefined) await declareOutput(page, '--page');
    const surveyEntries = await host.entries();
    const survey = await withEngine(host, setup, ({ parley }) =>
      withProgress('Checking', (progress) =>
        surveyEntries(parley, folder, common, (done, total) => progress('Checking', { done, total })),
      ),
    );
    const { files, findings } = survey;
    const ok = findings.length === 0;
    if (json) {
      printJson({ ok, files, findings });
    } else {
      for (const { file, message } of findings) print(bold(file), ': ', oneLine(message));
      const summary = ok ? 'no faults' : counted(findings.length, 'finding');
      print(!ok && '\n', `Checked ${counted(files.length, 'entry', 'entries')}: ${summary}.`);
    }
    if (page !== undefined) {
      await writeOutput(page, '--page', await survey.page());
      tell(`Wrote ${page}.`);
    }
    return ok ? exit.ok : exit.failed;
  },
});
