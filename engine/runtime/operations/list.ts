import { createHash } from 'node:crypto';
import type { RunFilter, RunPage } from '../../api/parley.ts';
import {
  finalStatuses,
  unfinishedStatuses,
  type OpenRequest,
  type Run,
  type RunStatus,
} from '../../api/run.ts';
import type { Position, RunQuery } from '../../store/contract/listings.ts';
import { memoized } from '../../values/collections.ts';
import { charactersIn } from '../../values/data-size.ts';
import { affectsAllRuns } from '../../values/errors.ts';
import { addDuration, parseDuration } from '../../values/iso-time.ts';
import { checkKeys } from '../../values/keys.ts';
import type { Party } from '../../values/party.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { isSameParty } from '../../values/same-party.ts';
import { didYouMean, foldName, listOf } from '../../values/wording.ts';
import { isUnknownRun } from '../actor/journal-reader.ts';
import { withData } from '../actor/run-view.ts';
import type { Services } from '../actor/services.ts';
import { selection, type Selection } from './list-selection.ts';
import { runTest, troubledStatuses } from './run-search.ts';

export const runStatuses: readonly RunStatus[] = [...unfinishedStatuses, ...finalStatuses];

/** Runs on one page of a listing. */
const longestPage = 1_000;
/** A store has no index for a search, so each of these runs is read. */
export const mostSearched = 1_000;
/** Characters on one page of runs. A page that reaches this ends early, with `next`. */
const mostCharactersPerPage = 100_000_000;
/** Each holds a snapshot and a page of its journal. */
const readsAtOnce = 10;

export async function getRun(services: Services, id: string, { data = false } = {}): Promise<Run> {
  if (typeof data !== 'boolean') refuseOption('data', 'true or false', data);
  return services.runs.read(id, (run) => (data ? withData(run.view(), run.state) : run.view()));
}

/** With a `reader`, only the runs that they may see. */
export async function listRuns(services: Services, filter: RunFilter, reader?: Party): Promise<RunPage> {
  return readPage(services, ...planOf(services, filter, reader));
}

/** Changes whenever one of the first `reach` runs that the store lists for a filter moves, comes or goes. No run is read. */
export async function listingVersion(
  services: Services,
  filter: RunFilter,
  reach: number,
  reader?: Party,
): Promise<string> {
  const [query] = planOf(services, filter, reader);
  // Runs that every party's listing finds may turn out to be hidden, and the page then reaches further.
  const doubtful = query.parties
    ? await services.store.list({ ...query, parties: [], limit: longestPage })
    : [];
  const ids = (await services.store.list({ ...query, limit: reach + doubtful.length })).map(({ id }) => id);
  return `${await services.store.countEntries(ids)} ${createHash('sha256').update(ids.join()).digest('base64')}`;
}

/** See `Engine.pageVersion`. What `authorize` allows and what needs attention change while no run moves. */
export async function pageVersion(
  services: Services,
  filter: RunFilter,
  reader?: Party,
): Promise<string | undefined> {
  if (filter.needsAttention || services.settings.team.authorize) return undefined;
  // Any number of another party's runs may be hidden from the reader, so there is no telling how far a page reaches.
  if (reader && filter.openTo && !isSameParty(filter.openTo, reader)) return undefined;
  // Twice the page, for runs that cannot be read and are left out.
  return listingVersion(services, filter, 2 * planOf(services, filter, reader)[0].limit, reader);
}

