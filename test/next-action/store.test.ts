import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { usePostgres } from '../postgres/server.ts';
import { definitions, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { password } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { id } from './resolve.ts';

const build = definitions(
  process(
    'Build',
    nodes('startEvent', 's'),
    nodes('task', 't'),
    nodes('endEvent', 'Built'),
    flows('s>t>Built'),
  ),
);

async function checkStore(store: string, ledger: string) {
  const resolver = await parleyWith();
  const resolve = (task_id: string, more = {}) => resolver.start(id, { input: { task_id, ledger, ...more } });
  const verdictOf = async (task: string) => ((await resolve(task)).output as any).verdict;
  // The second look would find a store if the first had made one.
  for (const _ of [1, 2]) expect((await resolve('Build/42')).error?.code).toBe('UNREADABLE_FILE');

  const watching = resolve('Build/42', { watch: true, expect: { chat_id: 'releases' } });
  const builder = await parleyOn(build, { store });
  const run = await builder.start('Build', { key: '42', input: { chat_id: 'releases' } });
  expect(await verdictOf(run.id)).toBe('NEXT_ACTION_DEFERRED');
  expect(await verdictOf('Build/43')).toBe('NO_LEDGER_RECORD');
  expect(await verdictOf('43')).toBe('NO_LEDGER_RECORD');
  await builder.complete(run.id, 't');
  expect((await watching).output).toMatchObject({
    next_action: {
      binding: { task_id: 'Build/42', dispatch_id: run.id, role: 'Build' },
      payload: { end: 'Built' },
    },
  });

  const cancelled = await builder.cancel((await builder.start('Build')).id);
  const failed = await builder.complete((await builder.start('Build')).id, 't', {
    error: { code: 'BROKEN' },
  });
  expect([await verdictOf(cancelled.id), await verdictOf(failed.id)]).toEqual(
    Array(2).fill('NEXT_ACTION_BLOCKED'),
  );
  expect((await builder.runs()).runs).toHaveLength(3);
}

test('a SQLite store serves as the ledger', async () => {
  const store = `${scratch()}/runs.db`;
  await checkStore(store, store);
});

test('a run can read the store that it is in', async () => {
  const store = `${scratch()}/runs.db`;
  const parley = await parleyOn(build, { store });
  const { id: task_id } = await parley.complete((await parley.start('Build')).id, 't');
  expect((await parley.start(id, { input: { task_id, ledger: store } })).output).toMatchObject({
    ready: true,
  });
});

describe('in PostgreSQL', () => {
  const server = usePostgres();

  test('a store serves as the ledger', async () => {
    const { store } = server().newStore();
    vi.stubEnv('PGPASSWORD', password);
    onTestFinished(() => void vi.unstubAllEnvs());
    await checkStore(store, store.replace(`:${password}`, ''));
  });
});
