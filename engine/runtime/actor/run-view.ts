import type { OpenRequest, PendingStep, Run, RunError, RunStatus } from '../../api/run.ts';
import { nextReminder } from '../../machine/reminders.ts';
import { recordOf, type Request, type State } from '../../machine/state.ts';
import { dataOf, latestData } from '../../machine/variables.ts';
import type { RunRow } from '../../store/contract/journals.ts';
import { noNotices } from '../../store/contract/outbox.ts';
import { audienceOf } from '../../values/audience.ts';
import { isoTime } from '../../values/iso-time.ts';
import { deepFreeze } from '../../values/json.ts';
import { foldName } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { shownPrecondition } from '../deployment/process-info.ts';
import { leavesKept } from './kept-matches.ts';
import { isPartKey } from './parties.ts';
import { addresseesOf, kindOf, viewRequest } from './request-view.ts';
import { isWork, resolverOf } from './resolver.ts';
import { correlationIn } from './subscriptions.ts';

/** Puts every request with a deadline before every one without. */
const noDeadline = 2 ** 48;

const noLanes: readonly string[] = [];

/** `unclaimed`, if given, are all the open requests that no worker has claimed. */
export function rowOf(
  deployment: Deployment,
  state: State,
  noticeSeq: number,
  parts: ReadonlySet<string>,
  unclaimed?: ReadonlySet<Request>,
): RunRow {
  const hasClaims = unclaimed !== undefined && unclaimed.size < state.requests.size;
  let status: RunStatus = state.outcome?.status ?? (hasClaims ? 'running' : 'waiting');
  let isRunnable = leavesKept({ state, deployment });
  let wakeAt = hasClaims || isRunnable ? 0 : Infinity;
  let timerAt = Infinity;
  let [count, since] = [0, Infinity];
  let inboxRank = Infinity;
  let lanes: Set<string> | undefined;
  const parties = new Set([...parts].filter(isPartKey));
  for (const request of unclaimed ?? state.requests.values()) {
    const resolver = resolverOf(deployment, request);
    if (request.incident) {
      status = 'incident';
    } else if (isWork(resolver) && request.retryAt === undefined) {
      wakeAt = 0;
      isRunnable ||= request.worker === undefined;
      if (status === 'waiting') status = 'running';
    } else if (request.retryAt === undefined) {
      timerAt = Math.min(timerAt, request.due ?? Infinity, nextReminder(state, request));
    } else {
      wakeAt = Math.min(wakeAt, request.retryAt);
    }
    if (!request.incident && !isWork(resolver) && request.purpose !== 'rearm') {
      count++;
      since = Math.min(since, request.openedAt);
    }
    if (resolver === 'outside' && (kindOf(request) === 'task' || kindOf(request) === 'choice')) {
      inboxRank = Math.min(inboxRank, rankOf(request));
      if (request.node.lane !== undefined) (lanes ??= new Set()).add(request.node.lane);
      for (const key of audienceOf(addresseesOf(deployment, request))) parties.add(key);
    }
  }
  return {
    id: state.id,
    process: deployment.pinned.process,
    key: state.key,
    correlation: correlationIn(deployment, state),
    status,
    updatedAt: state.updatedAt,
    timerAt: timerAt === Infinity ? undefined : timerAt,
    wakeAt: wakeAt === Infinity ? undefined : wakeAt,
    isClaimed: wakeAt === 0 && !isRunnable,
    lanes: lanes ? [...new Set([...lanes].map(foldName))] : noLanes,
    parties: [...parties],
    inboxRank: inboxRank === Infinity ? undefined : inboxRank,
    open: count === 0 ? undefined : { count, since },
    noticeSeq,
  };
}

/** A follow-up has the place of the question that it follows, unless it is more urgent itself. */
function rankOf(request: Request): number {
  const rank = ({ due, openedAt }: Pick<Request, 'openedAt' | 'due'>): number => due ?? noDeadline + openedAt;
  const followed = request.question?.card?.isFollowUp && request.flowScope.instance.lastAsked;
  return Math.min(rank(request), followed ? rank(followed) : Infinity);
}

/** A row by which no worker, inbox or notice finds the run. */
export function restingRow({
  id,
  process,
  key,
  correlation,
  status,
  updatedAt,
}: Pick<RunRow, 'id' | 'process' | 'key' | 'correlation' | 'status' | 'updatedAt'>): RunRow {
  const nothingDue = { timerAt: undefined, wakeAt: undefined, inboxRank: undefined, noticeSeq: noNotices };
  return { id, process, key, correlation, status, updatedAt, lanes: noLanes, ...nothingDue };
}

export function viewRun(deployment: Deployment, state: State, status: RunStatus, subject?: string): Run {
  const open: OpenRequest[] = [];
  const pending: PendingStep[] = [];
  let error: RunError | undefined = state.outcome?.error;
  for (const request of state.requests.values()) {
    error ??= request.incident;
    if (request.incident || isWork(resolverOf(deployment, request))) pending.push(viewPending(request));
    else if (request.purpose !== 'rearm') open.push(viewRequest(deployment, request));
  }
  const main = state.main!;
  const run: { -readonly [Key in keyof Run]: Run[Key] } = {
    id: state.id,
    process: main.process.id,
    processName: main.process.name,
    status,
    startedAt: isoTime(state.startedAt),
    updatedAt: isoTime(state.updatedAt),
    open,
  };
  if (subject !== undefined) run.subject = subject;
  if (state.key !== undefined) run.key = state.key;
  if (pending.length > 0) run.pending = pending;
  if (main.process.preconditions.length > 0)
    run.preconditions = main.process.preconditions.map(shownPrecondition);
  if (error) run.error = deepFreeze(error);
  if (status === 'ended') {
    if (main.end !== undefined) {
      run.end = main.end;
      run.endName = main.process.nodes.get(main.end)?.name ?? main.end;
    }
    run.output = deepFreeze(recordOf(main));
  }
  return run;
}

function viewPending({
  id,
  node,
  attempts,
  retryAt,
  incident,
  worker,
  requeued,
  openedAt,
}: Request): PendingStep {
  const step = { id, process: node.process.id, element: node.id, name: node.name, attempts };
  if (incident) return { ...step, error: deepFreeze(incident) };
  if (retryAt !== undefined) return { ...step, retryAt: isoTime(retryAt) };
  if (worker !== undefined) return step;
  const unclaimedSince = isoTime(requeued?.at ?? openedAt);
  return { ...step, unclaimedSince, ...(requeued?.incident && { lastError: deepFreeze(requeued.incident) }) };
}

export function withData(run: Run, { main, requests }: State): Run {
  const open = run.open.map((view) => {
    const request = requests.get(view.id)!;
    return request.flowScope.instance === main ? view : { ...view, data: deepFreeze(latestData(request)) };
  });
  return { ...run, open, data: deepFreeze(dataOf(main!.variables)) };
}
