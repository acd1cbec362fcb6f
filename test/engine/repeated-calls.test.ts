import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CompleteOptions } from 'parley-bpmn';
import { describe, expect, test } from 'vitest';
import { definitions, flow, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { catching, condition, event, message, P } from './drawing.ts';

const reused = { code: 'KEY_REUSED' };
const inclusive = [
  '<inclusiveGateway id="x" default="x_b"/>',
  nodes('task', 'a b'),
  flows('x>a', 'x>b'),
].join('');
const looped = (loop: string) => `<task id="x">${loop}</task>`;

test.for<[string, string, CompleteOptions, CompleteOptions]>([
  ['an empty choice', inclusive, { choice: [] }, { choice: ['a'] }],
  ['a choice with an output', inclusive, { choice: 'a', output: { n: 1 } }, { choice: 'a' }],
  ['a conditional event', catching('x', condition('${ready}')), { choice: 'yes' }, { choice: 'no' }],
  [
    'items with a further field',
    looped('<multiInstanceLoopCharacteristics/>'),
    { output: { items: 0, why: 'none' } },
    { output: { items: 1 } },
  ],
  ['a task', nodes('task', 'x'), {}, { choice: 'yes' }],
  ['an error', nodes('task', 'x'), { error: { code: 'E' } }, { error: { code: 'F' } }],
])('repeating %s is harmless, and its key takes nothing else', async ([, body, sent, other]) => {
  const parley = await parleyOn(P(body, flows('s>x')));
  const { id } = await parley.start('P');
  const run = await parley.complete(id, 'x', { ...sent, key: 'k' });
  const { length } = await parley.journal(id);
  expect(await parley.complete(id, 'x', { ...sent, key: 'k' })).toEqual(run);
  expect(await parley.complete(id, 'x', sent)).toEqual(run);
  expect(await parley.journal(id)).toHaveLength(length);
  await expect(parley.complete(id, 'x', { ...other, key: 'k' })).rejects.toMatchObject(reused);
});

describe('after everything has been renamed', () => {
  /** Every id and label ends in `v`. */
  const drawn = (v: string) =>
    definitions(
      process(
        'P',
        nodes('startEvent', 'plain'),
        event('startEvent', `start${v}`, '<signalEventDefinition/>', 'name="By hand"'),
        nodes('task', `task${v} left${v} right${v}`),
        catching(`mail${v}`, message(`m${v}`)),
        nodes('exclusiveGateway', `way${v}`),
        flows(`start${v}>task${v}>mail${v}>way${v}`),
        flow(`way${v}`, `left${v}`, { name: `Left ${v}` }),
        flow(`way${v}`, `right${v}`, { name: `Right ${v}` }),
      ),
      `<message id="m${v}" name="Mail ${v}"/>`,
    );
  const rename = Object.fromEntries(
    ['start1', 'task1', 'mail1', 'way1', 'left1', 'right1', 'way1_left1'].map((id) => [
      id,
      id.replaceAll('1', '2'),
    ]),
  );

  async function renamed(choice: string) {
    const folder = scratch();
    const on = (v: string) => {
      writeFileSync(join(folder, 'p.bpmn'), drawn(v));
      return parleyWith({ diagrams: [folder], store: join(folder, 'runs.db') });
    };
    const first = await on('1');
    const { id } = await first.start('P', { startAt: 'start1', key: 'start' });
    await first.complete(id, 'task1', { output: { n: 1 }, key: 'task' });
    await first.send(id, { message: 'Mail 1', key: 'mail' });
    await first.complete(id, 'way1', { choice, key: 'way' });
    return { id, parley: await on('2') };
  }

  test.for(['Left 1', 'left1', 'way1_left1'])(
    'calls are repeated as they were sent, with the choice %s',
    async (choice) => {
      const { id, parley } = await renamed(choice);
      expect(await parley.migrate({ rename })).toMatchObject([{ outcome: 'migrated' }]);
      const journal = await parley.journal(id);
      for (const v of ['1', '2']) {
        expect((await parley.start('P', { startAt: `start${v}`, key: 'start' })).id).toBe(id);
        await parley.complete(id, `task${v}`, { output: { n: 1 }, key: 'task' });
        await parley.send(id, { message: `Mail ${v}`, key: 'mail' });
        await parley.complete(id, `way${v}:1`, { choice: choice.replaceAll('1', v), key: 'way' });
      }
      expect(await parley.journal(id)).toEqual(journal);
    },
  );

  test('other content is still refused', async () => {
    const { id, parley } = await renamed('Left 1');
    await parley.migrate({ rename });
    for (const call of [
      () => parley.start('P', { key: 'start' }),
      () => parley.complete(id, 'task1', { output: { n: 2 }, key: 'task' }),
      () => parley.complete(id, 'left2', { output: { n: 1 }, key: 'task' }),
      () => parley.send(id, { message: 'Mail 1', payload: { n: 1 }, key: 'mail' }),
      () => parley.complete(id, 'way1', { choice: 'Right 1', key: 'way' }),
    ])
      await expect(call()).rejects.toMatchObject(reused);
  });

  test('a start is repeated even if its run has not been migrated', async () => {
    const { id, parley } = await renamed('Left 1');
    expect((await parley.start('P', { startAt: 'By hand', key: 'start' })).id).toBe(id);
  });
});
