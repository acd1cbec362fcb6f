import type { RunFilter, RunPage } from '../../api/parley.ts';
import type { Run, RunStatus } from '../../api/run.ts';
import type { Position, RunQuery } from '../../store/contract/listings.ts';
import { charactersIn } from '../../values/data-size.ts';
import { affectsAllRuns, ParleyError } from '../../values/errors.ts';
import { addDuration, parseDuration } from '../../values/iso-time.ts';
import { checkKeys } from '../../values/keys.ts';
import { didYouMean, foldName, listOf } from '../../values/wording.ts';
import { withData } from '../actor/run-view.ts';
import type { Services } from '../actor/services.ts';
import { refuse, runTest, troubledStatuses } from './run-search.ts';

export const runStatuses: readonly RunStatus[] = [
  'running',
  'waiting',
  'incident',
  'ended',
  'failed',
  'cancelled',
  'stuck',
];

const longestPage = 1_000;
/** A store has no index for a search, so each of these runs is read. */
const mostSearched = 1_000;
const mostCharactersPerPage = 100_000_000;
/** Each holds a snapshot and a page of its journal. */
const readsAtOnce = 10;

export async function getRun(services: Services, id: string, { data = false } = {}): Promise<Run> {
  if (typeof data !== 'boolean') refuse('data', 'true or false', data);
  const run = await services.runs.take(id);
  services.runs.putBack(run);
  return data ? withData(run.view(), run.state) : run.view();
}

export async function listRuns(services: Services, filter: RunFilter): Promise<RunPage> {
  checkKeys(
    filter,
    ['status', 'process', 'lane', 'olderThan', 'inbox', 'search', 'needsAttention', 'limit', 'after'],
    'runs',
  );
  const { status, process, lane, olderThan, inbox, limit = 50, after } = filter;
  const statuses = status === undefined ? undefined : [...new Set([status].flat())];
  for (const each of statuses ?? []) {
    if (!runStatuses.includes(each))
      refuse('status', listOf(runStatuses), each, didYouMean(String(each), runStatuses));
  }
  if (!Number.isInteger(limit) || limit < 1 || limit > longestPage)
    refuse('limit', `a whole number from 1 to ${longestPage}`, limit);
  for (const [name, text] of Object.entries({ process, lane })) {
    if (text !== undefined && typeof text !== 'string') refuse(name, 'text', text);
  }
  const fits = runTest(filter, services.settings.clock.now());
  const mostRead = fits ? mostSearched : limit;
  const found = await services.store.list({
    statuses: filter.needsAttention ? troubledStatuses(statuses) : statuses,
    process,
    lane: lane === undefined ? undefined : foldName(lane),
    updatedUntil: olderThan === undefined ? undefined : timeAgo(services, olderThan),
    order: inbox ? 'inbox' : 'latest',
    after: after === undefined ? undefined : positionIn(after),
    limit: mostRead + 1,
  });
  const { runs, read } = await readPage(services, found.slice(0, mostRead), limit, fits);
  const last = found.length > read ? found[read - 1] : undefined;
  return { runs, ...(last && { next: `${last.rank}.${last.id}` }) };
}

/** The runs that fit among the first `read` positions: all, unless there are `limit` sooner or they are very large. */
async function readPage(
  services: Services,
  positions: readonly Position[],
  limit: number,
  fits: (run: Run) => boolean = () => true,
): Promise<{ readonly runs: Run[]; readonly read: number }> {
  const runs: Run[] = [];
  let [read, characters] = [0, 0];
  while (read < positions.length) {
    const batch = positions.slice(read, read + readsAtOnce);
    for (const run of await Promise.all(batch.map(({ id }) => listed(services, id)))) {
      characters += charactersIn(run);
      const isWanted = run !== undefined && fits(run);
      if ((isWanted && runs.length === limit) || (characters > mostCharactersPerPage && read > 0))
        return { runs, read };
      if (isWanted) runs.push(run);
      read++;
    }
  }
  return { runs, read };
}

/** One run that cannot be read must not hide the others for ever: it is logged and left out. */
async function listed(services: Services, id: string): Promise<Run | undefined> {
  try {
    return await getRun(services, id).catch(skipIfPruned);
  } catch (error) {
    if (affectsAllRuns(error)) throw error;
    services.logFailure(error, id);
    return undefined;
  }
}

export function skipIfPruned(error: unknown): undefined {
  if (error instanceof ParleyError && error.code === 'UNKNOWN_RUN') return undefined;
  throw error;
}

export function timeAgo({ settings }: Services, olderThan: string): number {
  const duration = typeof olderThan === 'string' ? parseDuration(olderThan) : undefined;
  if (duration === undefined) refuse('olderThan', 'an ISO 8601 duration such as "P7D"', olderThan);
  return Math.floor(addDuration(settings.clock.now(), duration, -1));
}

function positionIn(after: string): Position {
  const [, rank, id] =
    /^(-?\d{1,16})\.([\w-]+)$/.exec(after) ?? refuse('after', 'the "next" of the page before', after);
  return { rank: Number(rank), id: id! };
}

/** The ids that were `chosen`, or else those of all runs that fit, latest first. */
export async function* runIds(
  { store }: Services,
  chosen?: Iterable<string>,
  fitting: Pick<RunQuery, 'statuses' | 'process'> = {},
): AsyncGenerator<string> {
  if (chosen) return yield* chosen;
  for (let after: Position | undefined; ;) {
    const page = await store.list({ ...fitting, order: 'latest', after, limit: 500 });
    if (page.length === 0) return;
    for (const { id } of page) yield id;
    after = page.at(-1);
  }
}
