import { BpmnError, type Context, type Run } from 'parley-bpmn';
import { describe, expect, test } from 'vitest';
import { openSteps } from '../semantics/suite.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import {
  boundary,
  catching,
  condition,
  day,
  event,
  message,
  P,
  refs,
  signal,
  throwing,
  timer,
} from './drawing.ts';

test.each([
  'task',
  'userTask',
  'manualTask',
  'serviceTask',
  'scriptTask',
  'sendTask',
  'receiveTask',
  'businessRuleTask',
  'subProcess',
])('an unbound %s waits as a task, and can be bound', async (tag) => {
  const xml = P(nodes(tag, 'a'), flows('s>a'));
  expect((await (await parleyOn(xml)).start('P')).open).toMatchObject([{ kind: 'task', element: 'a' }]);
  expect(
    (await (await parleyOn(xml, { handlers: { P: { a: () => ({ n: 1 }) } } })).start('P')).output,
  ).toEqual({ n: 1 });
});

test('parallel handlers run at once, and each sees the data as it was when its request opened', async () => {
  let release!: () => void;
  const a = async () => (await new Promise<void>((resolve) => (release = resolve)), { last: 'a' });
  const b = ({ data }: Context) => (setImmediate(release), { last: 'b', sawLast: data.last ?? null });
  const parley = await parleyOn(P(nodes('task', 'a b'), flows('s>a', 's>b')), { handlers: { P: { a, b } } });
  expect((await parley.start('P')).output).toEqual({ last: 'a', sawLast: null });
});

test('a process without a start event begins at every step that nothing leads to; with one, it does not', async () => {
  const steps = [nodes('task', 'a b c'), flows('a>c')];
  expect(openSteps(await (await parleyOn(definitions(process('P', ...steps)))).start('P'))).toEqual([
    'a',
    'b',
  ]);
  expect(openSteps(await (await parleyOn(P(...steps, flows('s>a')))).start('P'))).toEqual(['a']);
});

test('with several starts, only a single plain one is taken unasked', async () => {
  const body = [
    event('startEvent', 'byMail', message()),
    event('startEvent', 'nightly', timer('Cycle', '0 0 * * *')),
    nodes('task', 'a b'),
    flows('byMail>a', 'nightly>b'),
  ];
  const parley = await parleyOn(definitions(process('P', ...body), refs));
  await expect(parley.start('P')).rejects.toThrow('expected startAt to be "byMail" or "nightly"');
  expect(openSteps(await parley.start('P', { startAt: 'nightly' }))).toEqual(['b']);
  expect(openSteps(await (await parleyOn(P(...body, nodes('task', 'c'), flows('s>c')))).start('P'))).toEqual([
    'c',
  ]);
});

test('an inclusive gateway takes its default alone, and only when nothing else is chosen', async () => {
  const parley = await parleyOn(
    P('<inclusiveGateway id="o" default="o_c"/>', nodes('task', 'a b c'), flows('s>o>a', 'o>b', 'o>c')),
  );
  const { id } = await parley.start('P');
  await expect(parley.complete(id, 'o', { choice: ['a', 'c'] })).rejects.toThrow('the default flow alone');
  expect(openSteps(await parley.complete(id, 'o', { choice: [] }))).toEqual(['c']);
});

