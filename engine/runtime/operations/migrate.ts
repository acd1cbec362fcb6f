import type { Entry } from '../../api/entry.ts';
import type { MigrateOptions, Migration } from '../../api/parley.ts';
import { journalFormat } from '../../journal/formats.ts';
import { abridged, historyOf } from '../../journal/migrations.ts';
import { affectsAllRuns, messageOf, ParleyError } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { checkKeys } from '../../values/keys.ts';
import { show } from '../../values/wording.ts';
import { headerOf, LiveRun } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';
import type { Deployment } from '../deployment/deployment.ts';
import type { LoadedDefinitions } from '../deployment/loaded-definitions.ts';
import type { Renames } from '../deployment/locate.ts';
import { replayHistory } from '../offline/replay-history.ts';
import { runIds } from './list.ts';
import { checkRenames, formerIdsOf, renamed } from './renames.ts';
import { todaysDeployment } from './todays-deployment.ts';

export async function migrate(
  services: Services,
  loaded: LoadedDefinitions,
  options: MigrateOptions,
): Promise<Migration[]> {
  checkKeys(options, ['runs', 'process', 'rename', 'dryRun', 'onProgress'], 'migrate');
  const { runs, process, rename = {}, dryRun = false } = options;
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
        outcome = await migrateRun(services, await services.runs.history(run), rename, dryRun);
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

/** `undefined` if somebody appended to the run meanwhile, so that it has to be tried again. */
async function migrateRun(
  services: Services,
  journal: readonly Entry[],
  renames: Renames,
  dryRun: boolean,
): Promise<Migration['outcome'] | undefined> {
  const { deployment, sources } = await todaysDeployment(services, journal, journalFormat, renames);
  const fingerprint = ({ format, sources: files, bound }: Deployment['pinned']): string =>
    JSON.stringify([
      format,
      files.map(({ hash }) => hash).sort(),
      Object.entries(bound).map(([id, slots]) => [
        id,
        Object.entries(slots).sort(([one], [other]) => one.localeCompare(other)),
      ]),
    ]);
  if (fingerprint(deployment.pinned) === fingerprint(headerOf(journal))) return 'current';
  const before = await services.runs.replay(journal);
  await checkAtRest(services, before);
  const after = await replayHistory(
    deployment,
    historyOf(journal).map((entry) => renamed(entry, deployment, renames)),
  );
  const entry: Entry = {
    seq: journal.length + 1,
    at: isoTime(services.settings.clock.now()),
    type: 'migrated',
    format: journalFormat,
    ...(headerOf(after.unsaved).startAt !== undefined && { startAt: headerOf(after.unsaved).startAt }),
    sources: deployment.pinned.sources,
    bound: deployment.pinned.bound,
    history: abridged(after.unsaved, journal),
    formerIds: formerIdsOf(before, after, journal, renames),
  };
  if (dryRun) return 'migrated';
  await services.store.keepSources(new Map(sources.map(({ hash, text }) => [hash, text])));
  const run = LiveRun.replay(deployment, [...journal, entry]);
  run.unsaved = [entry];
  return (await services.runs.save(run)) ? 'migrated' : undefined;
}

/** A running handler's result is checked against the diagram that it began on, so it must not arrive on another. */
async function checkAtRest({ store }: Services, { state }: LiveRun): Promise<void> {
  if (state.outcome) throw new ParleyError('RUN_FINISHED', `it has finished: it is ${state.outcome.status}.`);
  for (const { id, worker } of state.requests.values()) {
    if (worker !== undefined && (await store.isAlive(worker))) {
      throw new ParleyError(
        'DOES_NOT_REPLAY',
        `the step ${id} is being worked on. Migrate again once the run rests.`,
      );
    }
  }
}
