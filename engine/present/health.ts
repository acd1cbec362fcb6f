import { setTimeout as sleep } from 'node:timers/promises';
import type { Parley } from '../api/parley.ts';

/** A store keeps trying for longer than a probe waits. */
const probeMilliseconds = 900;

/** An HTTP status and its reason. `/healthz` holds while this process answers; `/readyz`, while its store does and it is not stopping. */
export async function answerProbe(
  parley: Parley,
  path: string | undefined,
  stop: AbortSignal,
): Promise<[200 | 404 | 503, string]> {
  if (path === '/healthz') return [200, 'ok'];
  if (path !== '/readyz') return [404, 'expected /healthz or /readyz'];
  if (stop.aborted) return [503, 'stopping'];
  const reached = parley.runs({ status: [], limit: 1 }).catch(() => undefined);
  const answered = await Promise.race([reached, sleep(probeMilliseconds, undefined, { ref: false })]);
  return answered ? [200, 'ok'] : [503, 'the store does not answer'];
}
