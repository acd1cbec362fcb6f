import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ignorable, rules } from '../../engine/tools/check/rules.ts';
import { adopted } from '../../engine/tools/check/rules/bpmnlint.ts';
import { code, expectPage, root, table } from './page.ts';
import { originsIn, summaryOf } from './summaries.ts';

test('the page of rules has every rule of parley check', async () => {
  const origins = await originsIn('engine/tools/check/rules.ts');
  const own = Object.entries(rules)
    .filter(([id]) => id !== 'bpmnlint')
    .map(([id, rule]) => {
      const { file, name } = origins.get(rule)!;
      // "error" is also a type of event.
      const source = readFileSync(join(root, file), 'utf8').replace(/hasEvent\(.*?\)/g, '');
      const severities = ['error', 'warning', 'note'].filter((each) => source.includes(`'${each}'`));
      return [code(id), severities.join(' or '), summaryOf(file, name)];
    });
  const parts = [
    '# The rules of `parley check`',
    '[`parley check`](../guides/check.md) names one of these rules in each finding, and `--ignore` leaves a rule out. A fault that stops a diagram from loading cannot be ignored. It is named after its [error code](errors.md), as in `missing-callee`.',
    "## Parley's rules",
    table(
      ['rule', 'severity', 'what it finds'],
      [
        ...own,
        [
          '`no-effect`',
          'warning',
          'A misspelt attribute or extension, or a [setting](settings.md) that a run passes over.',
        ],
      ],
    ),
    "## bpmnlint's rules",
    'These are the rules of [bpmnlint](https://github.com/bpmn-io/bpmnlint) that bear on what a run does. Those about layout and style are left out, and a `.bpmnlintrc` is not read.',
    table(
      ['rule', 'severity', 'what the finding adds'],
      Object.entries(adopted).map(([name, { severity, effect }]) => [
        code(`bpmnlint/${name}`),
        severity,
        effect,
      ]),
    ),
  ];
  expect(ignorable.filter((id) => id !== 'bpmnlint' && !parts.join().includes(code(id)))).toEqual([]);
  await expectPage('check-rules', 'the comments in engine/tools/check/rules', parts);
});
