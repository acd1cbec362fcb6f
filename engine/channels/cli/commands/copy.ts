import { defineCommand } from '../arguments/command.ts';
import { jsonOption } from '../arguments/options.ts';
import { argument } from '../arguments/parameters.ts';
import { existingStore, withoutPassword } from '../arguments/store-target.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit } from '../output/exit-status.ts';
import { withProgress } from '../output/progress.ts';
import { print, printJson, red, tell } from '../output/terminal.ts';
import { counted } from '../output/time-words.ts';

export const copy = defineCommand({
  name: 'copy',
  summary: 'copy every run to another store',
  details:
    'Stop the programs that use the first store. Run it again to finish a copy that was interrupted, or to bring one up to date.',
  parameters: {
    from: argument('<from>', 'a SQLite file or a postgres:// URL; it is left as it is'),
    to: argument('<to>', 'the same; it may hold runs already'),
    ...jsonOption,
  },
  examples: ['parley copy .parley/runs.db postgres://parley@localhost/parley'],
  async action({ from, to, json }, host) {
    const refused: { run: string; code: string; message: string }[] = [];
    const { copied, skipped } = await withEngine(
      host,
      { store: existingStore(from, 'Name the store to copy from first.') },
      (engine) =>
        withProgress('Copying', (progress) =>
          engine.copyRuns({
            to,
            onProgress: (done) => progress('Copying', { done }),
            onRefused(run, { code, message }) {
              refused.push({ run, code, message });
              tell(red('not copied: '), message.includes(run) ? message : `run ${run}: ${message}`);
            },
          }),
        ),
    );
    if (json) printJson({ copied, skipped, refused });
    else {
      print(
        `Copied ${counted(copied, 'run')} to ${withoutPassword(to)}.`,
        skipped > 0 && ` It had ${skipped} already.`,
        refused.length > 0 && ` ${refused.length} could not be copied.`,
      );
    }
    return refused.length > 0 ? exit.failed : exit.ok;
  },
});
