import type { MigrateOptions, Migration } from '../../api/parley.ts';
import { journalFormat } from '../../journal/formats.ts';
import { affectsAllRuns, messageOf, ParleyError } from '../../values/errors.ts';
import { checkKeys } from '../../values/keys.ts';
import { show } from '../../values/wording.ts';
import type { Services } from '../actor/services.ts';
import type { LoadedDefinitions } from '../deployment/loaded-definitions.ts';
import { runIds } from './list.ts';
import { migrateRun } from './migrate-run.ts';
import { checkRenames } from './renames.ts';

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
    throw new ParleyError('INVALID_OPTION', `transform: expected a function, but found ${show(transform)}.`);
  checkRenames(rename, loaded);
  if (runs !== undefined && !Array.isArray(runs))
    throw new ParleyError('INVALID_OPTION', `runs: expected a list of ids, but found ${show(runs)}.`);
  if (process !== undefined)
    await services.deployments.forEdited({ process, format: journalFormat }, (_, today) => today);
  // A wrong id is refused before any run is moved.
  for (const id of options.runs ?? []) await services.runs.head(id);

  const migrations: Migration[] = [];
  for await (const run of runIds(services, options.runs, {
    process,
    statuses: ['running', 'waiting', 'incident'],
  })) {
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
