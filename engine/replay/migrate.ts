import type { MigrateOptions, Migration } from '../api/parley.ts';
import { runIds } from '../calls/list.ts';
import { ParleyError } from '../errors.ts';
import type { Entry } from '../journal/entry.ts';
import { abridged, historyOf, type PlainEntry } from '../journal/history.ts';
import type { Catalog } from '../load/catalog.ts';
import type { Program } from '../load/program.ts';
import type { Source } from '../load/sources.ts';
import { headerOf, LiveRun } from '../run/live-run.ts';
import type { RunShelf } from '../run/run-shelf.ts';
import { isoTime } from '../values/iso-time.ts';
import { isObject } from '../values/json.ts';
import { checkKeys } from '../values/keys.ts';
import { didYouMean, show } from '../values/wording.ts';
import { carriedOver, locate, renamedIn, type Renames } from './addresses.ts';
import { parting, retrace, whereItRests } from './retrace.ts';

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
  if (process !== undefined) await shelf.programs.forEdited(process, (_, today) => today);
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

function checkRenames(renames: unknown, { library }: Catalog): void {
  const refuse = (message: string): never => {
    throw new ParleyError('INVALID_OPTION', `rename: ${message}`);
  };
  if (!isObject(renames))
    return refuse(`expected an object with old ids as keys, but found ${show(renames)}.`);
  const idsByProcess = [...library.processes.values()].map(
    ({ nodes, flows }) => new Set([...nodes.keys(), ...flows.keys()]),
  );
  for (const [old, id] of Object.entries(renames)) {
    const homes = idsByProcess.filter((ids) => ids.has(id as string));
    if (homes.length === 0) {
      const hint = didYouMean(
        typeof id === 'string' ? id : '',
        idsByProcess.flatMap((ids) => [...ids]),
      );
      refuse(`expected ${show(old)} to become an id in today's diagrams, but found ${show(id)}.${hint}`);
    }
    if (homes.every((ids) => ids.has(old))) {
      refuse(
        `expected ${show(old)} to be gone from today's diagram, but it is still there. An answer to the old step would reach it.`,
      );
    }
  }
}

/**
 * Today's program for a journal. Where this Parley binds nothing in a process, the run keeps its bindings and
 * schemas, so that no step falls open to outsiders because a module was left out.
 */
export async function todaysProgram(
  { programs, store }: RunShelf,
  journal: readonly Entry[],
  renames: Renames = {},
): Promise<{ program: Program; sources: readonly Source[] }> {
  const { process, bound, sources } = headerOf(journal);
  const ref = sources.find(({ kind }) => kind === 'schemas');
  const text = ref && (await store.source(ref.hash));
  const schemas = ref && text !== undefined ? { ...ref, text } : undefined;
  const edited = await programs.forEdited(
    process,
    (each, today) => (Object.keys(today).length > 0 ? today : carriedOver(bound, each, renames)),
    schemas,
  );
  const isStale =
    edited.program.settings.schemas.size === 0 &&
    Object.keys(renames).some((id) => text?.includes(`"${id}":`));
  if (isStale)
    throw new ParleyError(
      'DOES_NOT_REPLAY',
      "its schemas name a renamed element. Load today's, with the handlers.",
    );
  return edited;
}

/** Nothing, if somebody moved the run meanwhile. */
async function migrateRun(
  shelf: RunShelf,
  journal: readonly Entry[],
  renames: Renames,
  dryRun: boolean,
): Promise<Migration['outcome'] | undefined> {
  const { program, sources } = await todaysProgram(shelf, journal, renames);
  const essence = ({ sources: files, bound }: Program['pinned']): string =>
    JSON.stringify([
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

function renamed(entry: PlainEntry, program: Program, renames: Renames): PlainEntry {
  if (entry.type === 'started' && entry.startAt !== undefined) {
    return { ...entry, startAt: renamedIn(program.processes[0]!, entry.startAt, renames) };
  }
  if (!('request' in entry)) return entry;
  const { id: request, node } = locate(program, entry.request, renames);
  if (node && entry.type === 'faulted')
    return { ...entry, request, error: { ...entry.error, element: node.id } };
  if (!node || entry.type !== 'resolved' || !entry.choice) return { ...entry, request };
  const flows = (ids: readonly string[]): string[] => ids.map((id) => renamedIn(node.process, id, renames));
  const { choice, overruled } = entry;
  return {
    ...entry,
    request,
    choice: flows(choice),
    ...(overruled && { overruled: { ...overruled, choice: flows(overruled.choice) } }),
  };
}

/** Also makes sure that every token still waits where it did, and that no id comes to mean another request. */
function formerIdsOf(
  before: LiveRun,
  after: LiveRun,
  journal: readonly Entry[],
  renames: Renames,
): Record<string, string> {
  const { program } = after;
  const ids = new Map<string, string>();
  for (const { id, node, token, incident } of before.state.requests.values()) {
    const now = locate(program, id, renames).id;
    if (after.state.requests.has(now)) ids.set(id, now);
    // An event beside the token may be drawn out, and so may a step that nobody could get past.
    else if (token?.node === node && !incident)
      throw parting(program, now, `the run waits at ${show(id)}, but ${whereItRests(after)}`);
  }
  const earlier = [...(before.state.formerIds ?? [])].map(
    ([former, id]) => [former, ids.get(id) ?? id] as const,
  );
  const past = new Set(
    historyOf(journal).flatMap((entry) => (entry.type === 'opened' ? [entry.request] : [])),
  );
  const used = journal.flatMap((entry) =>
    entry.type === 'opened' && !past.has(entry.request) ? [entry.request] : [],
  );
  const retraced = new Set(
    after.unsaved.flatMap((entry) => (entry.type === 'opened' ? [entry.request] : [])),
  );
  const reused = [...used, ...earlier.map(([former]) => former)].find(
    (id) => !retraced.has(id) && locate(program, id).node,
  );
  if (reused !== undefined) {
    throw parting(
      program,
      reused,
      `the run has used the id ${show(reused)} for a step that was renamed since. Give the new step another id.`,
    );
  }
  return Object.fromEntries([...earlier, ...[...ids].filter(([id, now]) => id !== now)]);
}
