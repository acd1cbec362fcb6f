import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { openSteps } from '../semantics/suite.ts';
import { flow, flows, nodes, parleyOn } from '../support/diagram.ts';
import { P } from './drawing.ts';

const logger = pino({ level: 'silent' });
const started = async (xml: string) => (await parleyOn(xml, { logger })).start('P', { input: { x: false } });
const blank = (from: string, to: string) =>
  `<sequenceFlow id="${from}_${to}" sourceRef="${from}" targetRef="${to}"><conditionExpression xsi:type="tFormalExpression"/></sequenceFlow>`;

describe('a decision that is drawn but not written is asked, not guessed', () => {
  test.each([
    ['empty conditions out of a task', '<task id="a"/>', blank('a', 'b') + blank('a', 'c')],
    ['an empty condition and a default', '<task id="a" default="a_c"/>', blank('a', 'b') + flow('a', 'c')],
    ['a default beside no condition', '<task id="a" default="a_c"/>', flows('a>b', 'a>c')],
    [
      'an empty one beside FEEL',
      '<inclusiveGateway id="a"/>',
      blank('a', 'b') + flow('a', 'c', { when: 'x' }),
    ],
  ])('%s', async (_, node, ways) => {
    const handlers = node.startsWith('<task') ? { P: { a: () => ({}) } } : {};
    const parley = await parleyOn(P(node, nodes('task', 'b c'), flows('s>a'), ways), { handlers });
    const run = await parley.start('P', { input: { x: false } });
    expect(run.open).toMatchObject([{ kind: 'choice', branches: [{ target: 'b' }, { target: 'c' }] }]);
    expect(openSteps(await parley.complete(run.id, 'a', { choice: 'c' }))).toEqual(['c']);
  });

  test('but an empty condition means nothing on the only way out, or out of a parallel gateway', async () => {
    const body = [nodes('exclusiveGateway', 'a'), nodes('parallelGateway', 'b'), nodes('task', 'c d')];
    const run = await started(P(...body, blank('s', 'a'), blank('a', 'b'), blank('b', 'c'), blank('b', 'd')));
    expect(openSteps(run)).toEqual(['c', 'd']);
  });
});

test.each([
  [
    'a loop whose maximum was left at 0',
    '<task id="a"><standardLoopCharacteristics loopMaximum="0"/></task>',
  ],
  ['a sub-process that holds only data', '<subProcess id="a"><dataObject id="d"/></subProcess>'],
  [
    "a vendor's own flags, ids and references",
    `<task id="a"><extensionElements><v:field xmlns:v="urn:v" id="a" isRequired="yes" isNull="" default="1: no">
    <Grid spacing="15"/><v:source>a b</v:source></v:field></extensionElements></task>`,
  ],
  [
    'data and resources',
    `<userTask id="a"><ioSpecification><dataInput id="i"/><inputSet><dataInputRefs>i</dataInputRefs></inputSet><outputSet/></ioSpecification>
    <dataInputAssociation><sourceRef>gone</sourceRef><targetRef>i</targetRef></dataInputAssociation>
    <potentialOwner><resourceRef>h:gone</resourceRef></potentialOwner></userTask>`,
  ],
])('a step with %s waits', async (_, step) => {
  expect((await started(P(step, flows('s>a')))).open).toMatchObject([{ kind: 'task', element: 'a' }]);
});

test('markup in documentation gives its text', async () => {
  const note = '<documentation>Check <b>every</b> line.<br/>Then sign.</documentation>';
  const run = await started(P(`<task id="a">${note}</task>`, flows('s>a')));
  expect(run.open[0]!.documentation).toBe('Check every line.\nThen sign.');
});

describe('ids', () => {
  test('that differ stay apart', async () => {
    const ids = ['1a', '_1a', '_x_1a', 'a b', 'a_20_b', '_x_a_20_b'];
    const steps = ids.map(
      (id, index) => `<task id="${id}"/><sequenceFlow id="f${index}:1" sourceRef="s" targetRef="${id}"/>`,
    );
    expect(openSteps(await started(P(...steps)))).toEqual(ids.toSorted());
  });

  test.each(['a/b', 'a:b', 'a~items'])(
    '%s, which would read as a path to a request, is refused',
    async (id) => {
      await expect(parleyOn(P(`<task id="${id}"/>`, flow('s', id)))).rejects.toThrow(
        `:5 ${id}: expected an id`,
      );
    },
  );

  test('of preconditions are shown as written', async () => {
    const step =
      '<task id="a"><extensionElements><h:precondition id="1: read it"/></extensionElements></task>';
    expect((await started(P(step, flows('s>a')))).open[0]!.preconditions).toMatchObject([
      { id: '1: read it' },
    ]);
  });
});

test.each([
  ['<task id="a" name=Check/>', 'expected an attribute such as name="value", but found "name=Check"'],
  [
    '<sequenceFlow sourceRef="s" targetRef="s" conditionExpression="x"/>',
    'expected conditionExpression to be an element',
  ],
  ['<task id="a" name="x" name="y"/>', 'expected "name" once'],
  ['<task id="a" camunda:async="true"/>', 'expected an xmlns for the prefix of "camunda:async"'],
])('%s is refused with its line', async (step, says) => {
  await expect(parleyOn(P(step))).rejects.toThrow(`:5: ${says}`);
});

test('warnings cover the mappings of a call, and many are counted', async () => {
  const lines: string[] = [];
  const call = `<callActivity id="c" calledElement="P"><extensionElements><c:out xmlns:c="http://camunda.org/schema/1.0/bpmn" variables="all"/></extensionElements></callActivity>`;
  const log = pino({}, { write: (line) => void lines.push(JSON.parse(line).msg) });
  await parleyOn(P(call), { logger: log });
  expect(lines.splice(0)).toEqual([expect.stringContaining('mappings are ignored')]);
  await parleyOn(P(...Array.from({ length: 500 }, (_, n) => `<task id="a${n}" nmae="x"/>`)), { logger: log });
  expect(lines.slice(20)).toEqual(['…and 480 more.']);
});
