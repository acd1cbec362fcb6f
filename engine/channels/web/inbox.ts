import {
  foldName,
  isDoable,
  ParleyError,
  RequestIndex,
  show,
  type OpenRequest,
  type Parley,
  type RunFilter,
} from '../../index.ts';
import type { Closing, Inbox, InboxItem, Standing } from './views.ts';

const runsPerPage = 25;
/** One multi-instance task may open thousands of requests. */
const mostPerRun = 10;

export async function inboxOf(
  parley: Parley,
  filter: Pick<RunFilter, 'lane' | 'limit' | 'after'>,
): Promise<Inbox> {
  const { runs, next } = await parley.runs({ limit: runsPerPage, ...filter, inbox: true });
  const names = new Map(parley.processes().map(({ id, name }) => [id, name]));
  const lane = filter.lane === undefined ? undefined : foldName(filter.lane);
  const items = runs.flatMap(({ id: run, process, open }): InboxItem[] => {
    const requests = open
      .filter((request) => isDoable(request) && (lane === undefined || foldName(request.lane ?? '') === lane))
      .sort((one, other) => dueOf(one) - dueOf(other));
    const more = requests.length - mostPerRun;
    return requests.slice(0, mostPerRun).map((request, index) => ({
      run,
      processName: request.callers?.[0]?.processName ?? names.get(process) ?? process,
      request,
      ...(more > 0 && index === mostPerRun - 1 && { more }),
    }));
  });
  return { items, ...(next !== undefined && { next }) };
}

function dueOf({ deadline }: OpenRequest): number {
  return deadline === undefined ? Number.MAX_SAFE_INTEGER : Date.parse(deadline);
}

export async function standingOf(parley: Parley, id: string, requestId: string): Promise<Standing> {
  const run = await parley.get(id);
  const request = run.open.find((each) => each.id === requestId);
  if (request) return { request };
  const journal = await parley.journal(id);
  const last = journal.findLast(
    (entry) =>
      (entry.type === 'resolved' || entry.type === 'withdrawn' || entry.type === 'caught') &&
      entry.request === requestId,
  );
  if (last === undefined) {
    throw new ParleyError('UNKNOWN_REQUEST', `run ${id}: ${show(requestId)} is neither open nor closed.`, {
      run: id,
    });
  }
  const resolved = last.type === 'resolved' ? last : undefined;
  const by = resolved && new RequestIndex(journal).authorOf(resolved);
  const closed: Closing = {
    how: resolved === undefined ? 'withdrawn' : resolved.resolver === 'clock' ? 'deadline' : 'answered',
    at: last.at,
    ...(by && { by }),
  };
  const step = requestId.replace(/:\d+$/, ':');
  const askedSince = new Set(
    journal.slice(last.seq).flatMap((entry) => (entry.type === 'asked' ? entry.request : [])),
  );
  const followUp = run.open.find((each) => each.id.startsWith(step) && askedSince.has(each.id));
  return { closed, ...(run.status === 'running' && { busy: true }), ...(followUp && { followUp }) };
}