describe('timers', () => {
  test('one that an overdue timer opens counts from when that was due', async () => {
    const clock = manualClock();
    const xml = P(
      catching('a', timer('Duration', 'P1D')),
      nodes('exclusiveGateway', 'x'),
      catching('b', timer('Duration', 'P30D')),
      flows('s>a>x'),
      flow('x', 'b', { when: 'true' }),
    );
    const parley = await parleyOn(xml, { clock });
    await parley.start('P');
    clock.advance(10 * day);
    expect((await parley.tick())[0]!.open).toMatchObject([
      { kind: 'timer', element: 'b', due: '2030-02-01T00:00:00.000Z' },
    ]);
  });

  test('a date fires at its time, and cannot be completed early', async () => {
    const clock = manualClock();
    const parley = await parleyOn(
      P(catching('a', timer('Date', '2030-01-02T01:00:00+01:00')), flows('s>a')),
      { clock },
    );
    const { id } = await parley.start('P');
    await expect(parley.complete(id, 'a')).rejects.toMatchObject({ code: 'NOT_OPEN' });
    clock.advance(day - 1);
    expect(await parley.tick()).toEqual([]);
    clock.advance(1);
    expect(await parley.tick()).toMatchObject([{ id, status: 'ended' }]);
  });

  test('one with no time waits to be completed', async () => {
    const parley = await parleyOn(P(catching('a', '<timerEventDefinition/>'), flows('s>a')));
    expect((await parley.complete((await parley.start('P')).id, 'a')).status).toBe('ended');
  });

  test('a boundary timer aborts the handler that is at work', async () => {
    const clock = manualClock();
    let reason: unknown;
    const a = ({ signal: aborted }: Context) =>
      new Promise<object>((resolve) => {
        aborted.addEventListener('abort', () => ((reason = aborted.reason), resolve({ late: true })));
        clock.advance(day);
      });
    const xml = P(
      nodes('task', 'a'),
      boundary('t', 'a', timer('Duration', 'PT1H')),
      nodes('endEvent', 'done late'),
      flows('s>a>done', 't>late'),
    );
    const run = await (await parleyOn(xml, { clock, handlers: { P: { a } } })).start('P');
    expect([run.end, run.output, reason]).toEqual([
      'late',
      {},
      expect.objectContaining({ code: 'TOO_LATE' }),
    ]);
  });
});

describe('messages and signals', () => {
  test('a message goes to one catch, by name or id, and a key makes repeating it harmless', async () => {
    const parley = await parleyOn(
      P(catching('a', message()), '<receiveTask id="b" messageRef="m"/>', flows('s>a', 's>b')),
    );
    const run = await parley.start('P');
    expect(run.open).toMatchObject([{ kind: 'message', message: 'Order placed' }, { kind: 'message' }]);
    for (const _ of [1, 2])
      await parley.send(run.id, { message: 'order placed', payload: { n: 1 }, key: 'k' });
    await expect(parley.send(run.id, { message: 'm', payload: { n: 2 }, key: 'k' })).rejects.toMatchObject({
      code: 'KEY_REUSED',
    });
    expect((await parley.get(run.id)).open).toMatchObject([{ element: 'b' }]);
    expect((await parley.send(run.id, { message: 'm' })).output).toEqual({ n: 1 });
  });

  test('a signal from outside goes to every catch', async () => {
    const parley = await parleyOn(P(catching('a', signal), catching('b', signal), flows('s>a', 's>b')));
    expect((await parley.send((await parley.start('P')).id, { signal: 'Stop' })).status).toBe('ended');
  });

  test('a thrown signal reaches a branch that forks with it, but not a catch after the throw', async () => {
    const xml = P(
      throwing('t', signal),
      catching('beside', signal),
      catching('after', signal),
      nodes('task', 'a'),
      flows('s>t>after', 's>beside>a'),
    );
    expect((await (await parleyOn(xml)).start('P')).open.map(({ element }) => element).sort()).toEqual([
      'a',
      'after',
    ]);
  });

  test('the first event at an event-based gateway wins', async () => {
    const xml = P(
      nodes('eventBasedGateway', 'race'),
      '<receiveTask id="got" messageRef="m"/>',
      catching('stop', signal),
      nodes('task', 'a b'),
      flows('s>race>got>a', 'race>stop>b'),
    );
    const parley = await parleyOn(xml);
    const { id } = await parley.start('P');
    expect((await parley.send(id, { message: 'm' })).open).toMatchObject([{ element: 'a' }]);
    await expect(parley.send(id, { signal: 'Stop' })).rejects.toMatchObject({ code: 'NOTHING_WAITS' });
  });

  test('a message to somebody outside the diagram is work, and is not skipped', async () => {
    const xml = P(throwing('tell', message()), event('endEvent', 'e', message('r')), flows('s>tell>e'));
    const parley = await parleyOn(xml);
    const { id, open } = await parley.start('P');
    expect(open).toMatchObject([{ kind: 'task', element: 'tell' }]);
    expect(openSteps(await parley.complete(id, 'tell'))).toEqual(['e']);
    expect((await parley.complete(id, 'e')).end).toBe('e');
  });

  test('pools exchange messages, which wait for their catch', async () => {
    const xml = definitions(
      `<collaboration id="c"><participant id="pa" processRef="buyer"/><participant id="pb" processRef="shop"/><participant id="bank"/>
        <messageFlow id="f1" sourceRef="order" targetRef="placed"/><messageFlow id="f2" sourceRef="bill" targetRef="billed"/></collaboration>`,
      process(
        'buyer',
        nodes('startEvent', 's'),
        throwing('order', message()),
        nodes('task', 'idle'),
        nodes('receiveTask', 'billed'),
        nodes('endEvent', 'e'),
        flows('s>order>idle>billed>e'),
      ),
      process(
        'shop',
        event('startEvent', 'placed', message()),
        nodes('sendTask', 'bill'),
        nodes('task', 'ship'),
        flows('placed>bill>ship'),
      ),
      refs,
    );
    const parley = await parleyOn(xml, {
      handlers: { shop: { bill: ({ data }: Context<{ n: number }>) => ({ total: data.n * 3 }) } },
    });
    const run = await parley.start('buyer', { input: { n: 2 } });
    expect(run.open.map(({ id }) => id)).toEqual(['idle:1', 'shop:1/ship:1']);
    expect(openSteps(await parley.complete(run.id, 'idle'))).toEqual(['ship']);
    expect(await parley.complete(run.id, 'ship')).toMatchObject({ end: 'e', output: { n: 2, total: 6 } });
  });
});

