// What users may rely on, as text that a review can read. To accept a change: npm run report
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { commands } from '../../engine/channels/cli/commands.ts';
import { openApiDocument } from '../../engine/channels/web/openapi.ts';
import { connect } from '../mcp/client.ts';
import { scratch } from '../support/scratch.ts';
import { describeDeclarations } from './declarations.ts';

const indented = (lines: string[]) => lines.map((line) => `  ${line.replaceAll('\n', '\n  ')}`);
const section = (heading: string, lines: string[]) => [heading, ...indented(lines)].join('\n');
const matches = (sections: string[], file: string) =>
  expect(`${sections.join('\n\n')}\n`).toMatchFileSnapshot(`report/${file}.txt`);

/** A JSON Schema written like a type, without its prose. */
function sketch(schema: any): string {
  if (typeof schema === 'boolean') return schema ? 'any' : 'never';
  const { $ref, type, enum: values, items, properties, required: _required, ...others } = schema;
  const { description: _description, title: _title, $schema: _dialect, ...rules } = others;
  const shapeOf = (name: string) => {
    if (name === 'array' && items) return `list<${sketch(items)}>`;
    return name === 'object' && properties ? `${section('{', fieldsOf(schema))}\n}` : name;
  };
  const shapes =
    values?.map((value: unknown) => JSON.stringify(value)) ??
    [type ?? (properties ? 'object' : 'any')].flat().map(shapeOf);
  const prose = (key: string, value: unknown) =>
    key === 'description' && typeof value === 'string' ? undefined : value;
  const stated = Object.entries(rules).map(([key, value]) => ` @${key} ${JSON.stringify(value, prose)}`);
  return ($ref?.split('/').at(-1) ?? shapes.join(' | ')) + stated.join('');
}

const fieldsOf = ({ properties = {}, required = [] }: any) =>
  Object.keys(properties)
    .sort()
    .map((name) => `${name}${required.includes(name) ? '' : '?'}: ${sketch(properties[name])}`);

test('the library', async () => {
  const { paths, text, packages } = describeDeclarations();
  expect(packages).toEqual(['json-schema-to-ts', 'pino']);
  await matches([section('## Entry points', paths), text.trimEnd()], 'library');
});

test('the commands', async () => {
  const sections = commands.map(async ({ name, load }) => {
    const { parameters } = await load();
    const declared = new Command(name);
    for (const parameter of Object.values(parameters)) parameter.addTo(declared);
    const flags = declared.options.map(({ flags, mandatory, argChoices }) =>
      [flags, mandatory && '(required)', argChoices?.join(' | ')].filter(Boolean).join(' '),
    );
    return section(`parley ${name}${declared.usage().replace('[options]', '')}`, flags.sort());
  });
  await matches((await Promise.all(sections)).sort(), 'commands');
});

test('the routes', async () => {
  const { paths, components } = openApiDocument('') as any;
  const bodyOf = ({ content }: any) => sketch(Object.values<any>(content)[0].schema);
  const routes = Object.keys(paths)
    .sort()
    .flatMap((path) =>
      Object.entries<any>(paths[path]).map(
        ([method, { operationId, security, parameters = [], requestBody, responses }]) =>
          section(`${method.toUpperCase()} ${path} (${operationId})`, [
            `credential: ${security.flatMap(Object.keys).join(', ') || 'none'}`,
            ...parameters.map(
              (each: any) => `${each.in} ${each.name}${each.required ? '' : '?'}: ${sketch(each.schema)}`,
            ),
            ...(requestBody ? [`body: ${bodyOf(requestBody)}`] : []),
            ...Object.entries(responses).map(([status, response]) => `${status}: ${bodyOf(response)}`),
          ]),
      ),
    );
  const results = Object.keys(components.schemas)
    .sort()
    .map((name) => `${name}: ${sketch(components.schemas[name])}`);
  await matches([...routes, '## Results', ...results], 'routes');
});

test('the MCP tools', async () => {
  const { client } = await connect({ cwd: scratch() });
  const tools = (await client.listTools()).tools.map(({ name, inputSchema, annotations }) =>
    section(annotations?.readOnlyHint ? `${name} (read-only)` : name, fieldsOf(inputSchema)),
  );
  await matches(tools.sort(), 'mcp-tools');
});
