import type { MigrateOptions, Migration } from '../../api/parley.ts';
import { unfinishedStatuses } from '../../api/run.ts';
import { journalFormat } from '../../journal/formats.ts';
import { affectsAllRuns, messageOf } from '../../values/errors.ts';
import { checkKeys } from '../../values/keys.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import type { Services } from '../actor/services.ts';
import type { LoadedDefinitions } from '../deployment/loaded-definitions.ts';
import { migrateRun } from './migrate-run.ts';
import { checkRenames } from './renames.ts';
import { runIds } from './run-ids.ts';

export async function migrate(
  services: Services,
  loaded: LoadedDefinitions,
  options: MigrateOptions,
): Promise<Migration[]> {
  checkKeys(
    options,
    ['runs', 'process', 'rename', 'byPosition', 'transform', 'dryRun', 'onProgress'],
    'migrate',
  );
  const { runs, process, rename = {}, transform } = options;
  if (transform !== undefined && typeof transform !== 'function')
    refuseOption('transform', 'a function', transform);
  checkRenames(rename, loaded);
  if (runs !== undefined && !Array.isArray(runs)) refuseOption('runs', 'a list of ids', runs);
  if (process !== undefined)
    await services.deployments.forEdited({ process, format: journalFormat }, (_, today) => today);
  // A wrong id is refused before any run is moved.
  for (const id of options.runs ?? []) await services.runs.head(id);

  const migrations: Migration[] = [];
  for await (const run of options.runs ?? runIds(services, { process, statuses: unfinishedStatuses })) {
    let about = { run, process: '' };
    try {
      about = { run, process: (await services.runs.head(run)).process };
      for (let outcome: Migration['outcome'] | undefined; outcome === undefined;) {
        if (runs === undefined && !loaded.definitions.processes.has(about.process)) break;
        outcome = await migrateRun(services, await services.runs.history(run), options);
        if (outcome) migrations.push({ ...about, outcome });
      }
    } catch (thrown) {
      if (affectsAllRuns(thrown)) throw thrown;
      migrations.push({ ...about, outcome: 'left', reason: messageOf(thrown) });
    }
    options.onProgress?.(migrations.length);
  }
  return migrations;
}
