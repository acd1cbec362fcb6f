import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Parley } from '../../../api/parley.ts';
import { answerProbe } from '../../../present/health.ts';
import { messageOf } from '../../../values/errors.ts';
import { asUrlHost } from '../../../values/url-host.ts';
import { usageError } from '../output/exit-status.ts';

interface HealthPort {
  readonly url: string;
  close(): void;
}

export async function openHealthPort(
  parley: Parley,
  { host, port, stop }: { readonly host: string; readonly port: number; readonly stop: AbortSignal },
): Promise<HealthPort> {
  const server = createServer((request, response) => {
    void answerProbe(parley, request.url?.split('?')[0], stop).then(([status, text]) =>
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
    url: `http://${asUrlHost(host)}:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
