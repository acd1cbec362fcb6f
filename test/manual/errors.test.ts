import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statusOf } from '../../engine/channels/web/failures.ts';
import { commentOn, find } from '../package/declarations.ts';
import { code, expectPage, root, table } from './page.ts';

/** The codes of a union, each with its comment and with the line comment that heads its group. */
function codesIn(path: string, name: string) {
  const file = join(root, path);
  const text = readFileSync(file, 'utf8');
  const [node] = find(file, name)!.nodes as any[];
  return (node.typeAnnotation.types as any[])
    .filter(({ literal }) => literal)
    .map((each) => ({
      name: each.literal.value as string,
      meaning: commentOn(file, each),
      group: [...text.slice(node.start, each.start).matchAll(/^ *\/\/ (.*)$/gm)].at(-1)?.[1],
    }));
}

test('the page on errors', async () => {
  const codes = [
    ...codesIn('engine/values/errors.ts', 'ErrorCode'),
    ...codesIn('engine/channels/web/views.ts', 'FailureCode'),
  ];
  expect(codes.filter(({ meaning, group }) => !meaning || !group)).toEqual([]);
  await expectPage('errors', 'engine/values/errors.ts and engine/channels/web/views.ts', [
    '# Errors',
    'A rejected call throws a [`ParleyError`](library.md#parleyerror), whose `code` is stable. An incident has the same codes in `run.error`, and a failed run has the code of its BPMN error. Over HTTP, a failure is `{ "error": { "code", "message" } }`, with the status that is given here.',
    ...[...new Set(codes.map(({ group }) => group))].flatMap((group) => [
      `## ${group}`,
      table(
        ['code', 'HTTP', 'meaning'],
        codes
          .filter((each) => each.group === group)
          .map(({ name, meaning }) => [
            code(name),
            group === 'Incidents' ? '' : String(statusOf(name as never)),
            meaning,
          ]),
      ),
    ]),
  ]);
});
