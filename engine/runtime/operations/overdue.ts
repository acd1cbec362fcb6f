import { Machine } from '../../machine/interpreter/machine.ts';
import { freezeState, thawState } from '../../machine/snapshot.ts';
import type { Request } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { mayBeDue } from '../actor/demand.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { timeoutOf } from '../actor/scheduler.ts';

/**
 * The ids of requests that are open only because a timer or deadline has yet to fire, each with that timer.
 * Overdue timers fire before a call is applied, but the limit on steps can hold them, and the clock moves on
 * meanwhile. So each is fired once on a copy of the run, to see what it closes.
 */
export function closedByTime(run: LiveRun, now: number): ReadonlyMap<string, Request> {
  const { state, deployment } = run;
  const closed = new Map<string, Request>();
  if (!mayBeDue(run, now)) return closed;
  const overdue = [...state.timed].filter(({ due }) => due !== undefined && due <= now);
  if (overdue.length === 0) return closed;
  const { modelIndex } = deployment;
  const copy = new Machine(deployment, thawState(freezeState(state, modelIndex), modelIndex)!);
  for (const timer of overdue.sort((one, other) => one.due! - other.due!)) {
    if (closed.has(timer.id)) continue;
    closed.set(timer.id, timer);
    for (const consequence of copy.apply(timeoutOf(timer), now)) {
      if (consequence.type === 'withdrawn' || consequence.type === 'caught')
        closed.set(consequence.request, timer);
    }
  }
  return closed;
}

export function whatWasDue({ id, question, due }: Request): string {
  return question
    ? `the deadline of ${id} passed at ${isoTime(due!)}`
    : `the timer ${id} was due at ${isoTime(due!)}`;
}

export function tooLate({ state }: LiveRun, request: Request, timer: Request): ParleyError {
  const message = `run ${state.id}: ${whatWasDue(timer)}, so this answer to ${request.id} came too late.`;
  return new ParleyError('TOO_LATE', message, { at: isoTime(timer.due!) });
}
