// What open requests need of workers, of the clock and of people.

import { isDoable } from '../../api/request-kinds.ts';
import { nextReminder } from '../../machine/reminders.ts';
import type { Request } from '../../machine/state.ts';
import { audienceOf } from '../../values/audience.ts';
import { purposes } from './purposes.ts';
import type { GroupedRun, RequestGroups, RunState } from './request-groups.ts';
import { addresseesOf } from './request-view.ts';
import { isWork, resolverOf } from './resolver.ts';

/** A time or rank that there is none of is Infinity. */
export interface Demand {
  hasIncident: boolean;
  /** Something falls to a handler, a judge or the engine, even if it cannot be done now. */
  hasWork: boolean;
  /** A step is claimed or could be. */
  isRunning: boolean;
  isRunnable: boolean;
  retryAt: number;
  timerAt: number;
  /** Of those that the run's `open` lists. */
  count: number;
  since: number;
  inboxRank: number;
  lanes: Set<string> | undefined;
  parties: Set<string> | undefined;
}

/** Puts every request with a deadline before every one without. */
const noDeadline = 2 ** 48;

export function demandOf(requests: Iterable<Request>, { deployment, state }: RunState): Demand {
  const demand = noDemand();
  for (const request of requests) {
    const resolver = resolverOf(deployment, request);
    demand.hasWork ||= isWork(resolver);
    if (request.incident) {
      demand.hasIncident = true;
    } else if (request.retryAt !== undefined) {
      demand.retryAt = Math.min(demand.retryAt, request.retryAt);
    } else if (isWork(resolver)) {
      demand.isRunning = true;
      demand.isRunnable ||= request.worker === undefined;
    } else {
      demand.timerAt = Math.min(demand.timerAt, request.due ?? Infinity, nextReminder(state, request));
    }
    if (!request.incident && !isWork(resolver) && request.purpose !== 'rearm') {
      demand.count++;
      demand.since = Math.min(demand.since, request.openedAt);
    }
    if (resolver === 'outside' && isDoable(purposes[request.purpose])) {
      demand.inboxRank = Math.min(demand.inboxRank, rankOf(request));
      if (request.node.lane !== undefined) (demand.lanes ??= new Set()).add(request.node.lane);
      for (const key of audienceOf(addresseesOf(deployment, request)))
        (demand.parties ??= new Set()).add(key);
    }
  }
  return demand;
}

/** Of a whole run. It stops collecting parties once it has more than `mostParties`. */
export function totalDemand(groups: RequestGroups, mostParties: number): Readonly<Demand> {
  const demands = groups.summaries(demandOf);
  if (demands.length === 1) return demands[0]!;
  const total = noDemand();
  const parties = (total.parties = new Set());
  for (const each of demands) {
    total.hasIncident ||= each.hasIncident;
    total.hasWork ||= each.hasWork;
    total.isRunning ||= each.isRunning;
    total.isRunnable ||= each.isRunnable;
    total.retryAt = Math.min(total.retryAt, each.retryAt);
    total.timerAt = Math.min(total.timerAt, each.timerAt);
    total.count += each.count;
    total.since = Math.min(total.since, each.since);
    total.inboxRank = Math.min(total.inboxRank, each.inboxRank);
    if (each.lanes) for (const lane of each.lanes) (total.lanes ??= new Set()).add(lane);
    if (each.parties && parties.size <= mostParties) for (const key of each.parties) parties.add(key);
  }
  return total;
}

/** False only if no timer, deadline, retry or reminder is due, which saves going through them. */
export function mayBeDue({ state, groups }: GroupedRun, now: number): boolean {
  if (state.timed.size === 0 && state.reminders === undefined) return false;
  return !groups
    .candidates(earliestTime, (time) => time <= now)
    [Symbol.iterator]()
    .next().done;
}

function earliestTime(requests: Iterable<Request>, { state }: RunState): number {
  let time = Infinity;
  for (const request of requests)
    time = Math.min(time, request.retryAt ?? Infinity, request.due ?? Infinity, nextReminder(state, request));
  return time;
}

/** A follow-up has the place of the question that it follows, unless it is more urgent itself. */
function rankOf(request: Request): number {
  const rank = ({ due, openedAt }: Pick<Request, 'openedAt' | 'due'>): number => due ?? noDeadline + openedAt;
  const followed = request.question?.card?.isFollowUp && request.flowScope.instance.lastAsked;
  return Math.min(rank(request), followed ? rank(followed) : Infinity);
}

function noDemand(): Demand {
  return {
    hasIncident: false,
    hasWork: false,
    isRunning: false,
    isRunnable: false,
    retryAt: Infinity,
    timerAt: Infinity,
    count: 0,
    since: Infinity,
    inboxRank: Infinity,
    lanes: undefined,
    parties: undefined,
  };
}
