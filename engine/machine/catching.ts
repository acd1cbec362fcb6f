import { placeOf } from '../model/faults.ts';
import type { Node } from '../model/model.ts';
import { dueOf } from '../model/schedule.ts';
import type { JsonObject } from '../values/json.ts';
import { show } from '../values/wording.ts';
import type { ExecutionContext } from './execution-context.ts';
import { startSubProcess } from './scopes.ts';
import type { Request, ScopeInstance, Token } from './state.ts';
import { arm, awaitChange } from './triggers.ts';

/** The event that a request (already closed) waited for has happened. */
export function fireEvent(
  execution: ExecutionContext,
  request: Request,
  payload: JsonObject | undefined,
): void {
  const { node, flowScope, token } = request;
  const isBeside = token === undefined || node.type === 'boundary';
  if (isBeside && !node.interrupting) rearm(execution, request, payload);
  else execution.write(flowScope.variables, payload);
  if (isBeside) {
    if (token) fireBoundary(execution, token, node);
    else startEventSubProcess(execution, flowScope, node);
  } else if (token.node.type === 'eventBasedGateway') {
    const flow = token.node.outgoing.find(({ target }) => target === node)!;
    const [arrival] = execution.plan.stepper(node.process).move(token.node, [flow]).arrivals;
    execution.observer?.(node.process, flow);
    replace(execution, token, execution.addToken(arrival!.target, flowScope, arrival));
  } else {
    execution.agenda.push({ step: 'depart', token });
  }
}

/** Writes the payload, and waits for the event to happen again. */
function rearm(execution: ExecutionContext, request: Request, payload: JsonObject | undefined): void {
  const { purpose, node, token, flowScope, schedule } = request;
  const holder = token ?? flowScope;
  const isFeel = node.event?.type === 'conditional' && node.event.condition?.isFeel;
  if (purpose === 'condition' && (isFeel || execution.plan.isBound(node, 'judge'))) {
    return awaitChange(execution, request, payload, true);
  }
  execution.write(flowScope.variables, payload);
  if (schedule === undefined) {
    arm(execution, node, holder);
  } else {
    const next = { ...schedule, count: schedule.count + 1 };
    if (dueOf(next) !== undefined) execution.open('timer', node, holder, undefined, next);
  }
}

function fireBoundary(execution: ExecutionContext, host: Token, boundary: Node): void {
  replace(execution, boundary.interrupting ? host : undefined, execution.addToken(boundary, host.flowScope));
}

function replace(execution: ExecutionContext, old: Token | undefined, token: Token): void {
  if (old) execution.removeToken(old);
  execution.observer?.(token.node.process, token.node);
  execution.agenda.push({ step: 'depart', token });
}

function startEventSubProcess(execution: ExecutionContext, flowScope: ScopeInstance, start: Node): void {
  if (start.interrupting) execution.clearScope(flowScope);
  execution.observer?.(start.process, start.parent!);
  startSubProcess(execution, execution.addToken(start.parent!, flowScope));
}

export interface Thrown {
  readonly type: 'error' | 'escalation';
  readonly code: string | undefined;
  readonly message: string | undefined;
}

/**
 * Looks outwards for the nearest event that catches: on the activity, among the scope's event
 * sub-processes, and so on through sub-processes and callers. An error that nothing catches fails the run.
 */
export function raise(execution: ExecutionContext, from: Token, thrown: Thrown): void {
  const { type, code, message } = thrown;
  const note = (flowScope: ScopeInstance, catcher: Node): void => {
    const caught = { ...(code !== undefined && { code }), ...(message !== undefined && { message }) };
    execution.write(flowScope.variables, { [catcher.id]: caught });
  };
  for (let token: Token | undefined = from; token; token = token.parent ?? token.flowScope.owner) {
    if (token.parent) continue;
    const { node, flowScope } = token;
    const boundary = catcherAmong(node.boundaries, thrown);
    if (boundary) {
      note(flowScope, boundary);
      return fireBoundary(execution, token, boundary);
    }
    const others = flowScope.isInterrupted
      ? []
      : flowScope.scope.eventSubProcesses.filter((other) => other !== node);
    const start = catcherAmong(
      others.map(({ body }) => body!.starts[0]!),
      thrown,
    );
    if (start) {
      note(flowScope, start);
      return startEventSubProcess(execution, flowScope, start);
    }
  }
  if (type === 'escalation') return;
  const { node } = from;
  const what = `the error ${code === undefined ? '' : `${show(code)} `}was thrown, and no event catches it`;
  execution.finish('failed', {
    code: code ?? 'ERROR',
    message: `${placeOf(node)}: ${what}${message && message !== code ? `: ${message}` : '.'}`,
    process: node.process.id,
    element: node.id,
  });
}

/** One that names the code wins over one that catches everything. */
function catcherAmong(nodes: readonly Node[], { type, code }: Thrown): Node | undefined {
  const catching = (wanted: string | undefined): Node | undefined =>
    nodes.find(({ event }) => event?.type === type && event.code === wanted);
  return catching(code) ?? catching(undefined);
}
