import { expect, test } from 'vitest';
import { findingsIn } from '../check/findings.ts';
import { flows, parleyOn } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { assign, link, specification } from './associations.ts';
import { drawn, extensions, node, script, zeebe } from './drawing.ts';

const savedBy = (exporter: string, xml: string) =>
  xml.replace('<definitions ', `<definitions exporter="${exporter}" `);

async function warningsOf(xml: string) {
  const findings = await findingsIn({ diagrams: [scratch({ 'test.bpmn': xml })] });
  return findings.filter(({ rule }) => rule === 'no-effect').map(({ message }) => message);
}

function assigning(sources: Record<string, string>) {
  const links = Object.entries(sources).map(([name, from]) =>
    link('Input', '', `_${name}`, assign(from, name)),
  );
  return drawn([
    '<property id="Customer" name="customer"/>',
    node('task A', specification(Object.keys(sources), []), ...links),
    flows('S>A'),
  ]);
}

async function inputsOf(xml: string) {
  const input = { customer: { name: 'Acme' }, order: { id: 7 } };
  return (await (await parleyOn(xml)).start('P', { input })).open[0]!.inputs;
}

test('an unmarked "from" is a property, a number, or text that is named if it looks computed', async () => {
  const xml = assigning({
    who: 'customer.name',
    n: '5',
    on: 'true',
    code: '007',
    id: 'order.id',
    sum: 'a + b',
  });
  expect(await inputsOf(xml)).toEqual({
    who: 'Acme',
    n: 5,
    on: true,
    code: '007',
    id: 'order.id',
    sum: 'a + b',
  });
  expect(await warningsOf(xml)).toEqual([
    expect.stringContaining('"order.id" of its data association is taken as text'),
    expect.stringContaining('"a + b" of its data association is taken as text'),
  ]);
});

test('in jBPM, an unmarked "from" is always text', async () => {
  const sources = { task: 'customer', type: 'org.acme.Order', n: '5' };
  const xml = savedBy('jBPM Process Modeler', assigning(sources));
  expect([await inputsOf(xml), await warningsOf(xml)]).toEqual([sources, []]);
});

test('an association with an end that is not declared is named', async () => {
  const xml = drawn([node('task A', specification(['n'], []), link('Input', 'total', '_n')), flows('S>A')]);
  expect(await warningsOf(xml)).toEqual([expect.stringContaining('names "total", which is no element')]);
});

test.for([
  ['Flowable', '<inputDataItem name="n"/><outputDataItem name="twice"/>'],
  ['SpiffWorkflow', '<inputDataItem id="n" name="A number"/><outputDataItem id="twice" name="Its double"/>'],
] as const)("a loop's references may name variables, as in %s", async ([exporter, items]) => {
  const loop = `<multiInstanceLoopCharacteristics><loopDataInputRef>numbers</loopDataInputRef>
    <loopDataOutputRef>doubles</loopDataOutputRef>${items}</multiInstanceLoopCharacteristics>`;
  const parley = await parleyOn(
    savedBy(exporter, drawn([script('A', 'twice', '=n * 2', loop), flows('S>A')])),
  );
  const run = await parley.start('P', { input: { numbers: [1, 2] } });
  expect(run.output).toMatchObject({ doubles: [2, 4] });
});

test("a condition's language is not called unknown where xsi:type is left out", async () => {
  const xml = drawn([
    node('task A'),
    flows('S>A'),
    node('endEvent E'),
    node(
      'sequenceFlow F sourceRef="A" targetRef="E"',
      '<conditionExpression language="feel">ok</conditionExpression>',
    ),
  ]);
  expect(await warningsOf(xml)).toEqual([]);
});

test("a connector's header that was left empty is not named", async () => {
  const headers = [
    zeebe('header', { key: 'resultVariable' }),
    zeebe('header', { key: 'retryBackoff', value: 'PT0S' }),
  ];
  const xml = drawn([node('task A', extensions(node('zeebe:taskHeaders H', ...headers))), flows('S>A')]);
  expect(await warningsOf(xml)).toEqual([
    expect.stringContaining('with "retryBackoff": no worker is given them'),
  ]);
});
