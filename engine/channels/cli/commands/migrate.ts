import type { Migration } from '../../../api/parley.ts';
import { counted, show } from '../../../values/wording.ts';
import { defineCommand } from '../arguments/command.ts';
import { isInline, objectArgument } from '../arguments/json-argument.ts';
import { jsonOption, loadOptions, storeOption } from '../arguments/options.ts';
import { argument, flag, option, repeated } from '../arguments/parameters.ts';
import { existingStore } from '../arguments/store-target.ts';
import { loadTransform } from '../core/user-module.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit, usageError } from '../output/exit-status.ts';
import { withProgress } from '../output/progress.ts';
import { bold, indented, print, printJson } from '../output/terminal.ts';

export const migrate = defineCommand({
  details:
    "A run is moved if its journal replays on today's diagrams. Otherwise it is left, and the place where they part is shown.",
  parameters: {
    runs: argument('[run...]', 'if left out, every unfinished run of a process that is loaded'),
    process: option('--process <id>', 'only runs of this process'),
    rename: repeated('--rename <old=new>', 'an element or flow that has a new id, or a JSON map of them'),
    byPosition: flag('--by-position', 'move each run by where its tokens stand, whatever way they came'),
    transform: option('--transform <module>', "a module whose function `transform` gives a run's data anew"),
    dryRun: flag('--dry-run', 'say what would happen, and change nothing'),
    ...loadOptions,
    ...storeOption,
    ...jsonOption,
  },
  examples: [
    'parley migrate --diagrams flows/ --dry-run',
    'parley migrate RUN --diagrams flows/ --rename A_Review=A_Approve',
    'parley migrate --diagrams flows/ --by-position --transform to-cents.ts',
  ],
  async action(values, host) {
    const { process, byPosition, dryRun } = values;
    const transform =
      values.transform === undefined ? undefined : await loadTransform(values.transform, host);
    const runs = values.runs.length > 0 ? values.runs : undefined;
    const rename = Object.fromEntries((await Promise.all(values.rename.map(pairsIn))).flat()) as Record<
      string,
      string
    >;
    const migrations = await withEngine(
      host,
      { ...values, store: existingStore(values.store) },
      ({ parley }) =>
        withProgress('Migrating', (progress) =>
          parley.migrate({
            runs,
            process,
            rename,
            byPosition,
            transform,
            dryRun,
            onProgress: (done) => progress('Migrating', { done }),
          }),
        ),
    );
    const having = (wanted: Migration['outcome']): Migration[] =>
      migrations.filter(({ outcome }) => outcome === wanted);
    if (values.json) {
      printJson({ dryRun, migrations });
    } else if (migrations.length === 0) {
      print(
        'There is no unfinished run of these processes.',
        values.diagrams.length === 0 && ' Name the edited diagrams with --diagrams.',
      );
    } else {
      for (const { run, reason } of having('left'))
        print(bold(`run ${run} is left as it is:`), '\n', indented(reason!, '  '), '\n');
      const [moved, left, current] = [
        having('migrated').length,
        having('left').length,
        having('current').length,
      ];
      print(
        `${dryRun ? 'Would migrate' : 'Migrated'} ${counted(moved, 'run')}`,
        left > 0 && `, ${left} left`,
        current > 0 && `, ${current} up to date already`,
        '.',
      );
    }
    return having('left').length > 0 ? exit.failed : exit.ok;
  },
});

async function pairsIn(given: string): Promise<[string, unknown][]> {
  if (isInline(given) || !given.includes('='))
    return Object.entries((await objectArgument(given, '--rename'))!);
  const [, old, id] = /^\s*([^=\s]+)\s*=\s*([^=\s]+)\s*$/.exec(given) ?? [];
  if (old === undefined) throw usageError(`--rename: expected OLD=NEW, but found ${show(given)}.`);
  return [[old, id]];
}
