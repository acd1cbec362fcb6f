import { fileURLToPath } from 'node:url';
import { createParley } from 'parley-bpmn';
import { expect, onTestFinished, test } from 'vitest';
import { handlers, schemas } from './handlers.ts';

const folder = fileURLToPath(new URL('.', import.meta.url));
const input = { version: '2.1.0', changes: ['Faster search', 'A fix for exports'] };
const hour = 3_600_000;

async function withClock() {
  const clock = { time: Date.parse('2030-01-07T09:00:00Z'), now: () => clock.time };
  const parley = await createParley({ diagrams: [folder], handlers, schemas, clock });
  onTestFinished(() => parley.close());
  return { parley, clock };
}

test('a release that is approved goes out as chosen', async () => {
  const parley = await createParley({ diagrams: [folder], handlers, schemas });

  let run = await parley.start('Process_Release', { input });
  expect(run.open[0]?.prompt).toContain('Ship 2.1.0?');
  run = await parley.answer(run.id, 'ship');
  run = await parley.answer(run.id, 'everyone');

  expect(run).toMatchObject({ status: 'ended', end: 'End_Released', output: { rollout: 'everyone' } });
  await parley.close();
});

test('the question says which process, task and role it comes from', async () => {
  const { parley } = await withClock();
  const { open } = await parley.start('Process_Release', { input });
  expect(open[0]?.prompt).toMatch(/Release a version.*Get approval.*Release agent/s);
});

test('silence about the rollout applies the default, and the record says that it was assumed', async () => {
  const { parley, clock } = await withClock();
  await parley.answer((await parley.start('Process_Release', { input })).id, 'Ship it');
  clock.time += 4 * hour;
  expect(await parley.tick()).toMatchObject([{ output: { rollout: 'canary', rolloutWas: 'assumed' } }]);
});

test('silence about the approval holds the release', async () => {
  const { parley, clock } = await withClock();
  await parley.start('Process_Release', { input });
  clock.time += 48 * hour;
  expect(await parley.tick()).toMatchObject([{ end: 'End_Held' }]);
});

test('failing tests end it before anybody is asked', async () => {
  const { parley } = await withClock();
  const run = await parley.start('Process_Release', { input: { ...input, failingTests: ['export'] } });
  expect(run).toMatchObject({ end: 'End_Rejected', output: { On_TestsFailed: { message: 'export' } } });
});
