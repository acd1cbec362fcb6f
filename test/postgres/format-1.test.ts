import { readFileSync } from 'node:fs';
import type { Run } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { parleyWith } from '../support/diagram.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();
const fixture = (name: string) =>
  readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url), 'utf8');

// The fixture comes from write-fixture.ts. If a change breaks this test, it breaks users' stores.
test('a store of format 1 shows its runs as they were, and carries them on', async () => {
  const { url: store, sql } = server();
  const dump = fixture('postgres.sql');
  const tables = [...dump.matchAll(/^CREATE TABLE (\S+)/gm)].map(([, name]) => name);
  // A new store supplies pg-boss's tables, and the fixture's replace Parley's own.
  await (await parleyWith({ store })).close();
  await sql(`DROP TABLE ${tables.join(', ')}; ${dump}`);

  const runs: Run[] = JSON.parse(fixture('runs.json'));
  const clock = manualClock('2030-01-02T00:00:00Z');
  const parley = await parleyWith({ store, clock });
  expect((await parley.runs()).runs).toMatchObject(runs);

  const { id } = runs.find(({ key }) => key === 'long')!;
  await parley.answer(id, 'yes');
  expect(await parley.complete(id, 'GW_Approved', { choice: 'yes' })).toMatchObject({ end: 'Published' });
  clock.advance(7 * 86_400_000);
  expect(await parley.tick()).toMatchObject([{ key: 'waiting', open: [{ element: 'GW_Approved' }] }]);
});