function planOf(services: Services, filter: RunFilter, reader: Party | undefined): [RunQuery, Page] {
  checkKeys(
    filter,
    [
      'status',
      'process',
      'lane',
      'openTo',
      'olderThan',
      'inbox',
      'search',
      'needsAttention',
      'limit',
      'after',
    ],
    'runs',
  );
  const { status, process, lane, olderThan, inbox, limit = 50, after } = filter;
  const statuses = status === undefined ? undefined : [...new Set([status].flat())];
  for (const each of statuses ?? []) {
    if (!runStatuses.includes(each))
      refuseOption('status', listOf(runStatuses), each, didYouMean(String(each), runStatuses));
  }
  if (!Number.isInteger(limit) || limit < 1 || limit > longestPage)
    refuseOption('limit', `a whole number from 1 to ${longestPage}`, limit);
  for (const [name, text] of Object.entries({ process, lane })) {
    if (text !== undefined && typeof text !== 'string') refuseOption(name, 'text', text);
  }
  const fits = runTest(filter, services.settings.clock.now());
  const mostRead = fits ? mostSearched : limit;
  const { parties, view } = selection(services, filter.openTo, reader);
  const query: RunQuery = {
    parties,
    statuses: filter.needsAttention ? troubledStatuses(statuses) : statuses,
    process,
    lane: lane === undefined ? undefined : foldName(lane),
    updatedUntil: olderThan === undefined ? undefined : timeAgo(services, olderThan),
    order: inbox ? 'inbox' : 'latest',
    after: after === undefined ? undefined : positionIn(after),
    limit: mostRead + 1,
  };
  return [query, { view, fits, limit }];
}

interface Page extends Pick<Selection, 'view'> {
  readonly fits: ((run: Run) => boolean) | undefined;
  readonly limit: number;
}

/**
 * A page ends early where its runs are very large, or a search has read as many as it may. Runs that `view` hides
 * count for nothing, and `next` never names one.
 */
async function readPage(services: Services, query: RunQuery, { view, fits, limit }: Page): Promise<RunPage> {
  const runs: Run[] = [];
  let [read, characters, next] = [0, 0, ''];
  for await (const [{ rank, id }, run] of viewsOf(services, query, view)) {
    characters += charactersOf(run);
    const isWanted = fits?.(run) ?? true;
    const isOver = read === mostSearched || (characters > mostCharactersPerPage && read > 0);
    if (isOver || (isWanted && runs.length === limit)) return { runs, next };
    if (isWanted) runs.push(run);
    read++;
    next = `${rank}.${id}`;
  }
  return { runs };
}

const charactersOfFrozen = memoized((request: OpenRequest) => charactersIn(request));

/** A run with many open requests gives the same frozen ones each time, and those are measured once. */
function charactersOf(run: Run): number {
  if (!Object.isFrozen(run.open[0] ?? {})) return charactersIn(run);
  return run.open.reduce((sum, each) => sum + charactersOfFrozen(each), charactersIn({ ...run, open: [] }));
}

async function* viewsOf(
  services: Services,
  query: RunQuery,
  view: Selection['view'],
): AsyncGenerator<[Position, Run]> {
  for (let { after, limit } = query; ; limit = Math.min(2 * limit, longestPage)) {
    const found = await services.store.list({ ...query, after, limit });
    for (let from = 0; from < found.length; from += readsAtOnce) {
      const batch = found.slice(from, from + readsAtOnce);
      const runs = await Promise.all(batch.map((position) => listed(services, position, view)));
      for (const [index, run] of runs.entries()) if (run) yield [batch[index]!, run];
    }
    if (found.length < limit) return;
    after = found.at(-1);
  }
}

/** One run that cannot be read must not hide the others for ever: it is logged and left out. */
async function listed(
  services: Services,
  position: Position,
  view: Selection['view'],
): Promise<Run | undefined> {
  try {
    return await services.runs
      .read(position.id, async (run) => {
        // This only spares later listings the run, so a store that cannot be written does without.
        const indexing =
          position.lacksParties && services.store.setParties(run.row, run.seq).catch(() => undefined);
        return (await Promise.all([view(run), indexing]))[0];
      })
      .catch(skipIfPruned);
  } catch (error) {
    if (affectsAllRuns(error)) throw error;
    services.logFailure(error, position.id);
    return undefined;
  }
}

export function skipIfPruned(error: unknown): undefined {
  if (isUnknownRun(error)) return undefined;
  throw error;
}

export function timeAgo({ settings }: Services, olderThan: string): number {
  const duration = typeof olderThan === 'string' ? parseDuration(olderThan) : undefined;
  if (duration === undefined) refuseOption('olderThan', 'an ISO 8601 duration such as "P7D"', olderThan);
  return Math.floor(addDuration(settings.clock.now(), duration, -1));
}

function positionIn(after: string): Position {
  const [, rank, id] =
    /^(-?\d{1,16})\.([\w-]+)$/.exec(after) ?? refuseOption('after', 'the "next" of the page before', after);
  return { rank: Number(rank), id: id! };
}
