// Which of a run's open requests a message or signal from outside is for, and how it resolves them.

import type { Request } from '../../machine/state.ts';
import type { Node } from '../../model/model.ts';
import { addressOf } from '../../model/traits.ts';
import { ParleyError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { clipped, foldName, listOf, show } from '../../values/wording.ts';
import { acceptOutput } from './acceptance.ts';
import { namesAt, type EventType, type Incoming } from './address.ts';
import { checkAnsweredPaths } from './confinement.ts';
import { aboutRequest } from './incident.ts';
import type { LiveRun } from './live-run.ts';
import { resolverOf } from './resolver.ts';

function hears(request: Pick<Request, 'node' | 'address'>, type: EventType, name: string): boolean {
  return (
    request.node.event?.type === type && namesAt(request).some((each) => foldName(each) === foldName(name))
  );
}

/** A name that is computed may be any. */
export function mayHear(node: Node, { type, name }: Incoming): boolean {
  return hears({ node }, type, name) || (type === 'message' && addressOf(node)?.message !== undefined);
}

/** The requests that wait for this message or signal from outside, or without `name` for any, oldest first. */
export function waitingFor({ state, deployment }: LiveRun, type: EventType, name?: string): Request[] {
  return [...state.listening].filter(
    (request) =>
      (name === undefined ? request.node.event?.type === type : hears(request, type, name)) &&
      resolverOf(deployment, request) === 'outside',
  );
}

/**
 * Among those that wait for a message that was sent to their run, the oldest that has its key. A message without a
 * key may also be for keyed catches, but only if they all have the same.
 */
export function catchAmong(
  waiting: readonly Request[],
  { correlationKey }: Incoming,
): Request | 'several' | undefined {
  const exact = waiting.find(({ address }) => address?.correlationKey === correlationKey);
  if (exact || correlationKey !== undefined) return exact;
  return keysOf(waiting).length > 1 ? 'several' : waiting[0];
}

export function whichKey(waiting: readonly Request[], { name }: Incoming): string {
  return `several requests wait for the message ${show(name)}. Give its correlation key: ${listOf(keysOf(waiting))}.`;
}

export function keysOf(waiting: readonly Request[]): string[] {
  return [...new Set(waiting.flatMap(({ address }) => address?.correlationKey ?? []))];
}

/** As a refusal's entry has it. */
export function asSent({ type, name, correlationKey, payload }: Incoming): JsonObject {
  return {
    [type]: name,
    ...(correlationKey !== undefined && { correlationKey }),
    ...(payload && { payload }),
  };
}

/**
 * Resolves a `message` or `signal` request for a sender who may be gone. If the request does not take the payload,
 * that is journalled, and the reason is given. `kept` is the number under which the run has kept the message.
 */
export function receive(
  run: LiveRun,
  request: Request,
  incoming: Incoming,
  kept?: number,
): ParleyError | undefined {
  const { deployment } = run;
  const { payload, signature } = incoming;
  try {
    if (signature.remote) checkAnsweredPaths(deployment, request, payload);
    if (request.node.type === 'task') acceptOutput(deployment, request, payload);
  } catch (thrown) {
    if (!(thrown instanceof ParleyError)) throw thrown;
    const error = new ParleyError(thrown.code, aboutRequest(request, thrown.message));
    journalRefusal(run, request.id, error, incoming, kept);
    return error;
  }
  const resolution = { ...(payload && { output: payload }), ...(kept !== undefined && { kept }) };
  run.append(
    { type: 'resolved', request: request.id, resolver: 'outside', ...resolution, ...signature },
    deployment.settings.clock.now(),
  );
  return undefined;
}

export function journalRefusal(
  run: LiveRun,
  request: string,
  error: ParleyError,
  incoming: Incoming,
  kept?: number,
): void {
  const { by } = incoming.signature;
  const refusal = { request, code: error.code, message: clipped(error.message), sent: asSent(incoming) };
  run.append(
    { type: 'refused', ...refusal, ...(by && { by }), ...(kept !== undefined && { kept }) },
    run.deployment.settings.clock.now(),
  );
}
