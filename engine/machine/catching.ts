import { placeOf } from '../model/faults.ts';
import type { Node } from '../model/model.ts';
import { dueOf } from '../model/schedule.ts';
import type { JsonObject } from '../values/json.ts';
import { show } from '../values/wording.ts';
import type { Board } from './execution-context.ts';
import { startSubProcess } from './scopes.ts';
import type { Region, Request, Token } from './state.ts';
import { arm, awaitChange } from './triggers.ts';

/** The event that a request (already closed) waited for has happened. */
export function fireEvent(board: Board, request: Request, payload: JsonObject | undefined): void {
  const { node, region, token } = request;
  const isBeside = token === undefined || node.type === 'boundary';
  if (isBeside && !node.interrupting) rearm(board, request, payload);
  else board.write(region.frame, payload);
  if (isBeside) {
    if (token) fireBoundary(board, token, node);
    else startEventSubProcess(board, region, node);
  } else if (token.node.type === 'race') {
    const flow = token.node.outgoing.find(({ target }) => target === node)!;
    const [arrival] = board.plan.stepper(node.process).move(token.node, [flow]).arrivals;
    board.observer?.(node.process, flow);
    replace(board, token, board.addToken(arrival!.target, region, arrival));
  } else {
    board.chores.push({ step: 'depart', token });
  }
}

/** Writes the payload, and waits for the event to happen again. */
function rearm(board: Board, request: Request, payload: JsonObject | undefined): void {
  const { purpose, node, token, region, schedule } = request;
  const holder = token ?? region;
  const isFeel = node.event?.type === 'conditional' && node.event.condition?.isFeel;
  if (purpose === 'condition' && (isFeel || board.plan.isBound(node, 'judge'))) {
    return awaitChange(board, request, payload, true);
  }
  board.write(region.frame, payload);
  if (schedule === undefined) {
    arm(board, node, holder);
  } else {
    const next = { ...schedule, count: schedule.count + 1 };
    if (dueOf(next) !== undefined) board.open('timer', node, holder, undefined, next);
  }
}

function fireBoundary(board: Board, host: Token, boundary: Node): void {
  replace(board, boundary.interrupting ? host : undefined, board.addToken(boundary, host.region));
}

function replace(board: Board, old: Token | undefined, token: Token): void {
  if (old) board.removeToken(old);
  board.observer?.(token.node.process, token.node);
  board.chores.push({ step: 'depart', token });
}

function startEventSubProcess(board: Board, region: Region, start: Node): void {
  if (start.interrupting) board.clearRegion(region);
  board.observer?.(start.process, start.parent!);
  startSubProcess(board, board.addToken(start.parent!, region));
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
export function raise(board: Board, from: Token, thrown: Thrown): void {
  const { type, code, message } = thrown;
  const note = (region: Region, catcher: Node): void => {
    const caught = { ...(code !== undefined && { code }), ...(message !== undefined && { message }) };
    board.write(region.frame, { [catcher.id]: caught });
  };
  for (let token: Token | undefined = from; token; token = token.parent ?? token.region.owner) {
    if (token.parent) continue;
    const { node, region } = token;
    const boundary = catcherAmong(node.boundaries, thrown);
    if (boundary) {
      note(region, boundary);
      return fireBoundary(board, token, boundary);
    }
    const others = region.isInterrupted
      ? []
      : region.scope.eventSubProcesses.filter((other) => other !== node);
    const start = catcherAmong(
      others.map(({ body }) => body!.starts[0]!),
      thrown,
    );
    if (start) {
      note(region, start);
      return startEventSubProcess(board, region, start);
    }
  }
  if (type === 'escalation') return;
  const { node } = from;
  const what = `the error ${code === undefined ? '' : `${show(code)} `}was thrown, and no event catches it`;
  board.finish('failed', {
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
