import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Engine } from '../../api/engine.ts';
import type { ServerOptions, WebServer } from '../../api/web.ts';
import { messageOf, ParleyError } from '../../values/errors.ts';
import { asUrlHost } from '../../values/url-host.ts';
import type { Door } from './admission.ts';
import { createApp } from './app.ts';
import { loadAssets } from './assets.ts';
import { Provider } from './provider.ts';

export async function startServer(engine: Engine, options: ServerOptions): Promise<WebServer> {
  const { host, port, secret, now, fixed } = options;
  const assets = await loadAssets();
  const provider = options.provider && (await Provider.load(options.provider));
  const server = createServer();
  const listen = async (): Promise<unknown> => once(server.listen(port, host), 'listening');
  await listen().catch((cause: NodeJS.ErrnoException) => {
    const reason =
      cause.code === 'EADDRINUSE'
        ? 'another program has that port'
        : port > 65_535
          ? 'the highest port is 65535'
          : messageOf(cause);
    const message = `cannot listen on ${asUrlHost(host)}:${port}: ${reason}. Choose with --host and --port.`;
    throw new ParleyError('INVALID_OPTION', message, {}, { cause });
  });
  const address = new URL(`http://${asUrlHost(host)}:${(server.address() as AddressInfo).port}`).origin;
  const door: Door = { host, origin: options.origin ?? address, secret, now, fixed };
  // Handlers share this process, and are to see Node's own Request and Response.
  const listener = getRequestListener(createApp(engine, { ...options, door, provider, assets }).fetch, {
    overrideGlobalObjects: false,
  });
  server.on('request', (request, response) => void listener(request, response));
  // Says early what is wrong with the provider, but does not wait for it: tokens and the worker do not need it.
  provider?.discover().catch(options.onError);
  return {
    site: door,
    address,
    async close(grace) {
      const timer = setTimeout(() => server.closeAllConnections(), grace);
      // `close` drops only the connections that are idle at that moment.
      const sweeper = setInterval(() => server.closeIdleConnections(), 50);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(timer);
      clearInterval(sweeper);
    },
  };
}