describe('conditional events', () => {
  const watched = (text: string) =>
    P(nodes('task', 'a set h'), boundary('c', 'a', condition(text), false), flows('s>a', 's>set>set', 'c>h'));
  const alerts = (run: Run) => openSteps(run).filter((id) => id === 'h').length;

  test('a non-interrupting one fires each time its condition turns true', async () => {
    const parley = await parleyOn(watched('hot'));
    const { id } = await parley.start('P');
    const counts = [];
    for (const hot of [true, true, false, true])
      counts.push(alerts(await parley.complete(id, 'set', { output: { hot } })));
    expect(counts).toEqual([1, 1, 1, 2]);
  });

  test('in another language, a judge is asked whenever the data changes', async () => {
    const parley = await parleyOn(watched('${hot}'), {
      judges: { P: { c: ({ data }) => (data.hot ? 'yes' : 'no') } },
    });
    const { id } = await parley.start('P');
    expect(alerts(await parley.complete(id, 'set', { output: { hot: false } }))).toBe(0);
    expect(alerts(await parley.complete(id, 'set', { output: { hot: true } }))).toBe(1);
  });

  test('one that nothing can make true leaves the run stuck', async () => {
    const run = await (await parleyOn(P(catching('c', condition('go')), flows('s>c')))).start('P');
    expect(run).toMatchObject({ status: 'stuck', error: { code: 'STUCK', element: 'c' } });
  });
});

describe('errors and compensation', () => {
  const undoable = (id: string) =>
    `${nodes('task', id)}${boundary(`b${id}`, id, '<compensateEventDefinition/>')}<task id="undo_${id}" isForCompensation="true"/><association id="as${id}" sourceRef="b${id}" targetRef="undo_${id}"/>`;

  test("a handler's BpmnError reaches the boundary event, whose path can read it", async () => {
    const xml = P(
      nodes('task', 'a'),
      boundary('b', 'a', '<errorEventDefinition errorRef="err"/>'),
      nodes('endEvent', 'e'),
      flows('s>a', 'b>e'),
    );
    const run = await (
      await parleyOn(xml, { handlers: { P: { a: () => Promise.reject(new BpmnError('E1', 'sold out')) } } })
    ).start('P');
    expect(run).toMatchObject({ end: 'e', output: { b: { code: 'E1', message: 'sold out' } } });
  });

  test('an error event sub-process compensates what was done, inside sub-processes too, and its end is the end', async () => {
    const xml = P(
      undoable('a'),
      `<subProcess id="sub">${undoable('b')}${undoable('c')}${flows('b>c')}</subProcess>`,
      undoable('d'),
      `<subProcess id="es" triggeredByEvent="true">${event('startEvent', 'failed', '<errorEventDefinition/>')}${event('endEvent', 'undone', '<compensateEventDefinition/>')}${flows('failed>undone')}</subProcess>`,
      flows('s>a>sub>d'),
    );
    const order: string[] = [];
    const note = ({ request }: Context) => void order.push(request.element);
    const handlers = Object.fromEntries(
      ['a', 'b', 'c', 'undo_a', 'undo_b', 'undo_c', 'undo_d'].map((id) => [id, note]),
    );
    const parley = await parleyOn(xml, { handlers: { P: handlers } });
    const run = await parley.complete((await parley.start('P')).id, 'd', { error: { code: 'E1' } });
    expect([run.end, order]).toEqual(['undone', ['a', 'b', 'c', 'undo_c', 'undo_b', 'undo_a']]);
  });

  test('a throw that does not wait goes on beside its compensation', async () => {
    const xml = P(
      undoable('a'),
      throwing('t', '<compensateEventDefinition waitForCompletion="false"/>'),
      nodes('task', 'next'),
      flows('s>a>t>next'),
    );
    const parley = await parleyOn(xml);
    const { id } = await parley.start('P');
    expect(openSteps(await parley.complete(id, 'a'))).toEqual(['next', 'undo_a']);
    expect(openSteps(await parley.complete(id, 'undo_a'))).toEqual(['next']);
  });
});

