import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ParleyOptions } from 'parley-bpmn';
import { replay } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { id as discussion, pick } from '../discussion/discuss.ts';
import { zeebe } from '../messages/drawing.ts';
import { manualClock } from '../support/clock.ts';
import { launch } from '../support/command.ts';
import { definitions, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const hour = 3_600_000;
const byPosition = true;
const tasks = (ids: string) => nodes('task', ids);
const timer = (id: string, host: string, duration: string, more = '') =>
  `<boundaryEvent id="${id}" attachedToRef="${host}" ${more}><timerEventDefinition><timeDuration>${duration}</timeDuration></timerEventDefinition></boundaryEvent>`;
const openIn = (run: { open: readonly { id: string }[] }) => run.open.map(({ id }) => id);

/** One store, and Parleys on versions of the process `P`. A `reader` has to rebuild each run from its journal. */
function site() {
  const folder = scratch();
  const [store, clock] = [join(folder, 'runs.db'), manualClock('2020-01-01T00:00:00Z')];
  function on(body: string, options: ParleyOptions = {}) {
    writeFileSync(join(folder, 'p.bpmn'), definitions(process('P', nodes('startEvent', 's'), body)));
    return parleyWith({ diagrams: [folder], store, clock, ...options });
  }
  return { folder, store, clock, on, reader: () => parleyWith({ store, clock }) };
}

test('a run moves past a step that was added behind it, and can be moved again', async () => {
  const { on, reader } = site();
  const old = await on(tasks('Gone A') + flows('s>Gone>A'));
  const { id } = await old.complete((await old.start('P')).id, 'Gone', { output: { n: 1 }, key: 'k' });
  const today = await on(tasks('New A B') + flows('s>New>A>B'));
  expect(await today.migrate()).toMatchObject([{ outcome: 'left' }]);
  const before = await today.journal(id);
  expect(await today.migrate({ byPosition, dryRun: true })).toMatchObject([{ outcome: 'migrated' }]);
  expect(await today.journal(id)).toEqual(before);

  await today.migrate({ byPosition });
  expect(openIn(await old.complete(id, 'Gone:1', { output: { n: 1 }, key: 'k' }))).toEqual(['A:1']);
  expect(openIn(await old.complete(id, 'A'))).toEqual(['B:1']);
  expect((await replay(today)).results).toMatchObject([
    { problem: expect.stringContaining('moved by position') },
  ]);
  await expect(today.fork(id, { at: 'A' })).rejects.toMatchObject({ code: 'DOES_NOT_REPLAY' });

  const later = await on(tasks('B C') + flows('s>B>C'));
  expect(await later.migrate()).toMatchObject([{ reason: expect.stringContaining('only by position') }]);
  await later.migrate({ byPosition });
  expect(openIn(await (await reader()).complete(id, 'B'))).toEqual(['C:1']);
  expect((await (await reader()).trace(id))[0]!.elements).toEqual(['s', 'B', 'C']);
});

test('a discussion goes on from its follow-up under a renamed call, by the id that the person holds', async () => {
  const { on, reader } = site();
  const call = (id: string) => `<callActivity id="${id}" calledElement="${discussion}"/>`;
  const old = await on(call('Ask') + flows('s>Ask'));
  const { id, open } = await old.answer((await old.start('P', { input: pick })).id, 'hm?');
  const today = await on(tasks('New') + call('Put') + flows('s>New>Put'));
  await today.migrate({ byPosition, rename: { Ask: 'Put' } });

  const parley = await reader();
  expect((await parley.get(id)).open).toMatchObject([
    { id: open[0]!.id.replace('Ask', 'Put'), prompt: open[0]!.prompt },
  ]);
  const { output } = await parley.answer(id, 'pg', { request: open[0]!.id });
  expect(output).toMatchObject({ Put: { output: { answer: 'pg' } } });
});

test('events that are as they were keep their time, and others are dropped or count from now', async () => {
  const { on, reader, clock } = site();
  const reminder = timer('Fired', 'A', 'PT1H', 'cancelActivity="false"');
  const base = tasks('A') + flows('s>A') + reminder + timer('Kept', 'A', 'PT5H');
  const old = await on(base + timer('Gone', 'A', 'PT6H') + timer('Changed', 'A', 'PT7H'));
  const { id } = await old.start('P');
  clock.advance(2 * hour);
  await old.tick();
  await (await on(base + timer('Changed', 'A', 'PT8H') + timer('New', 'A', 'PT1H'))).migrate({ byPosition });

  const parley = await reader();
  expect((await parley.get(id)).open.map((request) => [request.id, request.due?.slice(11, 16)])).toEqual([
    ['A:1', undefined],
    ['Kept:1', '05:00'],
    ['Changed:2', '10:00'],
    ['New:1', '03:00'],
  ]);
  await expect(parley.complete(id, 'Gone:1')).rejects.toMatchObject({ code: 'TOO_LATE' });
  clock.advance(hour);
  expect(await parley.tick()).toMatchObject([{ status: 'ended' }]);
});

test('loops, joins and compensations keep what they have done', async () => {
  const { on, reader } = site();
  const rest = `${nodes('parallelGateway', 'Fork Join')}${tasks('Book Side')}<task id="Undo" isForCompensation="true"/>
    <boundaryEvent id="C" attachedToRef="Book"><compensateEventDefinition/></boundaryEvent><association id="x" sourceRef="C" targetRef="Undo"/>
    <subProcess id="Each"><multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>
      ${nodes('startEvent', 's2')}${tasks('A')}${flows('s2>A')}</subProcess>
    <endEvent id="Back"><compensateEventDefinition/></endEvent>${flows('Book>Fork>Each>Join>Back', 'Fork>Side>Join')}`;
  const old = await on(rest + flows('s>Book'));
  const { id } = await old.start('P');
  for (const step of ['Book', 'Side', 'A:1']) await old.complete(id, step, { output: { [step]: true } });
  await (await on(tasks('New') + rest + flows('s>New>Book'))).migrate({ byPosition });

  const parley = await reader();
  expect(openIn(await parley.complete(id, 'A:2', { output: { second: true } }))).toEqual(['Undo:1']);
  expect((await parley.complete(id, 'Undo')).output).toMatchObject({
    Each: [{ 'A:1': true }, { second: true }],
  });
});

const joining = (ids: string) =>
  nodes('parallelGateway', 'Fork Join') +
  tasks(ids) +
  flows('s>Fork', 'Fork>Join', ...ids.split(' ').map((id) => `Fork>${id}>Join`));

test.each([
  [
    'has no "A". If the element has a new id',
    joining('A').replace('<task id="A"/>', tasks('B')).replaceAll('Ref="A"', 'Ref="B"'),
  ],
  ['the flows that it joins are others now', joining('A B')],
  [
    'it was a task, and is now a subProcess',
    joining('A').replace('<task id="A"/>', '<subProcess id="A"><startEvent id="s2"/></subProcess>'),
  ],
  [
    'it repeats in another way now',
    joining('A').replace(
      '<task id="A"/>',
      '<task id="A"><standardLoopCharacteristics loopMaximum="2"/></task>',
    ),
  ],
  [
    'it has moved into or out of a sub-process',
    `<subProcess id="Sub">${nodes('startEvent', 's2')}${joining('A').replace(flows('s>Fork'), flows('s2>Fork'))}</subProcess>${flows('s>Sub')}`,
  ],
])('a run is left, and still works, where %s', async (reason, edited) => {
  const { on } = site();
  const { id } = await (await on(joining('A'))).start('P');
  const today = await on(edited);
  const [migration] = await today.migrate({ byPosition });
  expect(migration).toMatchObject({ outcome: 'left', reason: expect.stringMatching(/^\S*p\.bpmn:\d+/) });
  expect(migration!.reason).toContain(reason);
  expect((await today.complete(id, 'A')).status).toBe('ended');
});

describe('its data', () => {
  const body = tasks('Price Pay') + flows('s>Price>Pay');
  const needing = (name: string) => ({ required: [name], properties: { [name]: { type: 'number' } } });

  async function priced(schemas: object) {
    const { on, ...rest } = site();
    const old = await on(body);
    const { id } = await old.start('P', { input: { euros: 12 } });
    await old.complete(id, 'Price', { output: { fee: 1 } });
    return { id, today: await on(body, { schemas: { P: schemas } }), ...rest };
  }

  test.each([
    ['the input of P', { input: needing('cents') }],
    ['the output of Price', { outputs: { Price: needing('cents') } }],
  ])("keeps it where it is while today's schema refuses %s", async (what, schemas) => {
    const { id, today } = await priced(schemas);
    const left = [{ outcome: 'left', reason: expect.stringContaining(`today's schema refuses ${what}`) }];
    for (const byPosition of [false, true]) expect(await today.migrate({ byPosition })).toMatchObject(left);
    await today.update(id, { data: { cents: 1200 } });
    expect(await today.migrate()).toMatchObject([{ outcome: 'migrated' }]);
  });

  test('is not refused for what other steps have added to it', async () => {
    const { today } = await priced({ input: { ...needing('euros'), additionalProperties: false } });
    expect(await today.migrate()).toMatchObject([{ outcome: 'migrated' }]);
  });

  test('is replaced by what transform gives, once, and the run still replays', async () => {
    const { id, today, reader } = await priced({
      input: { ...needing('cents'), additionalProperties: false },
    });
    const transform = async ({ euros, fee }: any) => ({ cents: euros * 100, fee });
    expect(await today.migrate({ transform })).toMatchObject([{ outcome: 'migrated' }]);
    expect(await today.migrate({ transform })).toMatchObject([{ outcome: 'current' }]);
    expect((await (await reader()).complete(id, 'Pay')).output).toEqual({ cents: 1200, fee: 1 });
    expect((await replay(today)).results).toMatchObject([{ outcome: 'same' }]);
  });

  test.each([
    ['transform threw: no', () => Promise.reject(new Error('no'))],
    ['expected transform to give an object', () => undefined],
    ['cents', ({ missing }: any) => ({ cents: missing * 100 })],
    ["today's schema refuses", () => ({ cents: '12' })],
    ["today's schema refuses", (data: object) => data],
    ["somebody's word", () => ({ cents: 1, ok: { answeredBy: { kind: 'person', id: 'ana' } } })],
  ])('is left as it was by a transform that goes wrong: %s', async (reason, transform: any) => {
    const { today } = await priced({ input: needing('cents') });
    expect(await today.migrate({ byPosition, transform })).toMatchObject([
      { outcome: 'left', reason: expect.stringContaining(reason) },
    ]);
  });

  test('is transformed by a module that the command names', async () => {
    const { on, folder, store, reader } = site();
    const { id } = await (await on(tasks('A') + flows('s>A'))).start('P', { input: { euros: 12 } });
    await on(tasks('New A') + flows('s>New>A'));
    const cwd = scratch({ 'cents.mjs': 'export const transform = ({ euros }) => ({ cents: euros * 100 });' });
    const args = [
      'migrate',
      '--diagrams',
      folder,
      '--store',
      store,
      '--by-position',
      '--transform',
      'cents.mjs',
    ];
    expect(await launch(args, { cwd }).ended).toMatchObject({ status: 0, stdout: 'Migrated 1 run.\n' });
    expect((await (await reader()).complete(id, 'A')).output).toEqual({ cents: 1200 });
  });
});

test('an ad-hoc sub-process gains and loses steps, but does not become another kind', async () => {
  const { on } = site();
  const tools = (ids: string, tag = 'adHocSubProcess', more = '') =>
    `<${tag} id="T" ${more}>${tasks(ids)}</${tag}>${flows('s>T')}`;
  const old = await on(tools('A B'));
  const { id } = await old.complete((await old.start('P')).id, 'T', { choice: 'A' });
  await old.complete(id, 'A');
  for (const edit of [tools('A B', 'subProcess'), tools('A B', 'adHocSubProcess', 'ordering="Sequential"')])
    expect(await (await on(edit)).migrate({ byPosition })).toMatchObject([{ outcome: 'left' }]);
  const today = await on(tools('B C'));
  expect(await today.migrate({ byPosition })).toMatchObject([{ outcome: 'migrated' }]);
  expect(openIn(await today.complete(id, 'T', { choice: 'C' }))).toEqual(['C:1']);
});

test('a step that began without its input mapping keeps the run until it is done', async () => {
  const { on } = site();
  const old = await on(tasks('A B') + flows('s>A>B'));
  const { id } = await old.start('P');
  const mapping = zeebe('ioMapping', '', '<zeebe:input source="=1" target="rate"/>');
  const today = await on(`<task id="A">${mapping}</task>` + tasks('B') + flows('s>A>B'));
  expect(await today.migrate({ byPosition })).toMatchObject([
    { outcome: 'left', reason: expect.stringContaining('it began without "rate"') },
  ]);
  await today.complete(id, 'A');
  expect(await today.migrate({ byPosition })).toMatchObject([{ outcome: 'migrated' }]);
});
