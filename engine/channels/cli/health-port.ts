import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type Parley } from '../../index.ts';
import { usageError } from './exit-status.ts';

/** A store keeps trying for longer than a probe waits. */
const probeMilliseconds = 900;

export interface HealthPort {
  readonly url: string;
  close(): void;
}

/** `/healthz` answers while the program does; `/readyz`, while its store does and it is not stopping. */
export async function openHealthPort(
  parley: Parley,
  { host, port, stop }: { readonly host: string; readonly port: number; readonly stop: AbortSignal },
): Promise<HealthPort> {
  async function answerTo(path: string | undefined): Promise<[number, string]> {
    if (path === '/healthz') return [200, 'ok'];
    if (path !== '/readyz') return [404, 'expected /healthz or /readyz'];
    if (stop.aborted) return [503, 'stopping'];
    const reached = parley.runs({ status: [], limit: 1 }).catch(() => undefined);
    const answered = await Promise.race([reached, sleep(probeMilliseconds, undefined, { ref: false })]);
    return answered ? [200, 'ok'] : [503, 'the store does not answer'];
  }

  const server = createServer((request, response) => {
    void answerTo(request.url?.split('?')[0]).then(([status, text]) =>
      response
        .writeHead(status, { 'content-type': 'text/plain', 'cache-control': 'no-store' })
        .end(`${text}\n`),
    );
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw usageError(`--health-port: cannot listen (${messageOf(error)}). Name another port or host.`);
  }
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
