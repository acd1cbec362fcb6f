import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { wait, type ParleyOptions, type Run } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { readJournal } from '../../engine/journal/journal-file.ts';
import { manualClock } from '../support/clock.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { sqlValue } from './sql.ts';

// The fixtures were written by commit 389c38c. If a change breaks these tests, it breaks users' stores.
const fixture = (name: string) => fileURLToPath(new URL(`../fixtures/format-1/${name}`, import.meta.url));
const runs: Run[] = JSON.parse(readFileSync(fixture('runs.json'), 'utf8'));
const idOf = (key: string) => runs.find((run) => run.key === key)!.id;

async function opened(options: ParleyOptions = {}) {
  const store = join(scratch({ 'runs.db': readFileSync(fixture('runs.db')) }), 'runs.db');
  const clock = manualClock('2030-01-02T00:00:00Z');
  return { store, clock, parley: await parleyWith({ store, clock, ...options }) };
}

test('a store of format 1 shows its runs as they were, without their diagram file', async () => {
  const { parley, store } = await opened();
  expect(sqlValue(store, 'SELECT count(*) FROM snapshots')).toBe(1);
  expect((await parley.runs()).runs).toMatchObject(runs);
  const inLane = await parley.runs({ inbox: true, lane: 'Release manager' });
  expect(inLane.runs.map(({ key }) => key)).toEqual(['waiting', 'long']);
});

test('its runs are found by whom they are open to, and read for that only once', async () => {
  const { parley, store } = await opened();
  const found = async (kind: 'person' | 'agent') =>
    (await parley.runs({ inbox: true, openTo: { kind, id: 'release-manager' } })).runs.map(({ key }) => key);
  const unknown = () =>
    sqlValue(store, `SELECT count(*) FROM parties WHERE party = '?' AND inbox_rank < 1e18`);
  expect(unknown()).toBe(2);
  expect([await found('agent'), unknown(), await found('person')]).toEqual([[], 0, ['waiting', 'long']]);
});

test('a journal file of format 1 reads as the store has it', async () => {
  const { parley } = await opened();
  expect(await readJournal(fixture('journal.jsonl'))).toEqual(await parley.journal(idOf('ended')));
});

test('its unfinished runs are carried on', async () => {
  const { parley, clock } = await opened({
    diagrams: [fixture('publish.bpmn')],
    handlers: {
      Publish: { A_Approve: () => wait({ prompt: 'Publish?' }) },
      Prepare: { A_Build: () => ({}), A_Check: { items: () => [1], handler: () => ({}) } },
    },
  });
  expect((await parley.start('Publish', { key: 'waiting' })).id).toBe(idOf('waiting'));
  expect(await parley.tick()).toMatchObject([{ key: 'running', status: 'waiting' }]);
  await parley.retry(idOf('incident'));
  for (const key of ['long', 'running', 'incident']) await parley.answer(idOf(key), 'yes');
  clock.advance(7 * 86_400_000);
  expect(await parley.tick()).toMatchObject([{ key: 'waiting' }]);
  for (const key of ['waiting', 'long', 'running', 'incident']) {
    expect(await parley.complete(idOf(key), 'GW_Approved', { choice: 'yes' })).toMatchObject({
      end: 'Published',
    });
  }
});

test('the manual names every type of entry in it, with every field', async () => {
  const { parley } = await opened();
  const manual = readFileSync(new URL('../../docs/reference/library.md', import.meta.url), 'utf8');
  const sections = manual.split('\n### ');
  const section = (name: string) => sections.find((each) => each.startsWith(`${name}\n`)) ?? '';
  const entries = (await Promise.all(runs.map(({ id }) => parley.journal(id)))).flat();
  expect(new Set(entries.map(({ type }) => type)).size).toBe(14);
  for (const { seq: _seq, at: _at, type, ...fields } of entries) {
    // A type has a section or a row of its own, and may add to another.
    const own =
      section(type[0]!.toUpperCase() + type.slice(1)) ||
      (section('Move') + section('Consequence')).split('\n').find((row) => row.includes(`type: '${type}'`));
    const text =
      own + section({ resolved: 'Resolution', asked: 'Question' }[type as string] ?? 'MaybeRemote');
    for (const field of Object.keys(fields)) expect(text, type).toMatch(new RegExp(`\\b${field}\\??:`));
  }
});
