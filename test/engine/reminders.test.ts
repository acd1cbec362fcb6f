import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { wait, type JsonObject, type Parley, type ParleyOptions } from 'parley-bpmn';
import { explore, replay } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { id as discussion, pick } from '../discussion/discuss.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { heard } from '../support/notices.ts';
import { scratch } from '../support/scratch.ts';

const hour = 3_600_000;
const hourly = { ...pick, remindEvery: 'PT1H' };
const journalled = async (parley: Parley, id: string) =>
  (await parley.journal(id)).filter(({ type }) => type === 'reminded').length;

async function asked(input: JsonObject = {}, options: ParleyOptions = {}) {
  const clock = manualClock();
  const engine = await engineWith({ clock, ...options });
  const run = await engine.parley.start(discussion, { input: { ...hourly, ...input } });
  const after = (hours: number) => {
    clock.advance(hours * hour);
    return heard(engine, 'reminder');
  };
  return { parley: engine.parley, clock, run, after };
}

describe.each(['memory', 'SQLite'])('in %s', (kind) => {
  const store = () => (kind === 'memory' ? {} : { store: join(scratch(), 'runs.db') });

  test('a reminder carries the request, and one stands for all that were missed', async () => {
    const { parley, run, after } = await asked({}, store());
    expect(await after(0.9)).toEqual([]);
    expect(await after(0.1)).toMatchObject([{ type: 'reminder', run: run.id, request: run.open[0] }]);
    expect(await after(500.5)).toHaveLength(1);
    expect(await after(0.4)).toEqual([]);
    expect(await after(0.1)).toHaveLength(1);
    expect(await journalled(parley, run.id)).toBe(3);
  });

  test('it leaves the run, and its place in the lists, as they were', async () => {
    const { parley, clock, run, after } = await asked({}, store());
    clock.advance(1);
    await parley.start(discussion, { input: pick });
    const lists = () => Promise.all([parley.runs(), parley.runs({ inbox: true }), parley.get(run.id)]);
    const before = await lists();
    expect(await after(1)).toHaveLength(1);
    expect(await lists()).toEqual(before);
  });
});

test('a hook that was away hears the latest only, and none once the deadline is past', async () => {
  const { parley, clock, after } = await asked({ deadline: 'P1D' });
  const tickHourly = async () => {
    for (let count = 0; count < 3; count++) {
      clock.advance(hour);
      await parley.tick();
    }
  };
  await tickHourly();
  expect(await after(0)).toMatchObject([{ at: '2030-01-01T03:00:00.000Z' }]);
  await tickHourly();
  expect(await after(18)).toEqual([]);
});

test.each([2, 5])('there is none at or past the deadline, %i hours on', async (hours) => {
  const { parley, run, after } = await asked({ deadline: 'PT2H' });
  expect(await after(hours)).toEqual([]);
  expect([(await parley.get(run.id)).status, await journalled(parley, run.id)]).toEqual(['ended', 0]);
});

test('an answer forestalls an overdue reminder, and the follow-up counts afresh', async () => {
  const { parley, clock, run, after } = await asked();
  clock.advance(1.5 * hour);
  const { open } = await parley.answer(run.id, 'hmm');
  expect(await after(0.9)).toEqual([]);
  expect(await after(0.1)).toMatchObject([{ request: { id: open[0]!.id, card: { isFollowUp: true } } }]);
  await parley.answer(run.id, 'pg');
  expect(await after(5)).toEqual([]);
  expect(await journalled(parley, run.id)).toBe(1);
});

test('reminders are no steps', async () => {
  const { parley, run, after } = await asked({}, { limits: { steps: 30 } });
  for (let count = 0; count < 40; count++) expect(await after(1)).toHaveLength(1);
  expect((await parley.answer(run.id, 'pg')).status).toBe('ended');
});

test('a reminded run replays, and a fork of it counts from its own question', async () => {
  const { parley, run, after } = await asked();
  await after(1);
  await after(1.5);
  await parley.answer(run.id, 'pg');
  for (const live of [false, true])
    expect((await replay([await parley.journal(run.id)], { live })).ok).toBe(true);
  const fork = await parley.fork(run.id, { at: run.open[0]!.id });
  expect(await journalled(parley, fork.id)).toBe(0);
  expect(await after(0.9)).toEqual([]);
  expect(await after(0.1)).toMatchObject([{ run: fork.id }]);
});

const asking = (id: string) =>
  definitions(process('P', nodes('startEvent', 'S'), nodes('task', id), flows(`S>${id}`)));
const remindingEvery = (remindEvery?: string) => () => wait({ prompt: 'Ready?', remindEvery });

test.each([false, true])('a migration keeps the rhythm (by position: %s)', async (byPosition) => {
  const [folder, clock] = [scratch(), manualClock()];
  const version = (id: string) => {
    writeFileSync(join(folder, 'p.bpmn'), asking(id));
    const handlers = { P: { [id]: remindingEvery('PT1H') } };
    return engineWith({ diagrams: [folder], store: join(folder, 'runs.db'), handlers, clock });
  };
  const first = await version('A');
  await first.parley.start('P');
  clock.advance(1.5 * hour);
  expect(await heard(first, 'reminder')).toHaveLength(1);
  const second = await version('B');
  const migrations = await second.parley.migrate({ rename: { A: 'B' }, byPosition });
  expect(migrations).toMatchObject([{ outcome: 'migrated' }]);
  expect(await heard(second, 'reminder')).toEqual([]);
  clock.advance(0.5 * hour);
  expect(await heard(second, 'reminder')).toMatchObject([{ request: { id: 'B:1' } }]);
});

test('explore has no more to walk', async () => {
  const diagrams = [scratch({ 'p.bpmn': asking('A') })];
  const walk = (every?: string) => explore('P', { diagrams, handlers: { P: { A: remindingEvery(every) } } });
  const [plain, reminded] = [await walk(), await walk('PT1M')];
  expect([reminded.states, reminded.findings]).toEqual([plain.states, []]);
});

test.each(['PT59S', 'P0D', 'hourly', '2030-01-02T00:00:00Z'])('%s is no interval', async (remindEvery) => {
  const message = expect.stringMatching(/remindEvery.*at least one minute/);
  await expect(asked({ remindEvery })).rejects.toMatchObject({ code: 'INVALID_INPUT', message });
  const parley = await parleyOn(asking('A'), { handlers: { P: { A: remindingEvery(remindEvery) } } });
  expect((await parley.start('P')).error).toMatchObject({ code: 'INVALID_OUTPUT', message });
});
