import { join } from 'node:path';
import { explore, replay } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { virtualClock } from '../../engine/runtime/offline/virtual-clock.ts';
import { playMoves } from '../../engine/tools/moves/play-moves.ts';
import { redact } from '../../engine/tools/replay/redact.ts';
import { findingsIn } from '../check/findings.ts';
import { flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { drawn, extensions, forEach, io, node, script, yesIf, zeebe } from './drawing.ts';

const folderOf = (xml: string) => [scratch({ 'test.bpmn': xml })];
const callTo = (processId: string) =>
  node('callActivity A', extensions(zeebe('calledElement', { processId })));
const catchAll = (mapping = '') =>
  node('boundaryEvent B attachedToRef="A"', mapping, '<errorEventDefinition/>');
const scaled = (source: string) =>
  drawn([node('task A', io({}, { total: source })), nodes('task', 'Next'), flows('S>A>Next')]);

describe('check', () => {
  const xml = drawn(
    [
      node(
        'task Mapped',
        io({ a: '=1 +', fine: '1 +' }, { b: '=(2' }),
        forEach({ inputCollection: '=x', outputCollection: 'y', outputElement: '=[3' }),
      ),
      script('Script', 'z', '=if 4'),
      callTo('=5 *'),
      node(
        'task Linked',
        '<property id="In"/><dataInputAssociation><targetRef>In</targetRef><transformation>6 /</transformation></dataInputAssociation>',
      ),
      node('endEvent E', '<errorEventDefinition errorRef="Any"/>'),
      flows('S>Mapped>Script>A>Linked>E'),
    ],
    '<error id="Any" errorCode="=7 -"/>',
  );
  const found = async (rule: string, handlers = {}) =>
    (await findingsIn({ diagrams: folderOf(xml), handlers }))
      .filter((finding) => finding.rule === rule)
      .map(({ element, message }) => `${element} ${/"(.*?)"/.exec(message)![1]}`);

  test('finds FEEL that does not parse, wherever data is computed', async () => {
    expect(await found('feel-syntax')).toEqual([
      'Mapped 1 +',
      'Mapped (2',
      'Mapped [3',
      'Script if 4',
      'A 5 *',
      'Linked 6 /',
      'E 7 -',
    ]);
  });

  test('passes over what a handler replaces', async () => {
    expect(await found('feel-syntax', { P: { Script() {}, A() {}, Mapped() {} } })).toEqual([
      'Mapped 1 +',
      'Mapped (2',
      'Mapped [3',
      'Linked 6 /',
      'E 7 -',
    ]);
  });

  test('asks for no handler at a script or a computed call', async () => {
    const findings = await findingsIn({ diagrams: folderOf(xml), missingCalls: 'wait' });
    expect(findings.find(({ rule }) => rule === 'unbound-step')!.message).toMatch(
      /2 steps .*"Mapped" and "Linked"/,
    );
  });

  test.for([
    ['how', []],
    ['other', [expect.stringContaining('Map A.end')]],
  ] as const)(
    "follows a discussion's end through a mapping, to a gateway on %s",
    async ([name, expected]) => {
      const ask = node(
        'callActivity A calledElement="Process_HumanAgentDiscussion"',
        io({}, { how: '=A.end' }),
      );
      const findings = await findingsIn({
        diagrams: folderOf(drawn([ask, flows('S>A'), yesIf('A', `${name} = "x"`)])),
      });
      expect(findings.filter(({ rule }) => rule === 'ignored-end').map(({ message }) => message)).toEqual(
        expected,
      );
    },
  );

  test.for([
    [node('exclusiveGateway X', io({}, { a: '=1' })), 'the mappings of a gateway are ignored'],
    [
      nodes('task', 'A') + catchAll(io({ a: '=1' })),
      'the input mappings of a start or boundary event are ignored',
    ],
    [
      node(
        'task X',
        '<property id="In"/><dataInputAssociation><targetRef>In</targetRef><transformation>${a + b}</transformation></dataInputAssociation>',
      ),
      'the transformation "${a + b}"',
    ],
    [
      node(
        'task X',
        `<property id="In"/><dataInputAssociation><targetRef>In</targetRef><assignment><from>getDataObject('a')</from><to>In</to></assignment></dataInputAssociation>`,
      ),
      'the "from"',
    ],
  ])('names what is ignored: %#', async ([element, says]) => {
    const findings = await findingsIn({ diagrams: folderOf(drawn([element!])) });
    expect(findings.map(({ message }) => message)).toContainEqual(expect.stringContaining(says!));
  });
});

test.for([
  [
    node('task A', io({ 'a..b': '=1' })),
    'expected the target of each input mapping to be a name such as "total" or "order.total", but found "a..b".',
  ],
  [node('task A', io({}, { 'xs[1]': '=1' })), 'but found "xs[1]"'],
  [node('task A', io({}, { '': '=1' })), 'expected the target of each output mapping'],
  [
    node(
      'callActivity A',
      extensions(zeebe('calledElement', { processId: 'P', propagateAllChildVariables: 'no' })),
    ),
    'expected propagateAllChildVariables to be "true" or "false", but found "no".',
  ],
  [
    nodes('task', 'A') + node('boundaryEvent B attachedToRef="A"', '<errorEventDefinition errorRef="Any"/>'),
    'expected an event that catches to have a fixed code',
  ],
])('what has no meaning is refused: %#', async ([element, says]) => {
  await expect(parleyOn(drawn([element!], '<error id="Any" errorCode="=why"/>'))).rejects.toThrow(says);
});

const ending = (id: string, end: string) =>
  process(
    id,
    nodes('startEvent', `${id}S`),
    script(`${id}Set`, 'way', `="${end}"`),
    flows(`${id}S>${id}Set`),
  );

test.for<[string, string]>([
  [
    'an output mapping',
    drawn([node('task A', io({}, { ok: '=response.status = 200' })), flows('S>A'), yesIf('A', 'ok')]),
  ],
  [
    'a chain of copies',
    drawn([
      node('task A', io({}, { 'order.size': '=n' })),
      script('Copy', 'm', '=order.size'),
      flows('S>A>Copy'),
      yesIf('Copy', 'm > 1000'),
    ]),
  ],
  ['a script', drawn([script('A', 'cost', '=price + 250'), flows('S>A'), yesIf('A', 'cost > 300')])],
  [
    'an output collection',
    drawn([
      node('task A', forEach({ inputCollection: '=[1, 2]', outputCollection: 'all', outputElement: '=x' })),
      flows('S>A'),
      yesIf('A', 'sum(all) < 100'),
    ]),
  ],
  [
    "an error's data",
    drawn([nodes('task', 'A'), catchAll(), flows('S>A'), yesIf('B', 'B.data.missing = 4')]),
  ],
  [
    "an error's mapped data",
    drawn([nodes('task', 'A'), catchAll(io({}, { lack: '=missing' })), flows('S>A'), yesIf('B', 'lack = 4')]),
  ],
  [
    'a computed callee',
    drawn([callTo('=kind'), flows('S>A'), yesIf('A', 'way = "Yes"')], ending('Q', 'Yes'), ending('R', 'No')),
  ],
])('explore steers a gateway through %s, with moves that get there', async ([, xml]) => {
  const diagrams = folderOf(xml);
  const { ends, findings, gaps } = await explore('P', { diagrams });
  expect({ findings, gaps }).toEqual({ findings: [], gaps: [] });
  expect(ends.map(({ end }) => end)).toEqual(expect.arrayContaining(['Yes', 'No']));
  const clock = virtualClock(0);
  const parley = await parleyWith({ diagrams, clock });
  for (const { end, moves } of ends) expect((await playMoves(parley, moves, { clock })).end).toBe(end);
});

test('a replay notices an edited mapping, and believes one that reads redacted data', async () => {
  const diagrams = folderOf(scaled('=price * 2'));
  const parley = await parleyWith({ diagrams });
  const { id } = await parley.start('P');
  await parley.complete(id, 'A', { output: { price: 5 } });
  const journal = await parley.journal(id);
  const [edited] = (await replay(journal, { diagrams: folderOf(scaled('=price * 3')) })).results;
  expect(edited!.difference!.message).toMatch(/10[^]*15/);
  expect((await replay(redact(journal, ['price']).entries, { diagrams })).results).toMatchObject([
    { outcome: 'same', unchecked: ['A, which reads redacted data'] },
  ]);
});

test('a fork at a mapped step maps the other answer', async () => {
  const parley = await parleyOn(scaled('=price * 2'));
  const { id } = await parley.start('P');
  await parley.complete(id, 'A', { output: { price: 5 } });
  const fork = await parley.fork(id, { at: 'A', output: { price: 6 } });
  expect((await parley.complete(fork.id, 'Next', {})).output).toEqual({ total: 12 });
});

test('a migration mends a mapping that failed, but does not rewrite one that has been applied', async () => {
  const store = join(scratch(), 'runs.db');
  const before = await parleyOn(scaled('=prize * 2'), { store });
  const [failed, passed] = [await before.start('P'), await before.start('P')];
  expect((await before.complete(failed.id, 'A', { output: { price: 5 } })).status).toBe('incident');
  await before.complete(passed.id, 'A', { output: { prize: 1, price: 5 } });

  const after = await parleyOn(scaled('=price * 2'), { store });
  expect(await after.migrate({ runs: [failed.id, passed.id] })).toMatchObject([
    { outcome: 'migrated' },
    { outcome: 'left' },
  ]);
  await after.retry(failed.id);
  expect((await after.complete(failed.id, 'Next', {})).output).toEqual({ total: 10 });
});

test('a run with a computed callee keeps the processes that it began with', async () => {
  const store = join(scratch(), 'runs.db');
  const body = [nodes('task', 'Name'), callTo('=kind'), flows('S>Name>A')];
  const diagrams = [
    scratch({
      'p.bpmn': drawn(body),
      'q.bpmn': drawn([], ending('Q', 'old')).replace('id="P"', 'id="Other"'),
    }),
  ];
  const { id } = await (await parleyWith({ diagrams, store })).start('P');
  const later = await parleyOn(drawn(body, ending('Q', 'new')), { store });
  expect((await later.complete(id, 'Name', { output: { kind: 'Q' } })).output).toMatchObject({ way: 'old' });
});

test('a script that grows the data for ever meets a limit', async () => {
  const parley = await parleyOn(drawn([script('A', 'text', '=text + text'), flows('S>A>A')]));
  const { error } = await parley.start('P', { input: { text: 'x' } });
  expect(error).toMatchObject({ code: 'LIMIT_EXCEEDED', element: 'A' });
});
