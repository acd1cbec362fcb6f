import type { Context, Hono } from 'hono';
import type { Engine } from '../../api/engine.ts';
import { checkNoForgedRecord } from '../../present/whose-word.ts';
import { callerOf, type Grant } from '../../values/credentials.ts';
import { own } from '../../values/json.ts';
import { parseJson } from '../../values/read-file.ts';
import { schemaProblems } from '../../values/schema.ts';
import type { Door } from './admission.ts';
import { limitBody } from './body-limit.ts';
import { Rejection } from './failures.ts';
import { Inboxes } from './inbox.ts';
import { inputSchemaOf } from './openapi.ts';
import type { Route } from './route.ts';
import { routes } from './routes.ts';
import { jsonParts, streamed } from './streamed.ts';
import { isAmong, Tags } from './versions.ts';

/** Each route gets checked input, and the engine as its caller has it. `admit` checks the credential. */
export function serveRoutes(
  app: Hono,
  engine: Engine,
  door: Door,
  admit: (c: Context, forLink?: boolean) => Promise<Grant>,
): void {
  const inboxes = new Inboxes(door.now);
  const tags = new Tags();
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
      const call = {
        engine: callers,
        parley: callers.parley,
        inboxes,
        grant,
        by,
        run: run ?? '',
        sent: sent as never,
      };
      // Taken first, so that a move made while the body is built shows at the next poll.
      const version = await route.version?.(call);
      const tag = version && tags.of(version, engine.memberOf(by), c.req.url);
      if (tag && isAmong(tag, c.req.header('If-None-Match'))) return c.body(null, 304, { ETag: tag });
      const result = await route.handle(call);
      if (result instanceof Response) return result;
      return tag ? streamed(jsonParts(result as object), 'application/json', tag) : c.json(result);
    });
  }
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
