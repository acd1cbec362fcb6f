import { test } from 'vitest';
import { openApiDocument } from '../../engine/channels/web/openapi.ts';
import { connect } from '../mcp/client.ts';
import { scratch } from '../support/scratch.ts';
import { fieldTable } from './fields.ts';
import { code, expectPage, plain } from './page.ts';

test('the page on routes', async () => {
  const { paths, components } = openApiDocument('') as any;
  const schemaIn = (body: any) => Object.values<any>(body?.content ?? {})[0]?.schema ?? {};
  const routes = Object.entries<any>(paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).flatMap(
      ([method, { summary, security, parameters = [], requestBody, responses }]) => {
        const query = parameters.filter((each: any) => each.in === 'query');
        const fields = {
          properties: Object.fromEntries(query.map(({ name, schema }: any) => [name, schema])),
          required: query.flatMap(({ name, required }: any) => (required ? name : [])),
          ...schemaIn(requestBody),
        };
        const credential = security.flatMap(Object.keys).join(' or a ');
        const result = schemaIn(responses[200]).$ref?.split('/').at(-1);
        const gives = result ? `, and gives [${code(result)}](#${result.toLowerCase()})` : '';
        return [
          `### ${code(`${method.toUpperCase()} ${path}`)}`,
          `${plain(summary)}. It takes ${credential ? `a ${credential}` : 'no credential'}${gives}.`,
          fieldTable(fields),
        ];
      },
    ),
  );
  await expectPage('http', 'engine/channels/web/routes.ts and openapi-schemas.ts', [
    '# The HTTP API',
    'These are the routes of `parley serve`; `GET /api/openapi.json` has the same in OpenAPI 3.1. A credential goes in the header `Authorization: Bearer …`. The fields of a `GET` are its query, and those of a `POST` its JSON body, which may have 2 MiB. A `GET` has an `ETag`, for `If-None-Match`. Failures have [these codes](errors.md). The server also speaks [MCP](mcp-tools.md) at `/mcp`.',
    '## Routes',
    ...routes,
    '## Results',
    ...Object.entries<any>(components.schemas).flatMap(([name, schema]) => [
      `### ${name}`,
      plain(schema.description),
      fieldTable(schema),
    ]),
  ]);
});

test('the page on MCP tools', async () => {
  const { client } = await connect({ cwd: scratch() });
  const { tools } = await client.listTools();
  const resultOf = (tool: string) => tools.find(({ name }) => name === tool)!.outputSchema;
  await expectPage('mcp-tools', 'engine/channels/mcp/', [
    '# MCP tools',
    'These are the tools of `parley mcp` and of `/mcp`, in the words that an agent is given.',
    ...tools.flatMap(({ name, description, inputSchema }) => [
      `## ${name}`,
      plain(description),
      fieldTable(inputSchema),
    ]),
    '## Results',
    'A result is structured content, repeated as JSON text. A refused call has `isError` and `error`, and still says what is possible now. `workflow_list` gives:',
    fieldTable(resultOf('workflow_list')),
    'The other tools describe the run, and only `workflow_gate` gives the first three of these fields. Lists of steps, results and notes are cut to 25 entries.',
    fieldTable(resultOf('workflow_gate')),
  ]);
});
