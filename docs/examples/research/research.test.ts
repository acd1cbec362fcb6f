import { fileURLToPath } from 'node:url';
import { createParley, type Handler, type Judge } from 'parley-bpmn';
import { expect, test } from 'vitest';

const folder = fileURLToPath(new URL('.', import.meta.url));

test('a judge picks the tools, and the diagram has every draft reviewed', async () => {
  const A_Search: Handler<{ query: string }> = ({ data }) => ({ sources: [`notes on ${data.query}`] });
  const A_Write: Handler = () => ({ draft: 'The moon causes them.' });
  const handlers = { Process_Research: { A_Search, A_Write } };

  const Tools: Judge = ({ data }) =>
    data.sources ? ['Write'] : { choice: ['Search'], output: { query: 'tides' } };
  const parley = await createParley({
    diagrams: [folder],
    handlers,
    judges: { Process_Research: { Tools } },
  });
  let run = await parley.start('Process_Research');
  run = await parley.complete(run.id, 'A_Review', { output: { approved: true } });
  expect(run).toMatchObject({ end: 'End', output: { sources: ['notes on tides'] } });

  await parley.close();
});
