import type { Kept } from '../../api/entry.ts';
import type { Request } from '../../machine/state.ts';
import { isMarked } from '../../values/standard-schema.ts';
import { awaitsSchemaCode } from './acceptance.ts';
import type { Incoming } from './address.ts';
import { catchAmong, waitingFor } from './catches.ts';
import type { RunState } from './request-groups.ts';

/** A message that `send` has left with the run, and what waits for it. */
interface Match {
  readonly number: number;
  readonly incoming: Incoming;
  readonly waiting: readonly Request[];
  readonly request: Request | 'several';
  /** Only a program that has the code of the request's schema can deliver it. */
  readonly isLeft: boolean;
}

/** Whether a kept message is left for a worker that has a schema's code. */
export function leavesKept(run: RunState): boolean {
  if (!run.deployment.lacksSchemaCode || run.state.keptMessages === undefined) return false;
  return [...matchesIn(run, run.state.updatedAt)].some(({ isLeft }) => isLeft);
}

/** Oldest message first. */
export function* matchesIn(run: RunState, now: number): Generator<Match> {
  const { state, deployment } = run;
  // The worker with a schema's code may come late, so it counts whether the message was there when the task began.
  const timeAt = ({ node, openedAt }: Request): number =>
    isMarked(deployment.schemaOf(node, 'outputs')) ? openedAt : now;
  const byName = new Map<string, Request[]>();
  for (const kept of state.keptMessages?.values() ?? []) {
    const { number, message } = kept;
    if (!byName.has(message)) {
      const catches = waitingFor(run, 'message', message).filter(({ purpose }) => purpose === 'message');
      byName.set(message, catches);
    }
    const until = Date.parse(kept.until);
    const waiting = byName.get(message)!.filter((request) => timeAt(request) < until);
    if (waiting.length === 0) continue;
    const incoming = incomingOf(kept);
    const request = catchAmong(waiting, incoming);
    if (request === undefined) continue;
    const isLeft = request !== 'several' && awaitsSchemaCode(deployment, request);
    yield { number, incoming, waiting, request, isLeft };
  }
}

function incomingOf({ message: name, correlationKey, payload, by, remote }: Kept): Incoming {
  const signature = { ...(by && { by }), ...(remote && { remote }) };
  return { type: 'message', name, correlationKey, payload, signature };
}
