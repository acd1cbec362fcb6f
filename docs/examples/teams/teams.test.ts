import { fileURLToPath } from 'node:url';
import { createParley } from 'parley-bpmn';
import { expect, test } from 'vitest';

const folder = fileURLToPath(new URL('.', import.meta.url));

test('a step is for those whom the diagram names', async () => {
  const parley = await createParley({
    diagrams: [folder],
    roles: { legal: ['counsel'], admin: ['release-manager'] },
    authorize: ({ by, action }) => action !== 'cancel' || by.kind === 'person',
  });
  const { id } = await parley.start('Process_Contract', { input: { owner: 'buyer' } });
  const counsel = { kind: 'person', id: 'counsel' } as const;

  expect((await parley.runs({ openTo: counsel })).runs).toMatchObject([{ id }]);
  const run = await parley.complete(id, 'A_Review', { by: counsel });
  expect(run.open).toMatchObject([{ element: 'A_Sign', assignee: 'buyer' }]);

  await expect(parley.complete(id, 'A_Sign', { by: counsel })).rejects.toMatchObject({
    code: 'WRONG_ANSWERER',
  });
  await parley.close();
});
