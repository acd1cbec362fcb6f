// How a message or signal whose sender may be gone resolves a request, or is refused.

import type { Request } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { clipped } from '../../values/wording.ts';
import { acceptOutput } from './acceptance.ts';
import type { Incoming } from './address.ts';
import { checkAnsweredPaths } from './confinement.ts';
import { aboutRequest } from './incident.ts';
import type { LiveRun } from './live-run.ts';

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
