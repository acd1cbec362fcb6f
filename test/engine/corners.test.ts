import { wait, type Context } from 'parley-bpmn';
import { describe, expect, test } from 'vitest';
import { eventually } from '../durability/site.ts';
import { openSteps } from '../semantics/suite.ts';
import { manualClock } from '../support/clock.ts';
import { flow, flows, nodes, parleyOn } from '../support/diagram.ts';
import { boundary, catching, condition, day, event, message, P, throwing, timer } from './drawing.ts';

const each = (list: string, item: string) =>
  `<multiInstanceLoopCharacteristics xmlns:c="http://camunda.org/schema/1.0/bpmn" c:collection="${list}" c:elementVariable="${item}"/>`;

test('a terminate end withdraws the other branches before its record is written', async () => {
  const parley = await parleyOn(
    P(
      nodes('task', 'a b'),
      event('endEvent', 'stop', '<terminateEventDefinition/>'),
      flows('s>a>stop', 's>b'),
    ),
    { handlers: { P: { stop: () => Promise.reject(new Error('disk full')) } } },
  );
  const run = await parley.complete((await parley.start('P')).id, 'a');
  expect(run).toMatchObject({ status: 'incident', open: [] });
});

test('signal events that refer to no signal are told apart by their labels', async () => {
  const bare = (tag: string, id: string, name: string) =>
    event(tag, id, '<signalEventDefinition/>', `name="${name}"`);
  const parley = await parleyOn(
    P(
      bare('intermediateThrowEvent', 't', 'Ready'),
      bare('intermediateCatchEvent', 'ready', 'ready'),
      bare('intermediateCatchEvent', 'cancelled', 'Cancelled'),
      nodes('task', 'ship refund'),
      flows('s>t', 's>ready>ship', 's>cancelled>refund'),
    ),
  );
  expect(openSteps(await parley.start('P'))).toEqual(['ship']);
});

describe('a cycle that began in the past', () => {
  const reminded = (cycle: string) =>
    P(nodes('task', 'a remind'), boundary('t', 'a', timer('Cycle', cycle), false), flows('s>a', 't>remind'));

  test.each([
    ['R/2020-01-01T09:00:00Z/P1D', '2030-01-01T09:00:00.000Z'],
    ['R/2020-01-31T00:00:00Z/P1M', '2030-01-31T00:00:00.000Z'],
    ['R/1970-01-01T00:00:00Z/PT0.007S', '2030-01-01T00:00:00.002Z'],
  ])('%s goes on from now', async (cycle, due) => {
    const run = await (await parleyOn(reminded(cycle), { clock: manualClock() })).start('P');
    expect(run.open).toMatchObject([{ element: 'a' }, { element: 't', due }]);
  });

  test('and is over fires once, as a past date does', async () => {
    const clock = manualClock();
    const parley = await parleyOn(reminded('R5/2020-01-01T09:00:00Z/P1D'), { clock });
    const { id } = await parley.start('P');
    clock.advance(9 * day);
    expect(openSteps(await parley.next(id))).toEqual(['a', 'remind']);
  });
});

describe('a conditional event with a judge', () => {
  const xml = P(
    nodes('task', 'a set h'),
    boundary('c', 'a', condition('${hot}'), false),
    flows('s>a', 's>set>set', 'c>h'),
  );

  test('fires when the ruling turns to yes, not on every change while it is', async () => {
    const parley = await parleyOn(xml, { judges: { P: { c: ({ data }) => (data.hot ? 'yes' : 'no') } } });
    const { id } = await parley.start('P');
    const counts = [];
    for (const hot of [true, true, true, false, true]) {
      const run = await parley.complete(id, 'set', { output: { hot } });
      counts.push(openSteps(run).filter((step) => step === 'h').length);
    }
    expect(counts).toEqual([1, 1, 1, 1, 2]);
  });

  test('does not miss a change that comes while the judge thinks', async () => {
    let release!: () => void;
    const thinking = new Promise<void>((resolve) => (release = resolve));
    const c = async ({ data }: Context) => (await thinking, data.hot ? 'yes' : 'no');
    const parley = await parleyOn(xml, { judges: { P: { c } } });
    const { id } = await parley.start('P', { wait: false });
    await parley.complete(id, 'set', { output: { hot: true }, wait: false });
    release();
    expect(openSteps(await parley.next(id))).toContain('h');
  });
});

