import type { Kept } from '../../api/entry.ts';
import type { Request } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Incoming } from './address.ts';
import { catchAmong, journalRefusal, receive, waitingFor, whichKey } from './catches.ts';
import type { LiveRun } from './live-run.ts';

/** Delivers the oldest message that `send` has left with the run, and that something now waits for. */
export function deliverKept(run: LiveRun, now: number): boolean {
  const { keptMessages, listening } = run.state;
  if (keptMessages === undefined || listening.size === 0) return false;
  const waiting = new Map<string, Request[]>();
  for (const kept of keptMessages.values()) {
    const { message, until } = kept;
    if (Date.parse(until) <= now) continue;
    if (!waiting.has(message))
      waiting.set(
        message,
        waitingFor(run, 'message', message).filter(({ purpose }) => purpose === 'message'),
      );
    if (deliver(run, kept, waiting.get(message)!)) return true;
  }
  return false;
}

function deliver(run: LiveRun, kept: Kept, waiting: readonly Request[]): boolean {
  const { number, message: name, correlationKey, payload, by, remote } = kept;
  const signature = { ...(by && { by }), ...(remote && { remote }) };
  const incoming: Incoming = { type: 'message', name, correlationKey, payload, signature };
  const request = catchAmong(waiting, incoming);
  if (request === 'several')
    journalRefusal(
      run,
      '',
      new ParleyError('UNKNOWN_REQUEST', whichKey(waiting, incoming)),
      incoming,
      number,
    );
  else if (request) receive(run, request, incoming, number);
  return request !== undefined;
}
