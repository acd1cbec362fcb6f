import type { Engine } from '../../api/engine.ts';
import type { RunFilter } from '../../api/parley.ts';
import { isDoable } from '../../api/request-kinds.ts';
import type { OpenRequest, Run } from '../../api/run.ts';
import { subjectFor } from '../../present/request-text.ts';
import { mostSearched } from '../../runtime/operations/list.ts';
import { textsOfRequest, textsOfRun } from '../../runtime/operations/run-search.ts';
import { BoundedMap, memoized } from '../../values/collections.ts';
import { charactersIn } from '../../values/data-size.ts';
import { digest } from '../../values/digest.ts';
import type { Party } from '../../values/party.ts';
import { searchFor } from '../../values/search.ts';
import { foldName } from '../../values/wording.ts';
import type { Inbox, InboxItem } from './views.ts';

export interface InboxQuery extends Pick<RunFilter, 'lane' | 'search' | 'limit' | 'after'> {
  readonly mine?: boolean;
  readonly count?: boolean;
}

const runsPerPage = 25;
/** One multi-instance task may open thousands of requests. */
const mostPerRun = 10;
/** Runs beyond the page that are read only to be counted. */
const mostCounted = 500;

const mostKept = 256;
const largestKept = 500_000;
/** What `authorize` allows may change while no run moves. */
const keptMilliseconds = 30_000;

/** It is worked out once for an inbox that is kept. */
export const versionOfInbox = memoized((inbox: Inbox) => digest(JSON.stringify(inbox)));

/** One server's inboxes. Each is polled every second, so its runs are read again only once one of them has moved. */
export class Inboxes {
  readonly #kept = new BoundedMap<
    string,
    { readonly version: string; readonly until: number; readonly inbox: Inbox }
  >(mostKept);
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  /** `engine` is the one that `by` has. */
  async of(engine: Engine, by: Party, query: InboxQuery): Promise<Inbox> {
    const { mine, count, ...rest } = query;
    const filter = { limit: runsPerPage, ...rest, inbox: true, ...(mine && { openTo: by }) };
    const [page, counted] = filter.search ? [mostSearched, mostSearched] : [filter.limit, mostCounted];
    const key = JSON.stringify([engine.memberOf(by), query]);
    // Taken first, so that a move made while the runs are read shows at the next poll.
    const version = await engine.listingVersion(filter, page + (count ? counted : 0) + 1);
    const kept = this.#kept.get(key);
    if (kept?.version === version && this.#now() < kept.until) return kept.inbox;
    const inbox = await readInbox(engine, filter, count === true);
    this.#kept.delete(key);
    if (charactersIn(inbox) <= largestKept)
      this.#kept.set(key, { version, until: this.#now() + keptMilliseconds, inbox });
    return inbox;
  }
}

async function readInbox(engine: Engine, filter: RunFilter, isCounted: boolean): Promise<Inbox> {
  const { runs, next } = await engine.parley.runs(filter);
  const items: InboxItem[] = [];
  let total = 0;
  for (const run of runs) {
    const requests = await requestsOf(engine, run, filter);
    items.push(...itemsOf(run, requests));
    total += requests.length;
  }
  if (!isCounted || next === undefined) return { items, next, ...(isCounted && { total }) };
  const beyond = await engine.parley.runs({ ...filter, after: next, limit: mostCounted });
  for (const run of beyond.runs) total += (await requestsOf(engine, run, filter)).length;
  return { items, next, total, ...(beyond.next !== undefined && { isTotalPartial: true }) };
}

async function requestsOf(
  engine: Engine,
  run: Run,
  { openTo, lane, search }: RunFilter,
): Promise<OpenRequest[]> {
  const requests = openTo ? await engine.openTo(openTo, run) : run.open.filter(isDoable);
  const isFound = searchFor(search ?? '');
  const shared = textsOfRun(run);
  return requests
    .filter((request) => lane === undefined || foldName(request.lane ?? '') === foldName(lane))
    .filter((request) => !search || isFound([...shared, ...textsOfRequest(request)]));
}

function itemsOf(run: Run, requests: readonly OpenRequest[]): InboxItem[] {
  const more = requests.length - mostPerRun;
  return requests
    .toSorted((one, other) => dueOf(one) - dueOf(other))
    .slice(0, mostPerRun)
    .map((request, index) => ({
      run: run.id,
      processName: request.callers?.[0]?.processName ?? run.processName ?? run.process,
      subject: subjectFor(run, request),
      request,
      ...(more > 0 && index === mostPerRun - 1 && { more }),
    }));
}

function dueOf({ deadline }: OpenRequest): number {
  return deadline === undefined ? Number.MAX_SAFE_INTEGER : Date.parse(deadline);
}
