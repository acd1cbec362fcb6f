import type { JsonObject } from '../../values/json.ts';
import { object, reference, resultSchemas, text, type ResultName } from './openapi-schemas.ts';
import type { Route } from './route.ts';
import { routes } from './routes.ts';

/** A field that the route does not know is refused, so nobody can believe that a `by` was heeded. */
export function inputSchemaOf({ fields = {}, required = [] }: Route): JsonObject {
  return { type: 'object', properties: fields, required, additionalProperties: false };
}

export function openApiDocument(version: string): JsonObject {
  const paths: Record<string, Record<string, JsonObject>> = {
    '/healthz': { get: probe('isAlive', 'Whether the server answers') },
    '/readyz': { get: probe('isReady', 'Whether the store answers, and the server is not stopping') },
    '/api/revoke': {
      post: {
        operationId: 'revoke',
        summary: 'Ends the token or link with which it is called, on every server of the store',
        security: [{ token: [] }, { link: [] }],
        responses: {
          200: { description: 'Done', content: { 'application/json': { schema: object } } },
          default: response('Refused, or failed', 'Failure'),
        },
      },
    },
  };
  for (const route of routes) (paths[route.path] ??= {})[route.method] = operationOf(route);
  const bearer = (description: string): JsonObject => ({ type: 'http', scheme: 'bearer', description });
  return {
    openapi: '3.1.0',
    info: {
      title: 'Parley',
      version,
      description: 'Every move is recorded as the word of whoever the credential stands for.',
    },
    paths,
    components: {
      schemas: resultSchemas,
      securitySchemes: {
        token: bearer('From `parley link --json`, or PARLEY_TOKEN.'),
        link: bearer('What follows the `#` in a one-question link.'),
      },
    },
  };
}

function operationOf(route: Route): JsonObject {
  const { id, method, path, summary, forLink, fields = {}, required = [], result } = route;
  const query = Object.entries(method === 'get' ? fields : {}).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
  const inPath = path.includes('{run}') ? [{ name: 'run', in: 'path', required: true, schema: text() }] : [];
  return {
    operationId: id,
    summary,
    security: [{ [forLink ? 'link' : 'token']: [] }],
    parameters: [...inPath, ...query],
    ...(method === 'post' && {
      requestBody: { content: { 'application/json': { schema: inputSchemaOf(route) } } },
    }),
    responses: {
      200: response('Done', result, route.mediaType),
      default: response('Refused, or failed', 'Failure'),
    },
  };
}

function probe(operationId: string, summary: string): JsonObject {
  const plain = (description: string): JsonObject => ({
    description,
    content: { 'text/plain': { schema: text() } },
  });
  return {
    operationId,
    summary,
    security: [],
    responses: { 200: plain('Yes'), default: plain('No, and why') },
  };
}

function response(description: string, name: ResultName, type = 'application/json'): JsonObject {
  return { description, content: { [type]: { schema: reference(name) } } };
}
