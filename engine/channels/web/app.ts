import { Hono, type Context } from 'hono';
import { etag } from 'hono/etag';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Engine } from '../../api/engine.ts';
import type { McpEndpoint } from '../../api/mcp.ts';
import type { ServerOptions } from '../../api/web.ts';
import { answerProbe } from '../../present/health.ts';
import { revoke } from '../../present/revocation.ts';
import { checkNoForgedRecord } from '../../present/whose-word.ts';
import { callerOf, idOfCredential, type Grant } from '../../values/credentials.ts';
import { own } from '../../values/json.ts';
import { parseJson } from '../../values/read-file.ts';
import { schemaProblems } from '../../values/schema.ts';
import { show } from '../../values/wording.ts';
import { checkSource, credentialIn, grantOf, type Door } from './admission.ts';
import { viewerScript } from './assets.ts';
import { limitBody } from './body-limit.ts';
import { failureOf, Rejection } from './failures.ts';
import { Inboxes } from './inbox.ts';
import { inputSchemaOf, openApiDocument } from './openapi.ts';
import { contentPolicy, pageShell } from './page-shell.ts';
import { serveSignIn } from './provider-sign-in.ts';
import type { Provider } from './provider.ts';
import type { Route } from './route.ts';
import { routes } from './routes.ts';
import { returnPath } from './views.ts';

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
    const problem = forLink
      ? 'expected a one-question link, but found a token.'
      : 'a link opens its one question, and nothing else.';
    throw new Rejection('FORBIDDEN', problem);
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
  const inboxes = new Inboxes(door.now);
  for (const route of routes) {
    const schema = inputSchemaOf(route);
    app.on(route.method, route.path.replace('{run}', ':run'), async (c) => {
      const grant = await admit(c, route.forLink);
      await limitBody(c);
      const [place, sent] = route.method === 'get' ? ['query', queryOf(c, route)] : ['body', await bodyOf(c)];
      const problems = schemaProblems(schema, sent);
      if (problems.length > 0) throw new Rejection('INVALID_INPUT', `the ${place}: ${problems.join(' ')}`);
      const run = grant.only?.run ?? c.req.param('run');
      const by = callerOf(grant);
      const callers = engine.as(by);
      await checkNoForgedRecord(callers, sent, grant.by, {
        run,
        takesDecided: 'decided' in (route.fields ?? {}),
      });
      const result = await route.handle({
        engine: callers,
        parley: callers.parley,
        inboxes,
        grant,
        by,
        run: run ?? '',
        sent: sent as never,
      });
      return result instanceof Response ? result : c.json(result);
    });
  }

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

/** Pages are the same for everybody and hold no data, so they need no token. */
function servePages(app: Hono, assets: AppOptions['assets'], hasProvider: boolean): void {
  const head = [
    ...['base', 'inbox', 'forms', 'story', 'decisions'].map(
      (name) => `<link rel="stylesheet" href="/assets/${name}.css">`,
    ),
    ...(hasProvider ? ['<meta name="sign-in" content="provider">'] : []),
    '<script type="module" src="/assets/main.js"></script>',
  ];
  app.on('get', ['/', '/runs', '/decisions', '/answer', returnPath], (c) => c.html(pageShell(head)));
  app.get('/runs/:run', (c) =>
    c.html(pageShell([`<script defer src="/assets/${viewerScript}"></script>`, ...head])),
  );
  app.get('/assets/:name', (c) => {
    const name = c.req.param('name');
    const type = name.endsWith('.css') ? 'text/css' : 'text/javascript';
    const content = assets.get(name);
    return content === undefined
      ? c.notFound()
      : c.body(content, 200, { 'Content-Type': `${type}; charset=utf-8` });
  });
}

function queryOf(c: Context, { fields }: Route): unknown {
  const typed = Object.entries(c.req.queries()).map(([name, values]): [string, unknown] => {
    const type = own(fields, name)?.type;
    if (type === 'array') return [name, values.flatMap((value) => value.split(','))];
    if (values.length > 1) return [name, values];
    if (type === 'boolean' && /^(true|false)$/.test(values[0]!)) return [name, values[0] === 'true'];
    return [name, type === 'integer' && /^\d+$/.test(values[0]!) ? Number(values[0]) : values[0]];
  });
  return Object.fromEntries(typed);
}

async function bodyOf(c: Context): Promise<unknown> {
  const text = await c.req.text();
  return text === '' ? {} : parseJson(text, 'the body');
}
