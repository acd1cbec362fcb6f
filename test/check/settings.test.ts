import type { ParleyOptions } from 'parley-bpmn';
import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { catching, timer } from '../engine/drawing.ts';
import { definitions, flow, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { startInFirstFormat } from '../support/first-format.ts';
import { scratch } from '../support/scratch.ts';
import { ends, findingsIn } from './findings.ts';

const namespaces = {
  z: 'http://camunda.org/schema/zeebe/1.0',
  c: 'http://camunda.org/schema/1.0/bpmn',
  f: 'http://flowable.org/bpmn',
  o: 'http://operaton.org/schema/1.0/bpmn',
  s: 'http://spiffworkflow.org/bpmn/schema/1.0/core',
  d: 'http://www.jboss.org/drools',
  other: 'http://www.signavio.com',
};

/** A file with the process `P`, which declares the namespaces that it uses. */
function file(body: string, { roots = '', attributes = '' } = {}) {
  const used = Object.entries(namespaces).filter(([prefix]) => RegExp(`[< ]${prefix}:`).test(body + roots));
  const declared = used.map(([prefix, uri]) => `xmlns:${prefix}="${uri}"`).join(' ');
  return definitions(process('P', body), roots).replace('<definitions ', `$&${declared} ${attributes} `);
}
const extended = (tag: string, inner: string, attributes = '') =>
  `<${tag} id="a" ${attributes}><extensionElements>${inner}</extensionElements></${tag}>`;
const looped = (attributes: string, inner = '') =>
  `<task id="a"><multiInstanceLoopCharacteristics ${attributes}>${inner}</multiInstanceLoopCharacteristics></task>`;
const headers = (key: string) => `<z:taskHeaders><z:header key="${key}" value="x"/></z:taskHeaders>`;
const call = (inner: string) => extended('callActivity', inner, 'calledElement="P"');

const findings = (xml: string, options: ParleyOptions = {}) =>
  findingsIn({ diagrams: [scratch({ 'p.bpmn': xml })], ...options });

/** What `check` names, as `element message`. A load has to warn of the same. */
async function named(xml: string, options: ParleyOptions = {}) {
  const lines: string[] = [];
  const logger = pino({}, { write: (line) => void lines.push(JSON.parse(line).msg) });
  await parleyOn(xml, { ...options, logger });
  const found = (await findings(xml, options))
    .filter(({ rule }) => rule === 'no-effect')
    .map(({ element, message }) => `${element}: ${message}`);
  expect(lines.map((line) => line.replace(/^\S+ /, ''))).toEqual(found);
  return found;
}

const handler = { handlers: { P: { a() {} } } };
const naming = (words: string) => [expect.stringContaining(words)];

test.for<[string, string, ParleyOptions]>([
  [extended('serviceTask', '<z:taskDefinition type="io.camunda:http-json:1"/>'), 'connectors', handler],
  [extended('serviceTask', headers('url')), 'a: z:taskHeaders with "url"', handler],
  [
    extended('serviceTask', '<z:taskDefinition type="pay" retries="5"/>'),
    'retries',
    { policy: { attempts: 5 } },
  ],
  ['<serviceTask id="a" c:class="shop.Charge"/>', 'c:class "shop.Charge": it is never run. Bind a', handler],
  ['<serviceTask id="a" o:delegateExpression="${pay}"/>', 'o:delegateExpression', handler],
  ['<serviceTask id="a" f:type="mail"/>', 'f:type "mail"', handler],
  ['<scriptTask id="a"><script>x = 1</script></scriptTask>', 'script "x = 1"', handler],
  ['<task id="a" d:taskName="Rest"/>', 'd:taskName', handler],
  [extended('serviceTask', '<s:serviceTaskOperator id="http/Get"/>'), 'serviceTaskOperator', handler],
  [call('<c:in source="x" target="y"/>'), 'input', { handlers: { P: { a: { input: () => ({}) } } } }],
  [looped('c:collection="${shop.orders()}"'), 'Bind items', { handlers: { P: { a: { items: () => [] } } } }],
  [
    looped('', '<loopCardinality>${n}</loopCardinality>'),
    'in JUEL',
    { handlers: { P: { a: { items: () => 1 } } } },
  ],
])('%s is named until something takes its place', async ([step, words, options]) => {
  expect(await named(file(step))).toEqual(naming(words));
  expect(await named(file(step), options)).toEqual([]);
});

test.for([
  [extended('serviceTask', headers('resultExpression')), 'resultExpression'],
  [
    extended('task', '<z:executionListeners><z:executionListener type="log"/></z:executionListeners>'),
    '"log"',
  ],
  [extended('userTask', '<c:taskListener event="create" class="X"/>'), 'taskListener'],
  [extended('task', '<c:failedJobRetryTimeCycle>R3/PT5M</c:failedJobRetryTimeCycle>'), 'attempts'],
  [
    extended('task', '<c:inputOutput><c:inputParameter name="x">1</c:inputParameter></c:inputOutput>'),
    'mappings',
  ],
  [extended('task', '<s:postScript>ok = True</s:postScript>'), 'postScript'],
  [extended('task', '<d:onEntry-script><d:script>go();</d:script></d:onEntry-script>'), 'onEntry-script'],
  ['<userTask id="a" f:assignee="${directory.managerOf(owner)}"/>', 'not enforced'],
  ['<userTask id="a" f:skipExpression="${skip}"/>', 'never skipped'],
  ['<callActivity id="a" calledElement="P" d:waitForCompletion="false"/>', 'always waited for'],
  [`<task id="a" f:async="true"/>${catching('t', timer('Cycle', 'R3/P1D/2031-01-01'))}`, 'counts back'],
  [looped('behavior="One"'), 'behavior "One"'],
  [extended('task', '<z:novelty/>'), 'z:novelty: Parley does not know'],
  [
    extended('callActivity', '<z:calledElement processId="P" novelty="1"/>'),
    'novelty "1": Parley does not know',
  ],
  ['<task id="a" c:novelty="on"/>', 'c:novelty "on": Parley does not know'],
])('%s is named even with a handler', async ([step, words]) => {
  expect(await named(file(step!), handler)).toEqual(naming(words!));
});

test.for([
  extended('serviceTask', '<z:taskDefinition type="pay"/><z:taskHeaders/><z:properties/>'),
  extended('task', '<z:ioMapping><z:input source="=x" target="y"/></z:ioMapping>'),
  extended('userTask', '<z:userTask/><z:formDefinition formId="x"/><z:assignmentDefinition/>'),
  extended('task', '<s:preScript/><s:instructionsForEndUser>Read it</s:instructionsForEndUser>'),
  extended('task', '<d:metaData name="elementname"><d:metaValue>A</d:metaValue></d:metaData>'),
  extended('task', '<d:onExit-script scriptFormat="java"><d:script/></d:onExit-script>'),
  extended('task', '<other:metaData key="color"/>', 'other:shape="round"'),
  '<serviceTask id="a" c:type="external" c:topic="pay" c:asyncBefore="true" c:exclusive="false"/>',
  '<userTask id="a" c:assignee="" f:triggerable="false" d:taskName="Review"><potentialOwner/></userTask>',
  call('<c:in variables="all"/><c:in source="x" target="x"/>'),
  '<adHocSubProcess id="a"><extensionElements><z:adHoc activeElementsCollection="=todo" outputCollection="done" outputElement="=x"/></extensionElements><task id="b" startQuantity="0"/></adHocSubProcess>',
  looped('behavior="All" c:collection="${orders}" c:elementVariable="order"'),
])('%s loses nothing, and is not named', async (step) => {
  expect(await named(file(step))).toEqual([]);
});

test('a setting is found on a flow, inside a sub-process and beside the process', async () => {
  const listener = '<extensionElements><c:executionListener class="X"/></extensionElements>';
  const inner = `${ends}<sequenceFlow id="f" sourceRef="s" targetRef="e">${listener}</sequenceFlow>`;
  const roots =
    '<message id="m"><extensionElements><s:messagePayload>x</s:messagePayload></extensionElements></message>';
  const found = await named(file(`<subProcess id="sub">${inner}</subProcess>`, { roots }));
  expect(found.map((line) => line.split(': ', 2).join(' '))).toEqual([
    'f c:executionListener',
    'm s:messagePayload',
  ]);
});

test('a name that is an expression is named, unless it is computed', async () => {
  const roots =
    '<signal id="g" name="=kind"/><message id="m" name="paid-${id}"/><error id="x" errorCode="=code"/>';
  expect(await named(file(ends, { roots }))).toEqual([...naming('g: name "=kind"'), ...naming('m: name')]);
});

test("a global task's script is named while a call to it is unbound", async () => {
  const roots = '<globalScriptTask id="g"><script>x = 1</script></globalScriptTask>';
  const xml = file('<callActivity id="a" calledElement="g"/>', { roots });
  expect(await named(xml)).toEqual(naming('g: script "x = 1": it is never run'));
  expect(await named(xml, handler)).toEqual([]);
});

describe('a condition', () => {
  const forSpiff = `xmlns:s="${namespaces.s}"`;
  const inXPath = 'expressionLanguage="http://www.w3.org/1999/XPath"';
  const choosing = (when: string, attributes: string) =>
    file(
      `${nodes('startEvent', 's')}${nodes('task', 'a')}<exclusiveGateway id="g" default="g_no"/>
      ${nodes('endEvent', 'yes no')}${flows('s>a>g>no')}${flow('g', 'yes', { when })}`,
      { attributes },
    );
  const output = { total: 7, items: [9, 1], note: '${x} == $y' };

  test.for<[string, string, string, string?]>([
    ['items[1] > 5', forSpiff, 'waiting', 'in Python: it is not evaluated'],
    ['not total', forSpiff, 'waiting', 'in Python'],
    ['total == 7', 'exporter="SpiffWorkflow"', 'waiting', 'in Python'],
    ['total > 5', forSpiff, 'yes', 'in Python: it is evaluated as FEEL'],
    ['=items[1] > 5', forSpiff, 'yes'],
    ['return total > 5;', 'exporter="jBPM Process Modeler"', 'waiting', 'in Java'],
    ['${total > 5}', '', 'waiting', 'in JUEL'],
    ['${total > 5}', inXPath, 'waiting', 'in JUEL'],
    ["bpmn:getDataObject('total') > 5", '', 'waiting', 'in XPath'],
    ['$total > 5', '', 'waiting', 'in XPath'],
    ['total > 5', inXPath, 'waiting', 'in XPath'],
    ['total > 5', 'expressionLanguage="javascript"', 'waiting', 'in javascript'],
    ['the order is large', inXPath, 'waiting'],
    ['=total > 5', inXPath, 'yes'],
    ['items[1] > 5', '', 'yes'],
    ['note = "${x} == $y"', '', 'yes'],
  ])('%s, with %s', async ([when, attributes, outcome, words]) => {
    const xml = choosing(when, attributes);
    expect(await named(xml)).toEqual(words ? naming(words) : []);
    expect(await named(xml, { judges: { P: { g: () => 'yes' } } })).toEqual([]);
    const parley = await parleyOn(xml, { logger: pino({ level: 'silent' }) });
    const run = await parley.complete((await parley.start('P')).id, 'a', { output });
    expect(run.end ?? run.status).toBe(outcome);
  });

  test('in Python is still read as FEEL by a run of format 1', async () => {
    const parley = await parleyOn(choosing('items[1] > 5', forSpiff), { logger: pino({ level: 'silent' }) });
    const { id } = await startInFirstFormat(parley, 'a');
    expect((await parley.complete(id, 'a', { output })).end).toBe('yes');
  });
});

describe('faults', () => {
  const errorsIn = async (xml: string, options?: ParleyOptions) =>
    (await findings(xml, options))
      .filter(({ severity }) => severity === 'error')
      .map(({ element, message }) => `${element}: ${message}`);

  test.for([
    ['sourceRef="g"', 'but its target is loose'],
    ['sourceRef="" targetRef="e"', 'but its source is loose'],
    ['', 'but its source is loose and its target is loose'],
    ['sourceRef="g" targetRef="ee"', 'expected targetRef to name an element of this file, but found "ee"'],
    ['sourceRef="g" targetRef="data"', 'its target "data" is a dataObject'],
    ['sourceRef="inner" targetRef="e"', 'its source "inner" is in "sub"'],
  ])('a flow with %j is one fault, which says which end is wrong', async ([attributes, words]) => {
    const others =
      '<exclusiveGateway id="g" default="f"/><dataObject id="data"/><subProcess id="sub"><task id="inner"/></subProcess>';
    const xml = file(`${ends}${others}<sequenceFlow id="f" ${attributes}/>`);
    expect(await errorsIn(xml)).toEqual(naming(words!));
  });

  test('a refused element brings no fault about what is in it or bound to it', async () => {
    const cancel = '<cancelEventDefinition/>';
    const body = `<transaction id="t"><task id="a"/><endEvent id="undo">${cancel}</endEvent>${flows('a>undo')}</transaction>
      <boundaryEvent id="b" attachedToRef="t">${cancel}</boundaryEvent><complexGateway id="g"/>`;
    const roots =
      '<choreography id="dance"><choreographyTask id="x"/><sequenceFlow id="f" targetRef="y"/></choreography>';
    const errors = await errorsIn(file(body, { roots }), { ...handler, judges: { P: { g: () => [] } } });
    expect(errors.map((line) => line.split('.')[0])).toEqual([
      't: transaction is not supported',
      'g: complexGateway is not supported',
      'dance: choreography is not supported',
    ]);
  });

  test('documentation inside an extension is none', async () => {
    const roots =
      '<extension mustUnderstand="false"><documentation>made by a tool</documentation></extension>';
    expect(await named(file(ends, { roots }))).toEqual([]);
  });
});
