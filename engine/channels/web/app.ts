import { Hono, type Context } from 'hono';
import { etag } from 'hono/etag';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Engine } from '../../api/engine.ts';
import type { McpEndpoint } from '../../api/mcp.ts';
import type { ServerOptions } from '../../api/web.ts';
import { answerProbe } from '../../present/health.ts';
import { revoke } from '../../present/revocation.ts';
import { callerOf, idOfCredential, type Grant } from '../../values/credentials.ts';
import { show } from '../../values/wording.ts';
import { checkSource, credentialIn, grantOf, type Door } from './admission.ts';
import { limitBody } from './body-limit.ts';
import { failureOf, Rejection } from './failures.ts';
import { beyondLink } from './link-holder.ts';
import { openApiDocument } from './openapi.ts';
import { contentPolicy } from './page-shell.ts';
import { servePages } from './pages.ts';
import { serveSignIn } from './provider-sign-in.ts';
import type { Provider } from './provider.ts';
import { serveRoutes } from './router.ts';

interface AppOptions extends Pick<ServerOptions, 'loadMcp' | 'version' | 'stop' | 'onError'> {
  readonly door: Door;
  readonly provider: Provider | undefined;
  readonly assets: ReadonlyMap<string, string>;
}

const safeHeaders = {
  'Content-Security-Policy': `${contentPolicy("'self'")}; connect-src 'self'; frame-ancestors 'none'`,
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
};

export function createApp(
  engine: Engine,
  { door, provider, loadMcp, version, assets, stop, onError }: AppOptions,
): Hono {
  const { parley } = engine;
  const app = new Hono();
  app.use(async (c, next) => {
    await next();
    for (const [name, value] of Object.entries(safeHeaders)) c.header(name, value);
    c.header('Cache-Control', c.req.path.startsWith('/assets/') ? 'no-cache' : 'no-store');
  });

  // A probe comes by the machine's address and without a token, and learns nothing but yes or no.
  app.on('get', ['/healthz', '/readyz'], async (c) => {
    const [status, reason] = await answerProbe(parley, c.req.path, stop);
    return c.text(`${reason}\n`, status);
  });

  app.use((c, next) => {
    checkSource(door, c.req.header('Host'), c.req.header('Origin'));
    return next();
  });
  app.get('*', etag());
  servePages(app, assets, provider !== undefined);

  const admit = async (c: Context, forLink = false): Promise<Grant> => {
    const grant = await grantOf(engine, door, credentialIn(c.req.header('Authorization')));
    if (forLink === (grant.only !== undefined)) return grant;
    throw new Rejection(
      'FORBIDDEN',
      forLink ? 'expected a one-question link, but found a token.' : beyondLink,
    );
  };
  app.get('/api/openapi.json', async (c) => {
    await admit(c);
    return c.json(openApiDocument(version));
  });
  app.post('/api/revoke', async (c) => {
    const credential = credentialIn(c.req.header('Authorization'));
    const { expires } = await grantOf(engine, door, credential);
    await revoke(engine, idOfCredential(credential), expires);
    return c.json({});
  });
  if (provider) serveSignIn(app, provider, door, engine.people);
  let mcp: Promise<McpEndpoint> | undefined;
  app.all('/mcp', async (c) => {
    if (loadMcp === undefined) return c.notFound();
    const by = callerOf(await admit(c));
    if (by.kind !== 'agent') {
      const message = `expected an agent's token, but found a person's. "parley link --by agent:ID" makes one.`;
      throw new Rejection('FORBIDDEN', message);
    }
    await limitBody(c);
    const endpoint = await (mcp ??= loadMcp(door));
    return endpoint(c.req.raw, by);
  });
  serveRoutes(app, engine, door, admit);

  app.notFound((c) => {
    throw new Rejection(
      'NOT_FOUND',
      `there is no ${c.req.method} ${show(c.req.path)}. /api/openapi.json lists the routes.`,
    );
  });
  app.onError((thrown, c) => {
    const { status, body } = failureOf(thrown);
    if (status >= 500) onError(thrown);
    if (status === 401) c.header('WWW-Authenticate', 'Bearer');
    return c.json(body, status as ContentfulStatusCode);
  });
  return app;
}
