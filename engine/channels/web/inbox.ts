import type { Parley, RunFilter } from '../../api/parley.ts';
import type { OpenRequest } from '../../api/run.ts';
import { isDoable } from '../../present/open-requests.ts';
import { foldName } from '../../values/wording.ts';
import type { Inbox, InboxItem } from './views.ts';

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
