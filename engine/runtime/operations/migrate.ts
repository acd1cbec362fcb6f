import type { MigrateOptions, Migration } from '../../api/parley.ts';
import { runIds } from './list.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Entry } from '../../api/entry.ts';
import { journalFormat } from '../../journal/formats.ts';
import { abridged, historyOf } from '../../journal/migrations.ts';
import type { Catalog } from '../deployment/loaded-definitions.ts';
import type { Program } from '../deployment/deployment.ts';
import { headerOf, LiveRun } from '../actor/live-run.ts';
import type { RunShelf } from '../actor/run-repository.ts';
import { isoTime } from '../../values/iso-time.ts';
import { checkKeys } from '../../values/keys.ts';
import { show } from '../../values/wording.ts';
import type { Renames } from '../deployment/locate.ts';
import { checkRenames, formerIdsOf, renamed } from './renames.ts';
import { retrace } from '../offline/retrace.ts';
import { todaysProgram } from './todays-deployment.ts';

export async function migrate(
  shelf: RunShelf,
  catalog: Catalog,
  options: MigrateOptions,
): Promise<Migration[]> {
  checkKeys(options, ['runs', 'process', 'rename', 'dryRun', 'onProgress'], 'migrate');
  const { runs, process, rename = {}, dryRun = false } = options;
  checkRenames(rename, catalog);
  if (runs !== undefined && !Array.isArray(runs))
    throw new ParleyError('INVALID_OPTION', `runs: expected a list of ids, but found ${show(runs)}.`);
  if (process !== undefined)
    await shelf.programs.forEdited({ process, format: journalFormat }, (_, today) => today);
  // A wrong id is refused before any run is moved.
  for (const id of options.runs ?? []) await shelf.journal(id, 2 ** 31 - 1);

  const migrations: Migration[] = [];
  for await (const run of runIds(shelf, options.runs, {
    process,
    statuses: ['running', 'waiting', 'incident'],
  })) {
    let about = { run, process: '' };
    try {
      for (let outcome: Migration['outcome'] | undefined; outcome === undefined;) {
        const journal = await shelf.journal(run);
        about = { run, process: headerOf(journal).process };
        if (runs === undefined && !catalog.library.processes.has(about.process)) break;
        outcome = await migrateRun(shelf, journal, rename, dryRun);
        if (outcome) migrations.push({ ...about, outcome });
      }
    } catch (thrown) {
      if (
        !(thrown instanceof ParleyError) ||
        (thrown.code.startsWith('STORE_') && thrown.code !== 'STORE_DAMAGED')
      )
        throw thrown;
      migrations.push({ ...about, outcome: 'left', reason: thrown.message });
    }
    options.onProgress?.(migrations.length);
  }
  return migrations;
}

/** Nothing, if somebody moved the run meanwhile. */
async function migrateRun(
  shelf: RunShelf,
  journal: readonly Entry[],
  renames: Renames,
  dryRun: boolean,
): Promise<Migration['outcome'] | undefined> {
  const { program, sources } = await todaysProgram(shelf, journal, journalFormat, renames);
  const essence = ({ format, sources: files, bound }: Program['pinned']): string =>
    JSON.stringify([
      format,
      files.map(({ hash }) => hash).sort(),
      Object.entries(bound).map(([id, slots]) => [
        id,
        Object.entries(slots).sort(([one], [other]) => one.localeCompare(other)),
      ]),
    ]);
  if (essence(program.pinned) === essence(headerOf(journal))) return 'current';
  const before = await shelf.replay(journal);
  await checkAtRest(shelf, before);
  const after = await retrace(
    program,
    historyOf(journal).map((entry) => renamed(entry, program, renames)),
  );
  const entry: Entry = {
    seq: journal.length + 1,
    at: isoTime(shelf.settings.clock.now()),
    type: 'migrated',
    format: journalFormat,
    ...(headerOf(after.unsaved).startAt !== undefined && { startAt: headerOf(after.unsaved).startAt }),
    sources: program.pinned.sources,
    bound: program.pinned.bound,
    history: abridged(after.unsaved, journal),
    formerIds: formerIdsOf(before, after, journal, renames),
  };
  if (dryRun) return 'migrated';
  await shelf.store.keepSources(new Map(sources.map(({ hash, text }) => [hash, text])));
  const run = LiveRun.replay(program, [...journal, entry]);
  run.unsaved = [entry];
  return (await shelf.save(run)) ? 'migrated' : undefined;
}

/** What a step in flight returns has been checked against the diagram that it began on. */
async function checkAtRest({ store }: RunShelf, { state }: LiveRun): Promise<void> {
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
