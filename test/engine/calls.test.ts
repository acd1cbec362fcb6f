import type { Context } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { definitions, flow, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const line = (id: string, step: string, more = '') =>
  process(
    id,
    `<startEvent id="${id}_s"/><endEvent id="${id}_e"/>`,
    step,
    more,
    flows(`${id}_s>${/id="(\w+)"/.exec(step)![1]}>${id}_e`),
  );
const call = (callee: string, inside = '') =>
  `<callActivity id="to_${callee}" name="Call ${callee}" calledElement="${callee}">${inside}</callActivity>`;

test('calls cross files and folders, and bindings are per process', async () => {
  const lanes = '<laneSet><lane id="l" name="Release"><flowNodeRef>to_mid</flowNodeRef></lane></laneSet>';
  const folder = scratch({
    'top.bpmn': definitions(line('top', call('mid'), lanes)),
    'deeper down/mid.bpmn': definitions(
      line('mid', '<task id="work"/>', call('leaf') + flow('work', 'to_leaf')),
    ),
    'deeper down/still/leaf.bpmn': definitions(line('leaf', '<task id="work"/>')),
  });
  const handlers = {
    mid: { work: () => ({ by: 'mid' }) },
    leaf: {
      work: ({ callers }: Context) => ({ by: 'leaf', callers }),
      leaf_e: ({ data }: Context) => ({ by: data.by, callers: data.callers }),
    },
  };
  const run = await (await parleyWith({ diagrams: [folder], handlers })).start('top', { input: { n: 1 } });
  const callers = [
    { process: 'top', processName: 'top', element: 'to_mid', name: 'Call mid', lane: 'Release' },
    { process: 'mid', processName: 'mid', element: 'to_leaf', name: 'Call leaf' },
  ];
  expect(run.output).toEqual({
    n: 1,
    to_mid: {
      end: 'mid_e',
      output: { n: 1, by: 'mid', to_leaf: { end: 'leaf_e', output: { by: 'leaf', callers } } },
    },
  });
});

const pair = definitions(line('top', call('leaf')), line('leaf', '<task id="work"/>'));

test("a callee's input is cut down to its schema, or supplied by a function, and checked", async () => {
  const schemas = {
    leaf: {
      input: {
        type: 'object',
        required: ['a'],
        properties: { a: { type: 'number' }, c: { type: 'string' } },
      },
    },
  };
  const leaf = { work: () => ({}) };
  const outcome = async (input: object, top = {}) =>
    (await parleyOn(pair, { schemas, handlers: { leaf, top } })).start('top', { input });
  expect((await outcome({ a: 1, b: 2 })).output).toEqual({
    a: 1,
    b: 2,
    to_leaf: { end: 'leaf_e', output: { a: 1 } },
  });
  expect(
    (await outcome({ b: 2 }, { to_leaf: { input: ({ data }: Context) => ({ a: data.b }) } })).output,
  ).toMatchObject({ to_leaf: { output: { a: 2 } } });
  expect((await outcome({ a: 1, c: null })).status).toBe('ended');
  expect((await outcome({ b: 2 })).error).toMatchObject({
    code: 'INVALID_INPUT',
    element: 'to_leaf',
    message: expect.stringContaining('a: expected a number'),
  });
});

test('a missing callee is refused with near names, unless it is stood in for or set to wait', async () => {
  const xml = definitions(line('top', call('laef')), line('leaf', '<task id="work"/>'));
  await expect(parleyOn(xml)).rejects.toMatchObject({
    code: 'MISSING_CALLEE',
    message: expect.stringMatching(/test\.bpmn:5 to_laef: .*Did you mean "leaf"\?/),
  });
  for (const [returned, result] of [
    [{ ok: true }, { output: { ok: true } }],
    [
      { end: 'done', output: 1 },
      { end: 'done', output: 1 },
    ],
  ]) {
    const parley = await parleyOn(xml, { handlers: { top: { to_laef: () => returned } } });
    expect((await parley.start('top')).output).toEqual({ to_laef: result });
  }
  const parley = await parleyOn(xml, { missingCalls: 'wait' });
  const run = await parley.start('top');
  expect((await parley.complete(run.id, 'to_laef', { output: { ok: true } })).output).toEqual({ ok: true });
});

test('a call to a global task is a task, with its documentation', async () => {
  const folder = scratch({
    'top.bpmn': definitions(line('top', call('sign'))),
    'tasks.bpmn': definitions(
      '<globalUserTask id="sign" name="Sign"><documentation>In ink.</documentation></globalUserTask>',
    ),
  });
  const run = await (await parleyWith({ diagrams: [folder] })).start('top');
  expect(run.open).toMatchObject([{ kind: 'task', element: 'to_sign', documentation: 'In ink.' }]);
});

test('parallel calls to one process have requests of their own, and each gets its item', async () => {
  const each =
    '<multiInstanceLoopCharacteristics><loopCardinality>=hosts</loopCardinality></multiInstanceLoopCharacteristics>';
  const schemas = { leaf: { input: { properties: { item: {} } } } };
  const parley = await parleyOn(
    definitions(line('top', call('leaf', each)), line('leaf', '<task id="work"/>')),
    { schemas },
  );
  const run = await parley.start('top', { input: { hosts: ['a', 'b'] } });
  expect(run.open.map(({ id }) => id)).toEqual(['to_leaf:1/work:1', 'to_leaf:2/work:1']);
  await expect(parley.complete(run.id, 'work')).rejects.toThrow('several requests fit');
  await parley.complete(run.id, run.open[1]!.id, { output: { order: 1 } });
  const { output } = await parley.complete(run.id, run.open[0]!.id, { output: { order: 2 } });
  expect(output).toMatchObject({
    to_leaf: [{ output: { item: 'a', order: 2 } }, { output: { item: 'b', order: 1 } }],
  });
});

test('recursion works, and runaway recursion is stopped', async () => {
  const xml = definitions(
    process(
      'down',
      nodes('startEvent', 's'),
      nodes('exclusiveGateway', 'more'),
      nodes('endEvent', 'e'),
      call('down'),
      flows('s>more', 'to_down>e'),
      flow('more', 'to_down', { when: 'n != 0' }),
      flow('more', 'e'),
    ),
  );
  const handlers = {
    down: { to_down: { input: ({ data }: Context<{ n: number }>) => ({ n: data.n - 1 }) }, e: () => ({}) },
  };
  const parley = await parleyOn(xml, { handlers });
  expect((await parley.start('down', { input: { n: 150 } })).status).toBe('ended');
  const { error } = await parley.start('down', { input: { n: -1 } });
  expect(error).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringMatching(/limit of 200.*\n {2}called from down to_down/),
  });
});

test("a callee sees earlier calls' results, but does not give them back", async () => {
  const ids = Array.from({ length: 40 }, (_, index) => `c${index}`);
  const calls = ids.map((id) => `<callActivity id="${id}" calledElement="leaf"/>`);
  const xml = definitions(process('top', ...calls, flows(ids.join('>'))), line('leaf', '<task id="work"/>'));
  const work = ({ data }: Context) => ({ sawFirst: 'c0' in data });
  const run = await (await parleyOn(xml, { handlers: { leaf: { work } } })).start('top', { input: { n: 1 } });
  expect(run.output).toEqual({
    n: 1,
    ...Object.fromEntries(ids.map((id) => [id, { end: 'leaf_e', output: { n: 1, sawFirst: id !== 'c0' } }])),
  });
});
