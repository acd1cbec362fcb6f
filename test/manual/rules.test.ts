import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Rules } from '../../engine/api/rules.ts';
import { firstFormat, rulesOf, todaysRules } from '../../engine/journal/formats.ts';
import { commentOn, find } from '../package/declarations.ts';
import { expectPage, root, table } from './page.ts';

test('the page on the rules of new runs', async () => {
  const file = join(root, 'engine/api/rules.ts');
  const [node] = find(file, 'Rules')!.nodes as any[];
  const rows = (node.body.body as any[]).map((field) => [
    commentOn(file, field),
    ...[rulesOf(firstFormat), todaysRules].map((rules) =>
      rules[field.key.name as keyof Rules] ? 'yes' : 'no',
    ),
  ]);
  expect(rows.filter(([comment]) => !comment)).toEqual([]);
  await expectPage('rules', 'the comments on Rules in engine/api/rules.ts', [
    '# The rules of new runs',
    'A run keeps the rules that it began with, until it ends or `parley migrate` moves it to those of a new run. [Upgrading](../upgrading.md) and [the corrected results](corrections.md) have the other changes since 0.1.0.',
    table(['rule', 'begun on 0.1.0', 'new run'], rows),
  ]);
});
