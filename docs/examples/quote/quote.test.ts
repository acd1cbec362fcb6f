import { fileURLToPath } from 'node:url';
import { createParley, type Handler } from 'parley-bpmn';
import { expect, test } from 'vitest';

const folder = fileURLToPath(new URL('.', import.meta.url));

test('the diagram moves the data between its steps', async () => {
  const A_Price: Handler = ({ data }) => ({ price: data.sku === 'lamp' ? 40 : 5 });
  const parley = await createParley({ diagrams: [folder], handlers: { Process_Quote: { A_Price } } });
  const lines = [
    { sku: 'lamp', count: 2 },
    { sku: 'bulb', count: 4 },
  ];

  let run = await parley.start('Process_Quote', { input: { order: { lines } } });
  expect(run.open[0].inputs).toEqual({ asked: 100 });
  run = await parley.complete(run.id, 'A_Approve', { output: { discount: 10 } });
  expect(run.output).toMatchObject({ amounts: [80, 20], order: { lines, price: 90 } });

  await parley.close();
});
