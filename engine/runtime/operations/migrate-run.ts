import type { Entry, Migrated } from '../../api/entry.ts';
import type { MigrateOptions, Migration } from '../../api/parley.ts';
import { journalFormat } from '../../journal/formats.ts';
import { abridged, historyOf } from '../../journal/migrations.ts';
import { isAboutAddress } from '../../journal/request-id.ts';
import { Obstacle } from '../../machine/reposition/counterparts.ts';
import type { Request } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { deliverKept } from '../actor/kept-messages.ts';
import { headerOf, LiveRun } from '../actor/live-run.ts';
import { resolverOf } from '../actor/resolver.ts';
import { Scheduler } from '../actor/scheduler.ts';
import type { Services } from '../actor/services.ts';
import type { Deployment } from '../deployment/deployment.ts';
import type { Renames } from '../deployment/locate.ts';
import { textsByHash } from '../deployment/sources.ts';
import { replayHistory } from '../offline/replay-history.ts';
import { checkData, transformed } from './migrated-data.ts';
import { formerIdsOf, renamed } from './renames.ts';
import { todaysDeployment } from './todays-deployment.ts';

/** A run that is about to be moved. */
interface Moving {
  readonly journal: readonly Entry[];
  readonly before: LiveRun;
  /** Today's. */
  readonly deployment: Deployment;
  readonly renames: Renames;
  readonly now: number;
}

/** `undefined` if somebody appended to the run meanwhile, so that it has to be tried again. */
export async function migrateRun(
  services: Services,
  journal: readonly Entry[],
  { rename: renames = {}, byPosition, transform, dryRun }: MigrateOptions,
): Promise<Migration['outcome'] | undefined> {
  const { deployment, sources } = await todaysDeployment(services, journal, journalFormat, renames);
  if (fingerprint(deployment.pinned) === fingerprint(headerOf(journal))) return 'current';
  const before = await services.runs.replay(journal);
  await checkAtRest(services, before);
  const move = { journal, before, deployment, renames, now: services.settings.clock.now() };
  const run = byPosition ? repositioned(move) : await replayed(move);
  const update = transform && !run.state.outcome && (await transformed(run, journal, transform));
  if (update) run.append(update, move.now);
  checkData(run, journal, renames, transform !== undefined);
  settleEvents(run, move.now);
  if (dryRun) return 'migrated';
  await services.store.keepSources(textsByHash(sources));
  return (await services.runs.save(run)) ? 'migrated' : undefined;
}

function fingerprint({ format, sources, bound }: Deployment['pinned']): string {
  return JSON.stringify([
    format,
    sources.map(({ hash }) => hash).sort(),
    Object.entries(bound).map(([id, slots]) => [
      id,
      Object.entries(slots).sort(([one], [other]) => one.localeCompare(other)),
    ]),
  ]);
}

/** The run as it would be, had it begun on today's diagrams. */
async function replayed(move: Moving): Promise<LiveRun> {
  const { journal, before, deployment, renames } = move;
  const history = historyOf(journal).map((entry) => renamed(entry, deployment, renames));
  const after = await replayHistory(deployment, history);
  const { startAt } = headerOf(after.unsaved);
  const entry = entryFor(move, {
    ...(startAt !== undefined && { startAt }),
    history: abridged(after.unsaved, journal),
    formerIds: formerIdsOf(before, after, journal, renames),
  });
  const run = LiveRun.replay(deployment, [...journal, entry]);
  run.unsaved = [entry];
  return run;
}

function repositioned(move: Moving): LiveRun {
  const { before, deployment, renames, now } = move;
  try {
    const run = before.repositioned(deployment, renames, now);
    const formerIds = Object.fromEntries(run.state.formerIds!);
    run.unsaved.unshift(entryFor(move, { history: [], formerIds, byPosition: { rename: renames } }));
    return run;
  } catch (thrown) {
    throw thrown instanceof Obstacle ? new ParleyError('DOES_NOT_REPLAY', thrown.message) : thrown;
  }
}

/**
 * Computes correlation keys, without which `publish` cannot find the run. It also tests conditional events and
 * delivers what `send` has kept, as no worker would wake the run for those. All other work is left to a worker.
 */
function settleEvents(run: LiveRun, now: number): void {
  const holds = (request: Request): boolean =>
    !isAboutAddress(request.purpose) && resolverOf(run.deployment, request) !== 'watch';
  const scheduler = new Scheduler(run, holds, () => now);
  let hasMore = true;
  while (hasMore) hasMore = !scheduler.toRest() || deliverKept(run, now);
}

function entryFor(
  { journal, deployment, now }: Moving,
  fields: Pick<Migrated, 'startAt' | 'history' | 'formerIds' | 'byPosition'>,
): Entry {
  const { sources, bound } = deployment.pinned;
  return {
    seq: journal.length + 1,
    at: isoTime(now),
    type: 'migrated',
    format: journalFormat,
    sources,
    bound,
    ...fields,
  };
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
