import { readFile } from 'node:fs/promises';
import { Engine } from 'bpmn-engine';
import { engineOptions } from 'parley-bpmn/bpmn-engine';
import { expect, test } from 'vitest';

const input = {
  question: 'When should I run the migration?',
  askedOf: { kind: 'person' },
  options: [{ id: 'now' }, { id: 'tonight' }],
};

test('bpmn-engine executes the discussion', async () => {
  const replies = ['whenever suits', 'tonight'];
  const engine = new Engine(await engineOptions({ input, ask: async () => replies.shift() ?? null }));
  await Promise.all([engine.waitFor('end'), engine.execute()]);
  expect(engine.environment.output).toMatchObject({ outcome: 'settled', answer: 'tonight' });
});

test('a process calls the discussion', async () => {
  const source = await readFile(new URL('migration.bpmn', import.meta.url), 'utf8');
  const scheduled: string[] = [];
  const engine = new Engine({
    ...(await engineOptions({ source, input, ask: async () => 'tonight' })),
    services: {
      schedule({ environment }, done) {
        const { end, output } = environment.output.A_AskWhen;
        if (end === 'End_Answered') scheduled.push(output.answer);
        done();
      },
    },
  });
  await Promise.all([engine.waitFor('end'), engine.execute()]);
  expect(scheduled).toEqual(['tonight']);
});
