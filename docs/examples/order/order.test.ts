import { createParley } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { handlers } from './handlers.ts';

const folder = import.meta.dirname;

test('a payment ships its own order, even if it comes first', async () => {
  const parley = await createParley({ diagrams: [folder], handlers });
  const order = (id: string) =>
    parley.publish({ message: 'ordered', payload: { order: { id, prices: [250, 900] } } });

  const [a] = (await order('A-17')).started;
  const [b] = (await order('B-4')).started;
  await parley.publish({ message: 'paid', correlationKey: 'B-4', payload: { reference: 'P-993' } });

  expect((await parley.get(a!)).status).toBe('waiting');
  expect((await parley.get(b!)).end).toBe('End_Shipped');

  await parley.publish({
    message: 'paid',
    correlationKey: 'C-9',
    payload: { reference: 'P-994' },
    keep: 'P1D',
  });
  const [c] = (await order('C-9')).started;
  expect((await parley.get(c!)).output).toMatchObject({ order: { payment: 'P-994' }, invoiced: 1150 });
  await parley.close();
});
