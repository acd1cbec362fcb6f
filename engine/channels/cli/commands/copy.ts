import { existsSync, statSync } from 'node:fs';
import { isUrl, withoutPassword } from '../../../values/store-address.ts';
import { counted } from '../../../values/wording.ts';
import { defineCommand } from '../arguments/command.ts';
import { jsonOption } from '../arguments/options.ts';
import { argument } from '../arguments/parameters.ts';
import { existingStore } from '../arguments/store-target.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit, usageError } from '../output/exit-status.ts';
import { withProgress } from '../output/progress.ts';
import { print, printJson, red, tell } from '../output/terminal.ts';

/** One that is not there yet is known by its closing slash. */
function isFolder(place: string): boolean {
  if (isUrl(place)) return false;
  return /[\\/]$/.test(place) || (existsSync(place) && statSync(place).isDirectory());
}

export const copy = defineCommand({
  details:
    'Stop the programs that use the first store. Run it again to finish a copy that was interrupted, or to bring one up to date.',
  parameters: {
    from: argument('<from>', 'a SQLite file, a postgres:// URL or a folder/; it is left as it is'),
    to: argument('<to>', 'the same; it may hold runs already'),
    ...jsonOption,
  },
  examples: [
    'parley copy .parley/runs.db postgres://parley@localhost/parley',
    'parley copy .parley/runs.db runs/',
  ],
  async action({ from, to, json }, host) {
    const refused: { run: string; code: string; message: string }[] = [];
    if (isFolder(from) && !existsSync(from))
      throw usageError(`${from}: expected a folder of journals, but found no such folder.`);
    const { copied, skipped } = await withEngine(
      host,
      { store: isFolder(from) ? undefined : existingStore(from, 'Name the store to copy from first.') },
      (engine) =>
        withProgress('Copying', (progress) =>
          engine.copyRuns({
            from: isFolder(from) ? { folder: from } : undefined,
            to: isFolder(to) ? { folder: to } : to,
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
