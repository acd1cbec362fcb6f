import type { Run } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { eventually } from '../durability/site.ts';
import { manualClock } from '../support/clock.ts';
import { parleyWith } from '../support/diagram.ts';
import { fixture, restoreFormat1 } from './format-1.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();

// The fixture was written by commit 389c38c. If a change breaks this test, it breaks users' stores.
test('a store of format 1 shows its runs as they were, and carries them on', async () => {
  const { url: store } = server();
  await restoreFormat1(server());
  const runs: Run[] = JSON.parse(fixture('runs.json'));
  const clock = manualClock('2030-01-02T00:00:00Z');
  const parley = await parleyWith({ store, clock });
  expect((await parley.runs()).runs).toMatchObject(runs);
  const own = () => parley.runs({ openTo: { kind: 'person' } });
  for (const page of [await own(), await own()])
    expect(page.runs.map(({ key }) => key!).sort()).toEqual(['long', 'waiting']);
  expect(await server().sql(`SELECT FROM parley.runs WHERE parties = '{?}'`)).toEqual([]);

  const { id } = runs.find(({ key }) => key === 'long')!;
  await parley.answer(id, 'yes');
  expect(await parley.complete(id, 'GW_Approved', { choice: 'yes' })).toMatchObject({ end: 'Published' });
  clock.advance(7 * 86_400_000);
  expect(await parley.tick()).toMatchObject([{ key: 'waiting', open: [{ element: 'GW_Approved' }] }]);
});

test('a worker fires the deadlines of a store of format 1, which is left with the indexes of a new one', async () => {
  const { url: store, sql, newStore } = server();
  await restoreFormat1(server());
  const clock = manualClock('2030-01-02T00:00:00Z');
  const [worker] = await Promise.all([parleyWith({ store, clock }), parleyWith({ store, clock })]);
  expect(await sql('SELECT id FROM parley.job')).toEqual(
    await sql('SELECT md5(id)::uuid AS id FROM parley.runs WHERE wake_at = 0'),
  );
  void worker.work();
  const { id } = (await worker.runs()).runs.find(({ key }) => key === 'waiting')!;
  clock.advance(7 * 86_400_000);
  await eventually(() => worker.get(id)).toMatchObject({ open: [{ element: 'GW_Approved' }] });

  const fresh = newStore();
  await parleyWith({ store: fresh.store });
  const indexesOf = (schema: string) =>
    sql("SELECT replace(indexdef, $1 || '.', '') FROM pg_indexes WHERE schemaname = $1 ORDER BY 1", [schema]);
  expect(await indexesOf('parley')).toEqual(await indexesOf(fresh.schema));
});
