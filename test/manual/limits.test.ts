import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import * as limits from '../../engine/values/limits.ts';
import { code, expectText, root, table } from './page.ts';
import { declared, summaryOf } from './summaries.ts';

const file = 'engine/values/limits.ts';
/** Limits that a user can meet, and that are set beside the only code that needs them. */
const elsewhere = [
  ['engine/runtime/operations/call-options.ts', 'longestKey'],
  ['engine/runtime/operations/list.ts', 'longestPage'],
  ['engine/runtime/operations/list.ts', 'mostCharactersPerPage'],
  ['engine/channels/agents/ask-model.ts', 'mostCharacters'],
  ['handlers/reader/tokens.ts', 'mostCharacters'],
] as const;

const amount = (value: number) =>
  value % 2 ** 20 === 0 ? `${value / 2 ** 20} MiB` : value.toLocaleString('en');

test('the page of limits has the values that the code has', async () => {
  const { defaultLimits, ...constants } = limits;
  const options = declared(file, 'Limits').body.body.map((member: any) => {
    const name: keyof limits.Limits = member.key.name;
    return [code(name), amount(defaultLimits[name]), summaryOf(file, name, member)];
  });
  const fixed = [
    ...Object.entries(constants)
      .toSorted(([one], [other]) => declared(file, one).start - declared(file, other).start)
      .map(([name, value]) => [amount(value), summaryOf(file, name)]),
    ...elsewhere.map(([path, name]) => [
      amount(declared(path, name).declarations[0].init.value),
      summaryOf(path, name),
    ]),
  ];
  const [byHand] = readFileSync(join(root, 'docs/reference/limits.md'), 'utf8').split('<!-- Generated');
  await expectText('limits', [
    byHand!,
    `<!-- Generated from here on by "npm run report" from ${file}. -->`,
    '## Limits that you can set',
    table(['option', 'default', 'what it counts'], options),
    '## Fixed limits',
    table(['limit', 'what it counts'], fixed),
  ]);
});
