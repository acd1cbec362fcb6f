import type { OpenRequest, PendingStep, Run, RunError, RunStatus } from '../../api/run.ts';
import { recordOf, type Request, type State } from '../../machine/state.ts';
import { dataOf, latestData } from '../../machine/variables.ts';
import type { RunRow } from '../../store/contract/journals.ts';
import { noNotices } from '../../store/contract/outbox.ts';
import { manyParties, mostParties } from '../../store/contract/parties.ts';
import { isoTime } from '../../values/iso-time.ts';
import { deepFreeze } from '../../values/json.ts';
import { plainData } from '../../values/layered-data.ts';
import { foldName } from '../../values/wording.ts';
import { shownPrecondition } from '../deployment/process-info.ts';
import { totalDemand } from './demand.ts';
import { leavesKept } from './kept-matches.ts';
import { isPartKey } from './parties.ts';
import { joined, type GroupedRun, type RunState } from './request-groups.ts';
import { viewRequest } from './request-view.ts';
import { isWork, resolverOf } from './resolver.ts';
import { correlationIn } from './subscriptions.ts';

const noLanes: readonly string[] = [];

export function rowOf(run: GroupedRun, noticeSeq: number, parts: ReadonlySet<string>): RunRow {
  const { deployment, state } = run;
  const demand = totalDemand(run.groups, mostParties);
  const { hasIncident, isRunning, lanes, count, since } = demand;
  const isRunnable = demand.isRunnable || leavesKept(run);
  const wakeAt = isRunning || isRunnable ? 0 : demand.retryAt;
  const hasMany = state.outcome === undefined && parts.size + (demand.parties?.size ?? 0) > mostParties;
  return {
    id: state.id,
    process: deployment.pinned.process,
    key: state.key,
    correlation: correlationIn(deployment, state),
    status: state.outcome?.status ?? (hasIncident ? 'incident' : isRunning ? 'running' : 'waiting'),
    updatedAt: state.updatedAt,
    timerAt: finite(demand.timerAt),
    wakeAt: finite(wakeAt),
    isClaimed: wakeAt === 0 && !isRunnable,
    lanes: lanes ? [...new Set([...lanes].map(foldName))] : noLanes,
    parties: hasMany ? [manyParties] : [...[...parts].filter(isPartKey), ...(demand.parties ?? [])],
    inboxRank: finite(demand.inboxRank),
    open: count === 0 ? undefined : { count, since },
    noticeSeq,
  };
}

function finite(value: number): number | undefined {
  return value === Infinity ? undefined : value;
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

interface Views {
  readonly open: OpenRequest[];
  readonly pending: PendingStep[];
  readonly incident: RunError | undefined;
}

function viewsOf(requests: Iterable<Request>, { deployment }: RunState, isKept: boolean): Views {
  const open: OpenRequest[] = [];
  const pending: PendingStep[] = [];
  let incident: RunError | undefined;
  for (const request of requests) {
    incident ??= request.incident;
    if (request.incident || isWork(resolverOf(deployment, request))) pending.push(viewPending(request));
    else if (request.purpose !== 'rearm') open.push(viewRequest(deployment, request));
  }
  if (isKept) for (const view of [...open, ...pending]) deepFreeze(view);
  return { open, pending, incident };
}

export function viewRun({ state, groups }: GroupedRun, status: RunStatus, subject?: string): Run {
  const views = groups.summaries(viewsOf);
  const open = joined(views.map((each) => each.open));
  const pending = joined(views.map((each) => each.pending));
  const error = state.outcome?.error ?? views.find(({ incident }) => incident)?.incident;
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
    return request.flowScope.instance === main
      ? view
      : { ...view, data: deepFreeze(plainData(latestData(request))) };
  });
  return { ...run, open, data: deepFreeze(plainData(dataOf(main!.variables))) };
}
