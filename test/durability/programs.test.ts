import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Entry } from '../../engine/api/entry.ts';
import { sql } from '../store/sql.ts';
import { parleyWith } from '../support/diagram.ts';
import { eventually, release, site } from './site.ts';

/** A run whose first step is under way in `holder`, until the file `holdUntil` is made. */
async function held(input: object = {}) {
  const place = site();
  const holdUntil = join(place.folder, 'go');
  const holder = place.program();
  holder.begin('start', 'Release', { input: { holdUntil, ...input } });
  await eventually(() => place.effects('step')).toHaveLength(1);
  const builds = () => place.effects('step').filter(({ request }) => request === 'A_Build:1');
  return { ...place, holder, builds, id: builds()[0].run, letGo: () => writeFileSync(holdUntil, '') };
}

/** A run that waits for its answer, left by a program that is gone. */
async function waiting(input: object = {}) {
  const place = site();
  const starter = place.program();
  const run = await starter.call('start', 'Release', { input });
  await starter.kill();
  expect(run).toMatchObject({ status: 'waiting', open: [{ id: 'A_Approve:1' }] });
  return { ...place, id: run.id as string };
}

describe('a step in flight', () => {
  test('holds no lock and is not started twice, though it blocks its event loop for days', async () => {
    const { store, program, builds, id, letGo } = await held({ block: true });
    sql(store, 'BEGIN IMMEDIATE; COMMIT');
    const worker = program({ daysAhead: 30 });
    worker.begin('work');
    expect(await worker.call('start', 'Release')).toMatchObject({ status: 'waiting' });
    await worker.call('tick');
    expect(await worker.call('next', id)).toMatchObject({ status: 'running', pending: [{ attempts: 1 }] });
    letGo();
    await eventually(async () => (await worker.call('get', id)).status).toBe('waiting');
    expect(builds().filter(({ run }) => run === id)).toHaveLength(1);
  });

  test('is taken over by a worker when its program is killed, with the same idempotency key', async () => {
    const { program, holder, builds, id } = await held();
    const worker = program();
    worker.begin('work');
    await worker.call('next', id);
    await holder.kill();
    await eventually(async () => (await worker.call('get', id)).status).toBe('waiting');
    expect(builds()).toMatchObject([
      { pid: holder.pid, attempt: 1 },
      { pid: worker.pid, attempt: 2, idempotencyKey: builds()[0].idempotencyKey },
    ]);
  });

  test('is aborted when another program cancels the run, and its result is dropped', async () => {
    const { store, holder, effects, id } = await held();
    const other = await parleyWith({ store });
    expect(await other.cancel(id)).toMatchObject({ status: 'cancelled' });
    await eventually(() => effects('aborted')).toMatchObject([{ pid: holder.pid }]);
    await holder.call('close');
    expect((await other.journal(id)).filter(({ type }) => type === 'resolved')).toEqual([]);
    expect(effects('step')).toHaveLength(1);
  });
});

describe('a waiting run', () => {
  test('takes an answer from a program without its handlers, and leaves the rest to one that has them', async () => {
    const { store, program, id } = await waiting();
    const bare = await parleyWith({ store });
    const left = { status: 'running', open: [], pending: [{ element: 'GW_Approved', attempts: 0 }] };
    expect(await bare.answer(id, 'yes')).toMatchObject(left);
    await bare.tick();
    await expect(bare.complete(id, 'GW_Approved:1', { choice: 'no' })).rejects.toMatchObject({
      code: 'NOT_OPEN',
    });
    expect(await bare.get(id)).toMatchObject(left);
    program().begin('work');
    await eventually(() => bare.get(id)).toMatchObject({ end: 'Shipped', output: { text: 'yes' } });
  });

  test('takes a deadline 90 days out as silence, though nothing ran meanwhile', async () => {
    const { store, program, id } = await waiting({ deadline: 'P90D' });
    const early = await parleyWith({ store, clock: { now: () => Date.now() + 89 * 86_400_000 } });
    expect(await early.tick()).toEqual([]);
    const { deadline } = (await early.get(id)).open[0]!;
    const late = program({ daysAhead: 91 });
    await expect(late.call('answer', id, 'yes', { request: 'A_Approve:1' })).rejects.toMatchObject({
      code: 'TOO_LATE',
      message: expect.stringContaining(deadline!),
    });
    late.begin('work');
    await eventually(() => early.get(id)).toMatchObject({ end: 'Dropped', output: { silent: true } });
  });

  test('has its deadline fired by a worker', async () => {
    const { program, id } = await waiting({ deadline: 'P90D' });
    const worker = program({ daysAhead: 91 });
    worker.begin('work');
    await eventually(() => worker.call('get', id)).toMatchObject({ end: 'Dropped' });
  });

  test('stays on its own diagram when the file is edited', async () => {
    const { diagram, program, id } = await waiting();
    writeFileSync(diagram, release.replaceAll('Shipped', 'Delivered'));
    const later = program();
    expect(await later.call('answer', id, 'yes')).toMatchObject({ end: 'Shipped' });
    const next = await later.call('start', 'Release');
    expect(await later.call('answer', next.id, 'yes')).toMatchObject({ end: 'Delivered' });
  });

  test('can be read and answered when the file is deleted', async () => {
    const { store, diagram, id } = await waiting();
    rmSync(diagram);
    const later = await parleyWith({ store });
    expect(await later.trace(id)).toMatchObject([{ xml: release }]);
    expect(await later.answer(id, 'yes')).toMatchObject({ pending: [{ element: 'GW_Approved' }] });
  });

  test('tells a subscriber of every entry that another program writes, once and in order', async () => {
    const { store, program, id } = await waiting();
    const watcher = await parleyWith({ store });
    const heard: Entry[] = [];
    const stop = watcher.subscribe(id, (entry) => heard.push(entry), { after: 2 });
    await program().call('answer', id, 'yes');
    await eventually(() => heard).toEqual((await watcher.journal(id)).slice(2));
    expect(heard.at(-1)).toMatchObject({ type: 'finished' });
    stop();
  });

  test('has its question announced again if the first worker died in the telling, and then no more', async () => {
    const { program, effects, id } = await waiting();
    const doomed = program();
    doomed.begin('work', { dieAtNotice: true });
    await doomed.ended;
    const worker = program();
    worker.begin('work');
    const notices = () => effects('notice').map(({ notice }) => notice);
    await eventually(notices).toHaveLength(2);
    expect(notices()[0]).toMatchObject({ type: 'question', run: id, request: { prompt: 'Ship it?' } });
    expect(notices()[1]).toEqual(notices()[0]);
    await worker.call('answer', id, 'yes');
    await eventually(() => notices().slice(2)).toMatchObject([{ type: 'note', text: 'Shipped.' }]);
  });
});
