// Large runs take other paths than small ones. These tests hold them to the same results, and count what they read.

import { join } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { types } from 'node:util';
import { wait, type ParleyOptions, type Run } from 'parley-bpmn';
import { pino } from 'pino';
import { describe, expect, test, vi } from 'vitest';
import { ParleyError } from '../../engine/values/errors.ts';
import { nestedIn } from '../../engine/values/json.ts';
import { eventually } from '../durability/site.ts';
import { definitions, flow, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';

const person = (id: string | number) => ({ kind: 'person', id: `member-${id}` }) as const;
const many = (count: number) =>
  `<multiInstanceLoopCharacteristics><loopCardinality>=${count}</loopCardinality></multiInstanceLoopCharacteristics>`;
const drawn = (...body: string[]): Pick<ParleyOptions, 'diagrams'> => ({
  diagrams: [scratch({ 'p.bpmn': definitions(process('P', nodes('startEvent', 'S'), ...body)) })],
});
const sqlite = () => ({ store: join(scratch({}), 'runs.db') });
const loop = [
  nodes('task', 'A'),
  '<exclusiveGateway id="G" default="G_E"/>',
  nodes('endEvent', 'E'),
  flows('S>A>G>E'),
  flow('G', 'A', { when: '=more' }),
];

describe('many open requests', () => {
  const count = 250;
  function poll() {
    let now = Date.parse('2031-01-01T00:00:00Z');
    const options = {
      ...drawn(`<task id="A">${many(count)}</task>`, flows('S>A')),
      clock: { now: () => now },
      roles: {},
      handlers: {
        P: {
          A: {
            pure: true,
            handler: ({ index = 0 }: { index?: number }) =>
              wait({ prompt: 'Go?', askedOf: person(index), deadline: `PT${count - index}H` }),
          },
        },
      },
    };
    return { options, passHours: (hours: number) => (now += hours * 3_600_000) };
  }

  test('a copy that has followed every move shows what a fresh one does', async () => {
    const { options, passHours } = poll();
    const store = sqlite();
    const [one, other] = [
      await parleyWith({ ...options, ...store }),
      await parleyWith({ ...options, ...store }),
    ];
    const { id } = await one.start('P');
    const moves: (() => Promise<Run>)[] = [
      () => one.answer(id, 'yes', { by: person(100) }),
      () => other.answer(id, 'yes', { by: person(0) }),
      () => one.pass(id, { by: person(7), to: person('new') }),
      () => one.update(id, { data: { note: 1 } }),
      () => (passHours(100), one.next(id)),
      () => one.answer(id, 'yes', { by: person('new') }),
      () => (passHours(130), other.next(id)),
    ];
    const counts = [];
    for (const move of moves) {
      await move();
      const fresh = await (await parleyWith({ ...options, ...store })).get(id);
      expect([await one.get(id), await other.get(id)]).toEqual([fresh, fresh]);
      counts.push(fresh.open.length);
    }
    expect(counts).toEqual([249, 248, 248, 248, 148, 147, 18]);
  });

  test('an answer describes only the requests near it anew', async () => {
    const parley = await parleyWith(poll().options);
    const before = await parley.start('P');
    const after = await parley.answer(before.id, 'yes', { by: person(100) });
    expect(after.open.filter((request) => !before.open.includes(request)).length).toBeLessThan(40);
    expect(after.open.every(Object.isFrozen)).toBe(true);
  });

  test('nothing can be changed in a description that later callers are given too', async () => {
    const { options } = poll();
    const parley = await parleyWith({
      ...options,
      schemas: { P: { outputs: { A: { required: ['text'] } } } },
    });
    const { open } = await parley.start('P');
    expect(open[0]!.schema).toEqual({ required: ['text'] });
    expect(nestedIn(open[0]).filter((part) => !Object.isFrozen(part))).toEqual([]);
  });

  test.for(['memory', 'SQLite'])(
    'in %s, it is listed for those who are asked, and for no others',
    async (kind) => {
      const { options, passHours } = poll();
      const engine = await engineWith({ ...options, ...(kind === 'SQLite' && sqlite()) });
      const { id } = await engine.parley.start('P');
      const commit = vi.spyOn(engine.services.store, 'commit');
      await engine.parley.answer(id, 'yes', { by: person(1) });
      expect(commit.mock.calls.map(([{ row }]) => row.parties!.length)).toEqual([1]);
      const found = (who: string | number) =>
        Promise.all(
          [{ openTo: person(who) }, {}].map(
            async (filter) => (await engine.as(person(who)).parley.runs(filter)).runs.length,
          ),
        );
      expect([await found(249), await found(1), await found('other')]).toEqual([
        [1, 1],
        [0, 1],
        [0, 0],
      ]);
      passHours(count);
      expect((await engine.parley.next(id)).status).toBe('ended');
      expect([await found(249), await found('other')]).toEqual([
        [0, 1],
        [0, 0],
      ]);
    },
  );
});

describe('the limit on steps', () => {
  const inside = (body: string[]) =>
    drawn(`<subProcess id="M">${many(1000)}${body.join('')}</subProcess>`, flows('S>M'));
  const pure = { pure: true, handler: () => ({}) };

  test('allows for many instances', async () => {
    const diagram = inside([nodes('startEvent', 'T'), nodes('task', 'A'), flows('T>A')]);
    const parley = await parleyWith({ ...diagram, limits: { steps: 1_500 }, handlers: { P: { A: pure } } });
    expect((await parley.start('P')).status).toBe('ended');
  });

  test('still stops a loop around them', async () => {
    const diagram = drawn(`<task id="A">${many(1000)}</task>`, flows('S>A>A'));
    const parley = await parleyWith({ ...diagram, limits: { steps: 1_500 }, handlers: { P: { A: pure } } });
    expect((await parley.start('P')).error?.message).toContain('has taken 3000 steps');
  });

  test('no longer allows for instances that ended before the run waited', async () => {
    const diagram = drawn(
      `<task id="M">${many(1000)}</task>`,
      nodes('task', 'Wait A'),
      flows('S>M>Wait>A>A'),
    );
    const handlers = { P: { M: pure, A: pure } };
    const parley = await parleyWith({ ...diagram, limits: { steps: 1_500 }, handlers });
    const { id } = await parley.start('P');
    expect((await parley.complete(id, 'Wait')).error?.message).toContain('has taken 1500 steps');
  });

  test('still allows for instances before a timer that was due at once', async () => {
    const diagram = drawn(
      `<task id="M">${many(2000)}</task>`,
      '<intermediateCatchEvent id="Due"><timerEventDefinition><timeDuration>PT0S</timeDuration></timerEventDefinition></intermediateCatchEvent>',
      `<subProcess id="N">${many(700)}${nodes('startEvent', 'T')}${nodes('task', 'A')}${flows('T>A')}</subProcess>`,
      flows('S>M>Due>N'),
    );
    const handlers = { P: { M: pure, A: pure } };
    const parley = await parleyWith({ ...diagram, limits: { steps: 1_500 }, handlers });
    const { status, error } = await parley.start('P');
    expect([status, error?.message]).toEqual(['ended', undefined]);
  });

  const waiting = '<intermediateCatchEvent id="Go"><signalEventDefinition/></intermediateCatchEvent>';
  async function signalled(diagram: Pick<ParleyOptions, 'diagrams'>): Promise<Run> {
    const parley = await parleyWith({ ...diagram, limits: { steps: 1_500 }, handlers: { P: { A: pure } } });
    return parley.send((await parley.start('P')).id, { signal: 'Go' });
  }

  test('allows for instances that go on after a wait', async () => {
    const run = await signalled(inside([waiting, nodes('task', 'A'), flows('Go>A>A')]));
    expect(run.error?.message).toContain('has taken 3000 steps');
  });

  test('allows for instances that ended after the last wait', async () => {
    const instances = `<subProcess id="M">${many(1000)}${waiting}</subProcess>`;
    const run = await signalled(drawn(instances, nodes('task', 'A'), flows('S>M>A>A')));
    expect(run.error?.message).toContain('has taken 3000 steps');
  });

  test('is lifted by Infinity', async () => {
    const diagram = drawn(nodes('task', 'A'), flows('S>A'));
    const parley = await parleyWith({
      ...diagram,
      limits: { steps: Infinity },
      handlers: { P: { A: pure } },
    });
    expect((await parley.start('P')).status).toBe('ended');
  });
});

test('many results that meet a full store wait for it, and are all stored once it has room', async () => {
  const count = 250;
  const finishers: (() => void)[] = [];
  const { parley, services } = await engineWith({
    ...drawn(`<task id="A">${many(count)}</task>`, flows('S>A')),
    logger: pino({ level: 'silent' }),
    handlers: { P: { A: () => new Promise<object>((resolve) => finishers.push(() => resolve({}))) } },
  });
  const { id } = await parley.start('P', { wait: false });
  await eventually(() => finishers).toHaveLength(count);
  const commit = vi.spyOn(services.store, 'commit');
  // Only so many fail, or a worker that never paused would hang the test.
  for (let n = 0; n < 20; n++) commit.mockRejectedValueOnce(new ParleyError('STORE_FULL', 'no room'));
  for (const finish of finishers) finish();
  await yieldTurn();
  expect(commit).toHaveBeenCalled();
  expect(commit.mock.calls.length).toBeLessThan(5);
  commit.mockRestore();
  expect((await parley.next(id)).status).toBe('ended');
  expect(finishers).toHaveLength(count);
});

test("a page of somebody else's runs has no version that outlasts it", async () => {
  let now = 0;
  const asks = { pure: true, handler: () => wait({ prompt: 'Go?', askedOf: person('asked') }) };
  const engine = await engineWith({
    ...drawn(nodes('task', 'A'), flows('S>A')),
    clock: { now: () => ++now },
    roles: {},
    handlers: { P: { A: asks } },
  });
  const reader = engine.as(person('reader'));
  const { id } = await reader.parley.start('P');
  for (let hidden = 0; hidden < 10; hidden++) await engine.parley.start('P');
  const filter = { openTo: person('asked'), limit: 1 };
  const before = await reader.pageVersion(filter);
  expect((await reader.parley.runs(filter)).runs).toHaveLength(1);
  await engine.parley.answer(id, 'yes');
  expect((await reader.parley.runs(filter)).runs).toEqual([]);
  expect(before === undefined || before !== (await reader.pageVersion(filter))).toBe(true);
});

describe.for(['memory', 'SQLite'])('a late call to a long run in %s', (kind) => {
  test('is told the same wherever its request is, from a part of the journal', async () => {
    const turns = 300;
    const asks = { pure: true, handler: () => wait({ prompt: 'Go?', askedOf: person('asked') }) };
    const engine = await engineWith({
      ...drawn(nodes('task', 'A B'), flows('S>A>B>A')),
      ...(kind === 'SQLite' && sqlite()),
      handlers: { P: { A: asks } },
    });
    const { parley, services } = engine;
    const { id } = await parley.start('P');
    for (let turn = 1; turn <= turns; turn++) {
      await parley.answer(id, `reply ${turn}`, { key: `key ${turn}` });
      if (turn < turns) await parley.complete(id, 'B', { output: { silent: true } });
    }
    const page = vi.spyOn(services.store, 'page');
    const told = async (call: () => Promise<unknown>) => {
      page.mockClear();
      const result = await call().then(
        () => 'taken',
        (error: Error) => error.message,
      );
      const pages = await Promise.all(page.mock.results.map(({ value }) => value));
      expect(pages.flatMap(({ entries }) => entries).length).toBeLessThan(220);
      return result;
    };
    for (const turn of [1, 40, 41, 150, turns - 1]) {
      const request = `A:${turn}`;
      expect(await told(() => parley.answer(id, 'no', { request }))).toContain(
        `${request} was already answered by the person "member-asked"`,
      );
      expect(await told(() => parley.answer(id, `reply ${turn}`, { request }))).toBe('taken');
      expect(await told(() => parley.answer(id, 'no', { key: `key ${turn}` }))).toContain(
        `another answer, to ${request}.`,
      );
      expect(await told(() => parley.complete(id, `B:${turn}`))).toContain(`B:${turn} was already answered`);
    }
    expect(await told(() => parley.answer(id, 'no'))).toContain(`A:${turns} was already answered`);
    expect(await told(() => parley.complete(id, 'A'))).toContain(`A:${turns} was already answered`);
    await expect(parley.complete(id, 'A:999')).rejects.toMatchObject({ code: 'UNKNOWN_REQUEST' });
  });
});

test("a late vote in a large group is held against the voter's own question", async () => {
  const { parley, services } = await engineWith();
  const askedOf = Array.from({ length: 40 }, (_, index) => person(index));
  const input = { question: 'Go?', options: [{ id: 'yes' }, { id: 'no' }], askedOf, needs: 2 };
  const { id, open } = await parley.start('Process_GroupDecision', { input });
  for (const index of [20, 30]) await parley.answer(id, 'yes', { by: person(index) });
  const page = vi.spyOn(services.store, 'page');
  await expect(parley.answer(id, 'no', { by: person(20) })).rejects.toThrow(
    `${open[20]!.id} was already answered`,
  );
  await expect(parley.answer(id, 'no', { by: person(25) })).rejects.toThrow(`${open[25]!.id} was withdrawn`);
  expect(page.mock.calls.filter(([, after, until = Infinity]) => after === 0 && until > 200)).toEqual([]);
});

describe('data with many keys', () => {
  const outputAt = (turn: number) => ({
    [turn === 150 ? '__proto__' : `key${turn}`]: { turn },
    [`key${turn >> 1}`]: turn,
    more: turn < 400,
  });
  const dataBefore = (turn: number) =>
    Object.fromEntries(Array.from({ length: turn }, (_, each) => Object.entries(outputAt(each))).flat());

  test('reaches handlers and the record as an ordinary object, as it was at the time', async () => {
    const contexts: { readonly data: object }[] = [];
    const A = (context: { readonly data: object }) => outputAt(contexts.push(context) - 1);
    const options = { ...drawn(...loop), ...sqlite(), handlers: { P: { A } } };
    const { id, output } = await (await parleyWith(options)).start('P');
    const stored = await (await parleyWith(options)).get(id, { data: true });
    const seen = [0, 99, 103, 151, 333].map((turn) => [{ ...contexts[turn] }.data, turn] as const);
    for (const [data, turn] of [...seen, [output, 401], [stored.data, 401]] as const) {
      expect(JSON.stringify(data)).toBe(JSON.stringify(dataBefore(turn)));
      expect([types.isProxy(data), Object.isFrozen(data)]).toEqual([false, true]);
    }
  });
});
