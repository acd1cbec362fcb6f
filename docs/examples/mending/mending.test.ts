import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parleyWith } from '../../../test/support/diagram.ts';
import { scratch } from '../../../test/support/scratch.ts';

const on = (file: string, store?: string) =>
  parleyWith({ diagrams: [join(import.meta.dirname, file)], store });

test('missing data is filled in', async () => {
  const parley = await on('refund.bpmn');
  const { id } = await parley.start('Refund');
  expect((await parley.complete(id, 'Approve')).status).toBe('incident');

  await parley.update(id, { data: { total: 50 }, reason: 'It was left out' });
  const run = await parley.retry(id);

  expect(run.end).toBe('Paid');
});

test('a run moves past a new step, and from euros to cents', async () => {
  const store = join(scratch(), 'runs.db');
  const { id } = await (await on('refund.bpmn', store)).start('Refund', { input: { order: 7, euros: 120 } });
  const today = await on('refund-in-cents.bpmn', store);

  const migrations = await today.migrate({
    byPosition: true,
    transform: ({ euros, ...rest }) => ({ ...rest, cents: euros * 100 }),
  });

  expect(migrations).toMatchObject([{ outcome: 'migrated' }]);
  const { end, output } = await today.complete(id, 'Approve');
  expect({ end, output }).toEqual({ end: 'Escalated', output: { order: 7, cents: 12_000 } });
});