describe('multi-instance', () => {
  test('conditions see the items of the loops around them, as their instance has rewritten them', async () => {
    const lines = `<subProcess id="lines">${each('order.lines', 'line')}${nodes('task', 'check ship hold')}
      <exclusiveGateway id="x" default="x_hold"/>${flows('check>x>hold')}${flow('x', 'ship', { when: 'order.paid and line.ok' })}</subProcess>`;
    const parley = await parleyOn(
      P(`<subProcess id="all">${each('orders', 'order')}${lines}</subProcess>`, flows('s>all')),
      { handlers: { P: { check: () => ({ line: { ok: true } }) } } },
    );
    const run = await parley.start('P', { input: { orders: [{ paid: true, lines: [{ ok: false }] }] } });
    expect(run.error).toBeUndefined();
    expect(openSteps(run)).toEqual(['ship']);
  });

  test('each instance of a sub-process is compensated with its own item and data', async () => {
    const undone: unknown[] = [];
    const parley = await parleyOn(
      P(
        `<subProcess id="all">${each('cities', 'city')}<task id="book"/><task id="undo" isForCompensation="true"/>
        ${boundary('b', 'book', '<compensateEventDefinition/>')}<association id="x" sourceRef="b" targetRef="undo"/></subProcess>`,
        throwing('back', '<compensateEventDefinition/>'),
        flows('s>all>back'),
      ),
      {
        handlers: {
          P: {
            book: ({ index }) => ({ booking: index! }),
            undo: ({ item, data }) => void undone.push([item, data.booking]),
          },
        },
      },
    );
    expect((await parley.start('P', { input: { cities: ['Oslo', 'Rome'] } })).status).toBe('ended');
    expect(undone).toEqual([
      ['Rome', 1],
      ['Oslo', 0],
    ]);
  });

  test('a stand-in for a call may return null', async () => {
    const parley = await parleyOn(
      P(`<callActivity id="c" calledElement="Q">${each('list', 'x')}</callActivity>`, flows('s>c')),
      { handlers: { P: { c: ({ item }) => item } } },
    );
    const run = await parley.start('P', { input: { list: [null, 'ab'] } });
    expect(run.output).toMatchObject({ c: [{ output: null }, { output: 'ab' }] });
  });

  test('a result that is not an object is no payload for a message', async () => {
    const parley = await parleyOn(
      P(
        `<sendTask id="a" messageRef="m">${each('list', 'x')}</sendTask>`,
        catching('one', message()),
        catching('two', message()),
        flows('s>a>one>two'),
      ),
      { handlers: { P: { a: ({ item }) => item } } },
    );
    const list = [null, 'ab'];
    expect((await parley.start('P', { input: { list } })).output).toEqual({ list, a: list });
  });
});

describe('a message for a receive task is checked as an answer is, and journalled if refused', () => {
  const xml = P('<receiveTask id="a" messageRef="r"/>', flows('s>a'));

  test.each([
    ['INVALID_OUTPUT', { schemas: { P: { outputs: { a: { required: ['total'] } } } } }],
    [
      'WRONG_ANSWERER',
      { handlers: { P: { a: () => wait({ prompt: 'Paid?', askedOf: { kind: 'person' } }) } } },
    ],
  ])('%s', async (code, options) => {
    const parley = await parleyOn(xml, options);
    const { id } = await parley.start('P');
    const sent = { message: 'Receipt', payload: { paid: true } };
    await expect(parley.send(id, { ...sent, by: { kind: 'agent' } })).rejects.toMatchObject({ code });
    expect((await parley.journal(id)).at(-1)).toMatchObject({ type: 'refused', code, sent });
  });
});

test('a handler may return any thenable', async () => {
  // oxlint-disable-next-line unicorn/no-thenable
  const a = () => ({ then: (resolve: (value: object) => void) => resolve({ n: 1 }) }) as never;
  const parley = await parleyOn(P(nodes('task', 'a'), flows('s>a')), { handlers: { P: { a } } });
  expect((await parley.start('P')).output).toEqual({ n: 1 });
});

test('close leaves no handler at work, at whichever moment of a move it comes', async () => {
  for (let turns = 0; turns < 25; turns++) {
    const signals: AbortSignal[] = [];
    const b = ({ signal }: Context) => new Promise<never>(() => signals.push(signal));
    const parley = await parleyOn(P(nodes('task', 'a b'), flows('s>a>b')), { handlers: { P: { b } } });
    const moving = parley.complete((await parley.start('P')).id, 'a');
    for (let turn = 0; turn < turns; turn++) await Promise.resolve();
    const closing = parley.close();
    await eventually(() => signals.filter(({ aborted }) => !aborted)).toEqual([]);
    await Promise.all([closing, moving]);
  }
});

test('overdue timers fire by their times, those that they open among them', async () => {
  const after = (id: string, hours: number) => catching(id, timer('Duration', `PT${hours}H`));
  const timers = [after('a', 1), after('b', 2), after('c', 4), after('d', 3), after('e', 4), after('f', 9)];
  const clock = manualClock();
  const parley = await parleyOn(P(...timers, flows('s>c', 's>a>b>f', 's>d', 's>e')), { clock });
  const { id } = await parley.start('P');
  clock.advance(day);
  await parley.next(id);
  const fired = (await parley.journal(id)).flatMap((entry) =>
    entry.type === 'resolved' ? entry.request[0] : [],
  );
  expect(fired.join('')).toBe('adbcef');
});

test('among hundreds of steps in flight, an incident is seen, and a withdrawal aborts them all', async () => {
  const signals: AbortSignal[] = [];
  const a = ({ index, signal }: Context) =>
    index === 7 ? Promise.reject(new Error('no')) : new Promise<never>(() => signals.push(signal));
  const xml = P(`<task id="a">${each('list', 'x')}</task>`, boundary('b', 'a', message()), flows('s>a'));
  const parley = await parleyOn(xml, { handlers: { P: { a } } });
  const { id, status } = await parley.start('P', { input: { list: Array(200).fill(0) }, wait: false });
  expect(status).toBe('running');
  await eventually(async () => (await parley.runs({ status: 'incident' })).runs).toHaveLength(1);
  expect((await parley.send(id, { message: 'm' })).status).toBe('ended');
  expect(signals.filter(({ aborted }) => aborted)).toHaveLength(199);
});

test('a step waits even if `wait` was given no question', async () => {
  const handlers = { P: { a: () => wait(undefined as never) } };
  const parley = await parleyOn(P(nodes('task', 'a'), flows('s>a')), { handlers });
  expect(await parley.start('P')).toMatchObject({ status: 'waiting', open: [{ element: 'a' }] });
});
