import { fileURLToPath } from 'node:url';
import { createParley } from 'parley-bpmn';
import { expect, test } from 'vitest';

test('the table chooses the review once it has its facts', async () => {
  const parley = await createParley({ diagrams: [fileURLToPath(new URL('.', import.meta.url))] });

  let run = await parley.start('Process_Review', { input: { lines: 40 } });
  expect(run.open[0].facts).toEqual(['lines', 'tested']);
  run = await parley.complete(run.id, run.open[0].id, { output: { tested: true } });
  expect(run.end).toBe('End_Quick');

  expect((await parley.start('Process_Review', { input: { lines: 900, tested: true } })).end).toBe(
    'End_Full',
  );
  await parley.close();
});
