import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { sql, sqlValue } from '../store/sql.ts';
import { command } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { damagedRunSuite, expectContained, storeWith } from './damaged-runs.ts';
import { eventually } from './site.ts';

const newFile = () => join(scratch(), 'runs.db');

describe('in memory', () => damagedRunSuite(() => undefined));
describe('on SQLite', () => damagedRunSuite(newFile));

const ofDamaged = `place >> 32 = (SELECT number FROM runs WHERE id = 'damaged')`;

test.for([
  ['a wrong checksum', `UPDATE commits SET body = replace(body, 'a:1', 'z:1') WHERE ${ofDamaged}`],
  ['its first commit gone', `DELETE FROM commits WHERE ${ofDamaged} AND body LIKE '%"started"%'`],
  ['its last commit gone', `DELETE FROM commits WHERE ${ofDamaged} AND body NOT LIKE '%"started"%'`],
  ['all commits gone', `DELETE FROM commits WHERE ${ofDamaged}`],
])('so can one with %s', async ([, spoil]) => {
  const store = newFile();
  const setup = await storeWith(store);
  sql(store, spoil!);
  await expectContained(setup, 'STORE_DAMAGED');
});

test('cancelling leaves what is stored as it is, and the run reads as cancelled once that is mended', async () => {
  const store = newFile();
  const { parley } = await storeWith(store);
  // This program keeps a sound copy in memory.
  await parley.get('damaged');
  const swap = (from: string, to: string) =>
    sql(store, `UPDATE commits SET body = replace(body, '${from}', '${to}') WHERE ${ofDamaged}`);
  const stored = () => String(sqlValue(store, `SELECT group_concat(body) FROM commits WHERE ${ofDamaged}`));
  swap('a:1', 'z:1');
  const before = stored();

  const listed = await command(['runs', '--store', store]);
  expect([listed.status, listed.stderr]).toEqual([0, expect.stringContaining('run damaged')]);
  expect(await command(['cancel', 'damaged', '--store', store])).toMatchObject({ status: 0 });
  expect(stored().slice(0, before.length)).toBe(before);
  expect((await parley.get('damaged')).status).toBe('cancelled');

  swap('z:1', 'a:1');
  const mended = await parleyWith({ store });
  await expect(mended.complete('damaged', 'c')).rejects.toThrow('it is cancelled');
  expect(await mended.get('damaged')).toMatchObject({ status: 'cancelled', open: [] });
});

test('a subscriber to a damaged run has that logged once, and not at every poll', async () => {
  const store = newFile();
  const { parley, services, logged } = await storeWith(store);
  sql(store, `DELETE FROM commits WHERE ${ofDamaged}`);
  const page = vi.spyOn(services.store, 'page');
  parley.subscribe('damaged', () => {});
  await eventually(() => page.mock.calls.length).toBeGreaterThan(2);
  expect(logged).toMatchObject([{ run: 'damaged' }]);
});

test('a damaged run that had finished stays as it finished', async () => {
  const store = newFile();
  const { parley, clock } = await storeWith(store);
  clock.advance(3_600_000);
  for (const task of ['b', 'c']) await parley.complete('damaged', task);
  sql(store, `DELETE FROM commits WHERE ${ofDamaged}`);
  await expect(parley.cancel('damaged')).rejects.toMatchObject({ code: 'RUN_FINISHED' });
  expect(await parley.prune({ olderThan: 'PT0S' })).toBe(1);
});

test('a run of a newer format is not damaged: it is left out of listings, and cannot be cancelled', async () => {
  const { parley, sound } = await storeWith(newFile(), (journal) =>
    journal.replace(/"format":\d+/, '"format":99'),
  );
  const refusal = { code: 'NEWER_FORMAT', message: expect.stringContaining('Upgrade Parley') };
  await expect(parley.next('damaged')).rejects.toMatchObject(refusal);
  await expect(parley.cancel('damaged')).rejects.toMatchObject(refusal);
  expect((await parley.runs()).runs).toMatchObject([{ id: sound.id }]);
});
