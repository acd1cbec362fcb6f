import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { wait } from 'parley-bpmn';
import { matchers } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { RequestHistory } from '../../engine/journal/request-history.ts';
import { eventually } from '../durability/site.ts';
import { definitions, flow, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';
import { deploying } from './deploy.ts';

expect.extend(matchers);

/** A stored run that waits, and a way to get a Parley on an edit of its diagram. */
async function waiting() {
  const store = join(scratch(), 'runs.db');
  const site = await deploying({ store });
  const edited = (change: (xml: string) => string, options = {}) => {
    site.edit(change);
    return parleyWith({ diagrams: site.setup.diagrams, clock: site.clock, store, ...options });
  };
  return { ...site, store, edited };
}

/** The same for any diagram with a process `P`. */
function versions(options = {}) {
  const folder = scratch();
  return (...body: string[]) => {
    writeFileSync(
      join(folder, 'p.bpmn'),
      definitions(process('P', '<startEvent id="s"/><endEvent id="e"/>', ...body)),
    );
    return parleyWith({ diagrams: [folder], store: join(folder, 'runs.db'), ...options });
  };
}

const withSignOff = (xml: string) => xml.replace(flows('Ask>z'), `<task id="Sign"/>${flows('Ask>Sign>z')}`);
const renaming = (xml: string) => xml.replaceAll('"Approve"', '"Review"').replaceAll('"Ask"', '"Put"');
const rename = { Approve: 'Review', Ask: 'Put' };

test('a run moves on to the edit, also for a program that had it in memory, and nothing runs again', async () => {
  const { parley, run, calls, edited } = await waiting();
  const today = await edited(withSignOff);
  const before = await parley.journal(run.id);
  expect(await today.migrate({ dryRun: true })).toEqual([
    { run: run.id, process: 'Deploy', outcome: 'migrated' },
  ]);
  expect(await parley.journal(run.id)).toEqual(before);

  await today.migrate();
  expect(await parley.journal(run.id)).toMatchObject([...before, { type: 'migrated' }]);
  expect(await today.migrate()).toMatchObject([{ outcome: 'current' }]);
  expect(await parley.get(run.id)).toEqual(run);
  expect((await parley.answer(run.id, 'yes')).open).toMatchObject([{ element: 'Sign' }]);
  expect(calls).toEqual(['Build', 'Scan', 'Ask']);
  await expect(parley).toReplay();
});

test('a run whose journal does not replay is left, with the place where they part', async () => {
  const { parley, run, edited } = await waiting();
  const today = await edited((xml) =>
    xml.replace(flows('join>Approve'), `<task id="Plan"/>${flows('join>Plan>Approve')}`),
  );
  const [{ outcome, reason }] = await today.migrate();
  expect([outcome, reason]).toEqual([
    'left',
    expect.stringMatching(/Ask: the journal has[^]*waits at "Plan:1" instead/),
  ]);
  expect((await parley.answer(run.id, 'yes')).status).toBe('ended');
});

test('after renaming, the old id still answers, once; and trace, copy, fork and notices follow', async () => {
  const { run, edited, store: from } = await waiting();
  const today = await edited(renaming);
  expect((await today.migrate())[0]!.reason).toContain('name that with rename');
  expect(await today.migrate({ rename })).toMatchObject([{ outcome: 'migrated' }]);
  expect((await today.get(run.id)).open).toMatchObject([
    { id: 'Review:1/Put:1', prompt: run.open[0]!.prompt },
  ]);
  expect((await today.trace(run.id))[1]!.elements).toEqual(['a', 'Put']);
  const heard: string[] = [];
  void today.work({ onNotice: ({ type }) => void heard.push(type) });
  await eventually(() => heard).toEqual(['note', 'question']);

  const store = join(scratch(), 'copy.db');
  await (await engineWith({ store: from })).copyRuns({ to: store });
  const copy = await parleyWith({ store, clock: { now: () => Date.parse(run.updatedAt) } });
  const answer = (text: string) => copy.answer(run.id, text, { request: run.open[0]!.id });
  expect((await answer('yes')).status).toBe('ended');
  expect((await answer('yes')).status).toBe('ended');
  await expect(answer('no')).rejects.toMatchObject({ code: 'ALREADY_ANSWERED' });
  expect((await copy.fork(run.id, { at: 'Put', reply: 'no' })).status).toBe('ended');
});

test('a renamed step keeps its idempotency key through two migrations, and stays closed to outsiders', async () => {
  const keys: string[] = [];
  const pay = ({ idempotencyKey }) => Promise.reject(new Error(`try ${keys.push(idempotencyKey)}`));
  const folder = scratch();
  const version = (id: string, handlers?: object) => {
    writeFileSync(
      join(folder, 'p.bpmn'),
      definitions(process('P', `<startEvent id="s"/><task id="${id}"/>`, flows(`s>${id}`))),
    );
    return parleyWith({ diagrams: [folder], store: join(folder, 'runs.db'), handlers });
  };
  const { id } = await (await version('A', { P: { A: pay } })).start('P');
  const bare = await version('B');
  await bare.migrate({ rename: { A: 'B' } });
  await expect(bare.complete(id, 'B')).rejects.toMatchObject({ code: 'NOT_OPEN' });
  const last = await version('C', { P: { C: pay } });
  await last.migrate({ rename: { B: 'C' } });
  await last.retry(id);
  expect(keys).toEqual([`${id}/A:1`, `${id}/A:1`]);
});

test('a question is with the last to whom it was passed, through two migrations', async () => {
  const person = (id: string) => ({ kind: 'person', id }) as const;
  const ask = () => wait({ prompt: 'Go?', askedOf: person('owner') });
  const folder = scratch();
  const version = (id: string, ...after: string[]) => {
    writeFileSync(join(folder, 'p.bpmn'), definitions(process('P', nodes('task', id), ...after)));
    return parleyWith({ diagrams: [folder], store: join(folder, 'runs.db'), handlers: { P: { [id]: ask } } });
  };
  const first = await version('A');
  const { id } = await first.start('P');
  await first.pass(id, { to: person('deputy') });
  const second = await version('B');
  await second.migrate({ rename: { A: 'B' } });
  await second.pass(id, { to: person('third') });
  const last = await version('B', nodes('endEvent', 'e'), flows('B>e'));
  await last.migrate();
  expect(new RequestHistory(await last.journal(id)).passingOf('B:1')?.to).toEqual(person('third'));
});

test('an id that people may hold never comes to mean another step', async () => {
  const version = versions();
  await (await version('<task id="A"/>', flows('s>A>e'))).start('P');
  const both = await version(nodes('task', 'A B'), flows('s>B>A>e'));
  await expect(both.migrate({ rename: { A: 'B' } })).rejects.toThrow('still there');
  await (await version('<task id="B"/>', flows('s>B>e'))).migrate({ rename: { A: 'B' } });
  expect(await both.migrate()).toMatchObject([{ outcome: 'left', reason: expect.stringContaining('"A:1"') }]);
});

test('a condition may be added behind the token if it leads the same way, and must not change its mind', async () => {
  const version = versions();
  const { id } = await (
    await version(nodes('task', 'A B'), flows('s>A>B>e'))
  ).start('P', { input: { n: 5 } });
  const gated = (when: string) =>
    version(
      nodes('task', 'A B'),
      '<exclusiveGateway id="g" default="g_e"/>',
      flows('s>A>g>e', 'B>e'),
      flow('g', 'B', { when }),
    );
  await (await version(nodes('task', 'A B'), flows('s>A>B>e'))).complete(id, 'A');
  expect(await (await gated('=n > 1')).migrate()).toMatchObject([{ outcome: 'migrated' }]);
  expect((await (await gated('=n > 9')).migrate())[0]!.reason).toMatch(/chose g_B[^]*today.*chose g_e/);
  expect(await (await version(nodes('task', 'A B'), flows('s>A>B>e'))).migrate()).toMatchObject([
    { outcome: 'migrated' },
  ]);
});

test('an incident at a broken condition is mended by migrating and retrying', async () => {
  const version = versions();
  const gated = (when: string) =>
    version(
      '<task id="B"/><exclusiveGateway id="g" default="g_e"/>',
      flows('s>g>e'),
      flow('g', 'B', { when }),
    );
  const { id, status } = await (await gated('=amuont > 1')).start('P', { input: { amount: 5 } });
  const mended = await gated('=amount > 1');
  expect([status, ...(await mended.migrate())]).toMatchObject(['incident', { outcome: 'migrated' }]);
  expect((await mended.retry(id)).open).toMatchObject([{ element: 'B' }]);
});

test('a run with a step in flight is left', async () => {
  const version = versions({ handlers: { P: { A: () => new Promise(() => {}) } } });
  await (await version('<task id="A"/>', flows('s>A>e'))).start('P', { wait: false });
  expect(await (await version(nodes('task', 'A B'), flows('s>A>B>e'))).migrate()).toMatchObject([
    { outcome: 'left', reason: expect.stringContaining('being worked on') },
  ]);
});

test('a long run is the same from its snapshot and from its journal alone', async () => {
  const version = versions();
  const loop = (id: string) => version(`<task id="${id}"/>`, flows(`s>${id}>${id}`));
  const first = await loop('A');
  const { id } = await first.start('P');
  for (let turn = 0; turn < 120; turn++) await first.complete(id, 'A', { output: { turn } });
  await (await loop('B')).migrate({ rename: { A: 'B' } });
  // A trace is always rebuilt from the whole journal.
  expect((await first.trace(id))[0]!.elements).toEqual(['s', 'B']);
  expect((await (await loop('B')).complete(id, 'A:121')).open).toMatchObject([{ id: 'B:122' }]);
});

test('a run that another program moves meanwhile is not passed over', async () => {
  let now = Date.parse('2031-01-01T00:00:00Z');
  const on = versions({ clock: { now: () => now++ } });
  const old = await on(nodes('task', 'A B'), flows('s>A>B>e'));
  // More than one page of the store's listing, so that the oldest is on the second.
  const oldest = await old.start('P');
  for (let count = 0; count < 500; count++) await old.start('P');
  const today = await on(nodes('task', 'A B C'), flows('s>A>B>C>e'));
  let moved;
  const migrations = await today.migrate({
    dryRun: true,
    transform: async (data) => {
      await (moved ??= old.complete(oldest.id, 'A'));
      return data;
    },
  });
  expect(migrations).toHaveLength(501);
  expect(migrations.at(-1)).toMatchObject({ run: oldest.id, outcome: 'migrated' });
});
