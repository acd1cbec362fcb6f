import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fieldTable } from './fields.ts';
import { code, expectPage, plain, root } from './page.ts';

const order = [
  'discussion-input',
  'general-record',
  'harness-record',
  'group-decision-input',
  'group-decision-record',
  'next-action-input',
  'next-action-verdict',
  'decision-entry-input',
  'decision-entry',
  'held-draft',
];

/** Lists of records, which have a table of their own. */
const records = ['decided', 'votes'];

/** Leaves out the fields of which the schema says nothing, and opens an object that may be null. */
function trimmed(schema: any): any {
  const { properties } = schema.anyOf?.find((each: any) => each.properties) ?? schema;
  if (!properties) return schema;
  const fields = Object.entries<any>(properties)
    .filter(([, field]) => Object.keys(field).length > 0 && !field.not)
    .map(([name, field]) => [
      name,
      records.includes(name) && field.items ? { ...field, items: { $ref: 'record' } } : trimmed(field),
    ]);
  const required = schema.required ?? schema.anyOf?.flatMap((each: any) => each.required ?? []);
  return { ...schema, required, properties: Object.fromEntries(fields) };
}

test('the page on inputs and records', async () => {
  const files = readdirSync(join(root, 'schemas')).filter((name) => name.endsWith('.schema.json'));
  expect(files.sort()).toEqual([...order, 'common'].map((name) => `${name}.schema.json`).sort());
  await expectPage('records', 'schemas/', [
    '# Inputs and records',
    'These are the fields that the bundled processes take and write; `?` marks one that may be left out. Each schema can be imported as `parley-bpmn/schemas/NAME.schema.json`, and loads by itself in ajv with ajv-formats.',
    ...order.flatMap((name) => {
      const file = `${name}.schema.json`;
      const schema = JSON.parse(readFileSync(join(root, 'schemas', file), 'utf8'));
      return [
        `## ${name}`,
        `${plain(schema.title)}: [${code(file)}](../../schemas/${file}). ${plain(schema.description)}`,
        fieldTable(trimmed(schema)),
      ];
    }),
  ]);
});