describe('loops', () => {
  const multi = (attributes: string, inside: string) =>
    `<multiInstanceLoopCharacteristics ${attributes}>${inside}</multiInstanceLoopCharacteristics>`;

  test.each([true, false])('1,000 instances collect by index (sequential: %s)', async (sequential) => {
    let [working, most] = [0, 0];
    const a = async ({ item, index }: Context) => {
      most = Math.max(most, ++working);
      for (let turn = index! % 3; turn >= 0; turn--) await Promise.resolve();
      working--;
      return { twice: Number(item) * 2 };
    };
    const items = Array.from({ length: 1000 }, (_, index) => index);
    const xml = P(
      `<task id="a">${multi(`isSequential="${sequential}"`, '<loopCardinality>items</loopCardinality>')}</task>`,
      flows('s>a'),
    );
    const run = await (await parleyOn(xml, { handlers: { P: { a } } })).start('P', { input: { items } });
    expect(run.output).toEqual({ items, a: items.map((item) => ({ twice: item * 2 })) });
    expect(most).toBe(sequential ? 1 : 1000);
  });

  test('each instance of a sub-process has its own data, and a completion condition can count', async () => {
    const loop = multi(
      '',
      '<loopCardinality>3</loopCardinality><completionCondition>numberOfCompletedInstances = 2</completionCondition>',
    );
    const xml = P(
      `<subProcess id="sub">${loop}${nodes('task', 'a b')}${flows('a>b')}</subProcess>`,
      flows('s>sub'),
    );
    const parley = await parleyOn(xml, {
      handlers: { P: { b: ({ data, index }) => ({ seen: [data.n, index] }) } },
    });
    const { id, open } = await parley.start('P');
    await parley.complete(id, open[2]!.id, { output: { n: 'c' } });
    const run = await parley.complete(id, open[0]!.id, { output: { n: 'a' } });
    expect(run.output).toEqual({ sub: [{ n: 'a', seen: ['a', 0] }, null, { n: 'c', seen: ['c', 2] }] });
  });

  test('where the diagram names no items, they are asked for or bound; too many are refused', async () => {
    const xml = P(`<task id="a">${multi('', '')}</task>`, flows('s>a'));
    const parley = await parleyOn(xml);
    const { id } = await parley.start('P');
    await expect(parley.complete(id, 'a', { output: { items: 1e9 } })).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
    });
    expect((await parley.complete(id, 'a', { output: { items: ['x'] } })).open).toMatchObject([
      { item: 'x', index: 0 },
    ]);
    expect(
      (await (await parleyOn(xml, { handlers: { P: { a: { items: () => [] } } } })).start('P')).output,
    ).toEqual({ a: [] });
  });

  test('a standard loop can test first, stops at its maximum, and asks when it has no condition', async () => {
    const turns = async (attributes: string, inside: string) => {
      const xml = P(
        `<task id="a"><standardLoopCharacteristics ${attributes}>${inside}</standardLoopCharacteristics></task>`,
        flows('s>a'),
      );
      return (
        await parleyOn(xml, { handlers: { P: { a: ({ data }) => ({ n: Number(data.n) + 1 }) } } })
      ).start('P', { input: { n: 0 } });
    };
    expect((await turns('testBefore="true"', '<loopCondition>false</loopCondition>')).output).toEqual({
      n: 0,
    });
    expect((await turns('', '<loopCondition>false</loopCondition>')).output).toEqual({ n: 1 });
    expect((await turns('loopMaximum="4"', '<loopCondition>true</loopCondition>')).output).toEqual({ n: 4 });
    expect((await turns('', '')).open).toMatchObject([
      { kind: 'choice', branches: [{ name: 'yes' }, { name: 'no' }] },
    ]);
  });
});
