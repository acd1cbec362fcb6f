// The fixtures come from write-fixtures.ts. If a change breaks these tests, it breaks users' stores.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Run } from 'parley-bpmn';
import { replay } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { Postings } from '../../engine/present/posting/postings.ts';
import { usePostgres } from '../postgres/server.ts';
import { sqlValue } from '../store/sql.ts';
import { manualClock } from '../support/clock.ts';
import { command } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';
import { caller, site } from '../web/site.ts';
import { day, discussion, handlersWith, manager, noticeBoard, person, remembered } from './shop.ts';

const fixture = (name: string) => fileURLToPath(new URL(`../fixtures/format-2/${name}`, import.meta.url));
const shown = JSON.parse(readFileSync(fixture('shown.json'), 'utf8'));
const runs: Run[] = shown.runs;
const idOf = (key: string) => runs.find((run) => run.key === key)!.id;
const fileOf = (id: string) => fixture(`folder/${id}.jsonl`);
const journalOf = (id: string) =>
  readFileSync(fileOf(id), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const today = '2030-01-02T00:00:00Z';
const bindings = { diagrams: [fixture('shop.bpmn')], handlers: handlersWith(() => ({})) };
const copyOfFile = () => join(scratch({ 'runs.db': readFileSync(fixture('runs.db')) }), 'runs.db');

async function expectRunsAsTheyWere(store: string) {
  const parley = await parleyWith({ store, clock: manualClock(today) });
  expect((await parley.runs()).runs).toMatchObject(runs);
  for (const { id } of runs) expect(await parley.journal(id)).toEqual(journalOf(id));
  return parley;
}

describe.for(['SQLite', 'PostgreSQL'])('a store of format 2 on %s', (kind) => {
  const postgres = kind === 'PostgreSQL' ? usePostgres() : undefined;

  async function restored() {
    if (postgres === undefined) return copyOfFile();
    await postgres().sql(readFileSync(fixture('postgres.sql'), 'utf8'));
    return postgres().url;
  }

  async function opened() {
    const clock = manualClock(today);
    const engine = await engineWith({ store: await restored(), clock, schedules: true, ...bindings });
    return { engine, parley: engine.parley, clock };
  }

  test('shows its runs and decisions as they were, without their diagram file', async () => {
    const parley = await expectRunsAsTheyWere(await restored());
    expect((await parley.decisions({ all: true })).decisions).toMatchObject(shown.decisions);
    const { runs: own } = await parley.runs({
      inbox: true,
      openTo: person('deputy'),
      process: runs.find(({ key }) => key === 'vote')!.process,
    });
    expect(own.map(({ key }) => key)).toEqual(['vote']);
  });

  test('carries on every order, with the messages that were kept for it', async () => {
    const { parley, clock } = await opened();
    const pack = (key: string) =>
      parley.complete(idOf(key), 'A_Pack', { output: { weight: 3 }, by: person('packer') });
    const pay = (key: string, more = {}) => parley.publish({ message: 'paid', correlationKey: key, ...more });
    expect(await parley.tick()).toMatchObject([{ key: 'hangs', status: 'waiting' }]);
    await parley.retry(idOf('fails'));
    for (const key of ['hangs', 'fails', 'migrated', 'moved by position']) {
      await pack(key);
      expect((await pay(key)).reached).toEqual([idOf(key)]);
    }
    expect((await pay('unpaid')).reached).toEqual([idOf('unpaid')]);
    expect((await pay('shipped', { key: 'payment-1' })).reached).toEqual([idOf('shipped')]);
    expect(await pack('paid early')).toMatchObject({
      end: 'Shipped',
      output: { cents: 5, parcel: { weight: 3 } },
    });
    expect(await pack('sent early')).toMatchObject({ end: 'Shipped' });
    const again = parley.publish({ message: 'returned', correlationKey: 'shipped' });
    await expect(again).rejects.toMatchObject({ code: 'NOTHING_WAITS' });
    clock.advance(30 * day);
    await parley.tick();
    expect(await parley.get(idOf('never paid'))).toMatchObject({ end: 'Dropped' });
  });

  test('keeps its schedule to the times that it had', async () => {
    const { parley, clock } = await opened();
    const counts = [];
    for (const days of [0, 4, 1]) {
      clock.advance(days * day);
      await parley.tick();
      counts.push((await parley.runs({ process: 'Stocktake' })).runs.length);
    }
    expect(counts).toEqual([1, 1, 2]);
  });

  test('knows a repeated call to a long run, and finishes that with all its data', async () => {
    const { parley } = await opened();
    const id = idOf('long');
    const review = (isFine: boolean) =>
      parley.complete(id, 'A_Review', { output: { isFine }, key: 'review-1', by: manager });
    expect(await review(true)).toMatchObject({ open: [{ element: 'A_Print' }] });
    await expect(review(false)).rejects.toMatchObject({ code: 'KEY_REUSED' });
    const { output } = await parley.complete(id, 'A_Print');
    expect(output).toMatchObject({ ...journalOf(id)[0].input, lines: { length: 200 }, isFine: true });
  });

  test('takes the answers that its questions wait for, and recalls those that stand', async () => {
    const { parley } = await opened();
    expect((await parley.answer(idOf('followed up'), 'now', { by: manager })).output).toMatchObject({
      answer: 'now',
      exchange: [{ answered: 'hmm' }, { answered: 'now' }],
    });
    expect((await parley.answer(idOf('vote'), 'now', { by: person('deputy') })).output).toMatchObject({
      answer: 'now',
      votes: [{ answeredBy: person('buyer') }, { answeredBy: person('deputy') }],
    });
    const ask = (id: string) => parley.start(discussion, { input: remembered(id) });
    expect(await ask('remembered')).toMatchObject({ status: 'ended', output: { answer: 'tonight' } });
    expect(await ask('withdrawn')).toMatchObject({ status: 'waiting' });
  });

  test('does not post a question again, and closes the message that it has', async () => {
    const { engine, parley } = await opened();
    const { service, done } = noticeBoard(idOf('posted'));
    const postings = new Postings(engine, service);
    await postings.once();
    expect(done).toEqual([]);
    await parley.answer(idOf('posted'), 'now', { by: manager });
    await postings.once();
    expect(done).toMatchObject([
      { verb: 'change', ref: 'message-1', message: { outcome: expect.stringContaining('now') } },
    ]);
  });

  test('admits the credentials that were given out, but for one that was revoked', async () => {
    const { address } = await site({ store: await restored(), clock: manualClock(today) });
    const { token, revoked, link } = shown.credentials;
    const calls = [
      caller(address, token)('/me'),
      caller(address, revoked)('/me'),
      caller(address, link)('/link'),
    ];
    expect((await Promise.all(calls)).map(({ status }) => status)).toEqual([200, 401, 200]);
  });
});

test('a folder of format 2 is copied into a store whole', async () => {
  const store = join(scratch(), 'runs.db');
  expect((await command(['copy', fixture('folder/'), store])).status).toBe(0);
  await expectRunsAsTheyWere(store);
});

test('journals of format 2 replay', async () => {
  const files = runs.filter(({ key }) => key !== 'moved by position').map(({ id }) => fileOf(id));
  const { results } = await replay(files, { diagrams: bindings.diagrams });
  expect(results.map(({ difference, outcome }) => difference?.message ?? outcome)).toEqual(
    files.map(() => 'same'),
  );
});

test('the fixtures have a row in every table, and each way of storing an entry', () => {
  const store = copyOfFile();
  const tables = sqlValue(
    store,
    "SELECT group_concat(name) FROM store.sqlite_schema WHERE type = 'table'",
  ) as string;
  expect(tables.split(',').filter((name) => sqlValue(store, `SELECT count(*) FROM ${name}`) === 0)).toEqual(
    [],
  );
  expect(sqlValue(store, 'SELECT count(DISTINCT typeof(body)) FROM commits')).toBe(2);
  expect(sqlValue(store, `SELECT count(*) FROM snapshots WHERE body LIKE '%"state":"shared %'`)).toBe(1);
  const dump = readFileSync(fixture('postgres.sql'), 'utf8');
  const shared = [...dump.matchAll(/"seq":(\d+),"at":"[^"]+","type":"shared","from":(\d+)/g)];
  expect(shared.filter(([, seq, from]) => seq !== from)).not.toEqual([]);
});
