import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { fieldTable } from './fields.ts';
import { code, expectPage, plain, root } from './page.ts';

test('the page on inputs and records', async () => {
  const names = readdirSync(join(root, 'schemas')).filter((name) => name.endsWith('.schema.json'));
  await expectPage('records', 'schemas/', [
    '# Inputs and records',
    'These are the fields that the bundled processes take and write; `?` marks one that may be left out. Each schema can be imported as `parley-bpmn/schemas/NAME.schema.json`, and loads by itself in ajv with ajv-formats.',
    ...names.sort().flatMap((name) => {
      const schema = JSON.parse(readFileSync(join(root, 'schemas', name), 'utf8'));
      const fields = fieldTable(schema);
      if (!fields) return [];
      const file = `[${code(name)}](../../schemas/${name})`;
      return [
        `## ${name.replace('.schema.json', '')}`,
        `${plain(schema.title)}: ${file}. ${plain(schema.description)}`,
        fields,
      ];
    }),
  ]);
});
