import { BpmnError, type Context, type ParleyOptions } from 'parley-bpmn';
import { explore, replay } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { ends, findingsIn, found, places } from '../check/findings.ts';
import { definitions, flow, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { boundary, P } from './drawing.ts';

const search = '<task id="search" name="Search the web"><documentation>Finds sources.</documentation></task>';
const until = (text: string) => `<completionCondition>${text}</completionCondition>`;
const zeebe = (attributes: string) =>
  `<extensionElements><z:adHoc xmlns:z="http://camunda.org/schema/zeebe/1.0" ${attributes}/></extensionElements>`;
const tools = (...inner: string[]) => `<adHocSubProcess id="tools">${inner.join('')}</adHocSubProcess>`;
const drawn = (...inner: string[]) => P(tools(...inner), nodes('endEvent', 'e'), flows('s>tools>e'));

async function started(inner: string[], options: ParleyOptions = {}, input = {}) {
  const parley = await parleyOn(drawn(...inner), options);
  const run = await parley.start('P', { input });
  const choose = (...choice: string[]) => parley.complete(run.id, 'tools', { choice });
  const finish = (step: string, output = {}) => parley.complete(run.id, step, { output });
  return { parley, run, choose, finish };
}

test('the choice shows the steps that nothing leads to, and how often each was chosen', async () => {
  const { run, choose, finish } = await started([
    search,
    nodes('task', 'write check'),
    flows('write>check'),
    until('done'),
  ]);
  const write = { id: 'write', name: 'write', target: 'write' };
  expect(run.open).toMatchObject([
    { id: 'tools:1', kind: 'choice', multiple: true, adHoc: true, condition: 'done' },
  ]);
  expect(run.open[0]!.branches).toEqual([
    { id: 'search', name: 'Search the web', target: 'search', documentation: 'Finds sources.' },
    write,
  ]);
  expect((await choose('search the WEB', 'search')).open).toMatchObject([{ element: 'search' }]);
  expect((await finish('search')).open).toMatchObject([
    { id: 'tools:2', branches: [{ timesChosen: 1 }, write] },
  ]);
  await expect(choose('check')).rejects.toMatchObject({ code: 'INVALID_CHOICE' });
  await expect(choose('wirte')).rejects.toThrow('Did you mean "write"?');
});

test('no choice at all is not the choice of none, and a keyed choice can be repeated', async () => {
  const { parley, run } = await started([search]);
  await expect(parley.complete(run.id, 'tools')).rejects.toMatchObject({ code: 'INVALID_CHOICE' });
  const keyed = (name: string) => parley.complete(run.id, 'tools', { choice: [name], key: 'k' });
  await keyed('search');
  expect((await keyed('Search the web')).open).toMatchObject([{ id: 'search:1' }]);
  await expect(keyed('other')).rejects.toMatchObject({ code: 'KEY_REUSED' });
});

describe('a judge', () => {
  const handlers = { P: { search: ({ data }: Context<any>) => ({ found: [...data.found, data.query] }) } };
  const tools = ({ data }: Context<any>) => ({
    choice: ['search'],
    output: { query: `q${data.found.length}` },
  });
  const options = { handlers, judges: { P: { tools } } };

  test('chooses, with data for the steps, while FEEL still says when it is enough', async () => {
    const { parley, run } = await started([search, until('count(found) = 2')], options, { found: [] });
    expect(run).toMatchObject({ end: 'e', output: { found: ['q0', 'q1'] } });
    expect((await replay(parley, { ...options, live: true })).results).toMatchObject([{ outcome: 'same' }]);
    const other = { handlers, judges: { P: { tools: () => [] } }, live: true };
    expect((await replay(parley, other)).results).not.toMatchObject([{ outcome: 'same' }]);
    expect(await parley.fork(run.id, { at: 'tools:2', choice: [] })).toMatchObject({
      output: { found: ['q0'] },
    });
  });

  test('is not asked for flows or repetitions that FEEL decides', async () => {
    const loop =
      '<standardLoopCharacteristics><loopCondition>loopCounter &lt; 2</loopCondition></standardLoopCharacteristics>';
    const xml = P(
      `<adHocSubProcess id="tools">${loop}${search}</adHocSubProcess>`,
      nodes('endEvent', 'e'),
      flows('s>tools'),
      flow('tools', 'e', { when: 'true' }),
    );
    const asked: string[] = [];
    const judges = { P: { tools: ({ request }: Context) => (asked.push(request.id), []) } };
    expect((await (await parleyOn(xml, { judges })).start('P')).end).toBe('e');
    expect(asked).toEqual(['tools:1', 'tools:2']);
  });

  test('is shown a condition that is not FEEL, and ends the work by choosing none', async () => {
    const shown: unknown[] = [];
    const judge = ({ request }: Context) => (shown.push(request.condition) === 1 ? ['search'] : []);
    const { run } = await started(
      [search, until('${enough}')],
      { handlers, judges: { P: { tools: judge } } },
      { found: [] },
    );
    expect([run.end, shown]).toEqual(['e', ['${enough}', '${enough}']]);
  });

  test('can throw an error that the boundary catches', async () => {
    const xml = drawn(search).replace(
      '</process>',
      `${boundary('b', 'tools', '<errorEventDefinition/>')}<endEvent id="failed"/>${flows('b>failed')}</process>`,
    );
    const judges = { P: { tools: () => Promise.reject(new BpmnError('LOST')) } };
    expect((await (await parleyOn(xml, { judges })).start('P')).end).toBe('failed');
  });

  test('that never stops is held by the limit on steps', async () => {
    const endless = {
      handlers: { P: { search() {} } },
      judges: { P: { tools: () => 'search' } },
      limits: { steps: 20 },
    };
    expect((await started([search], endless)).run.error).toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });
});

test('a condition that fails is an incident, which somebody can decide', async () => {
  const { parley, run, choose, finish } = await started([search, until('n')]);
  await choose('search');
  expect(await finish('search', { n: 3 })).toMatchObject({ status: 'incident', error: { element: 'tools' } });
  expect((await parley.complete(run.id, 'tools', { choice: 'yes' })).end).toBe('e');
});

test('an event sub-process that makes the condition hold withdraws the open choice', async () => {
  const news = `<subProcess id="news" triggeredByEvent="true"><startEvent id="on" isInterrupting="false"><messageEventDefinition messageRef="m"/></startEvent></subProcess>`;
  const { parley, run } = await started([search, news, until('done')]);
  expect((await parley.send(run.id, { message: 'm', payload: { done: true } })).end).toBe('e');
});

test('each instance of a multi-instance one has its own choice and data', async () => {
  const loop =
    '<multiInstanceLoopCharacteristics><loopCardinality>["x", "y"]</loopCardinality></multiInstanceLoopCharacteristics>';
  const handlers = { P: { search: ({ item }: Context) => ({ found: item! }) } };
  const { run } = await started([loop, search, until('found = item')], {
    handlers,
    judges: { P: { tools: () => 'search' } },
  });
  expect(run.output).toEqual({ tools: [{ found: 'x' }, { found: 'y' }] });
});

describe("Camunda's settings", () => {
  const listing = zeebe('activeElementsCollection="=steps"');
  const steps = [search, nodes('task', 'write check'), flows('write>check')];

  test.for([
    [['serch'], 'Did you mean "search"?'],
    [['Search the web'], 'but found "Search the web"'],
    ['search', 'to give a list of ids'],
    [[1], 'but found 1'],
    [null, 'but found null'],
  ] as const)('the list %j is an incident, in which somebody can choose', async ([list, problem]) => {
    const { run, choose } = await started([listing, ...steps], {}, { steps: list });
    expect(run.error!.message).toContain(problem);
    expect((await choose('search')).open).toMatchObject([{ element: 'search' }]);
  });

  test('after an empty list it asks, and without a condition it ends with what was chosen', async () => {
    const { choose, finish } = await started([listing, ...steps], {}, { steps: [] });
    await choose('search');
    expect((await finish('search')).end).toBe('e');
  });

  test('the condition is tested where a flow ends, and while it does not hold the judge goes on', async () => {
    const judges = { P: { tools: () => 'write' } };
    const { finish } = await started([listing, ...steps, until('=done')], { judges }, { steps: ['search'] });
    await finish('search');
    expect((await finish('write', { done: true })).open).toMatchObject([{ element: 'check' }]);
    expect((await finish('check')).end).toBe('e');
  });

  test('each flow adds its own result, in the order in which they end', async () => {
    const collecting = zeebe('outputCollection="results" outputElement="=result"');
    const { choose, finish } = await started([collecting, ...steps, until('=count(results) = 3')]);
    await choose('write', 'search');
    await finish('write', { result: ['written'] });
    await finish('search', { result: 'found' });
    await finish('check');
    await choose('search');
    expect((await finish('search')).output).toMatchObject({ results: ['found', ['written'], null] });
  });

  test("a tool of Camunda's AI agent reads what came with the choice", async () => {
    const inZeebe = (inner: string) =>
      `<extensionElements xmlns:z="http://camunda.org/schema/zeebe/1.0">${inner}</extensionElements>`;
    const agent = inZeebe(
      '<z:taskDefinition type="io.camunda.agenticai:aiagent-job-worker:1"/><z:adHoc outputCollection="results" outputElement="={ id: toolCall.id, content: toolCallResult }"/>',
    );
    const sum = '=[fromAi(toolCall.a, "The first") + 1, fromAi(description: "Optional", value: toolCall.b)]';
    const add = `<scriptTask id="add">${inZeebe(`<z:script expression='${sum}' resultVariable="toolCallResult"/>`)}</scriptTask>`;
    const judge = ({ data }: Context<any>) =>
      data.results.length > 0 ? [] : { choice: 'add', output: { toolCall: { id: 'c1', a: 1 } } };
    const { run } = await started([agent, add], { judges: { P: { tools: judge } } });
    expect(run.output).toMatchObject({ results: [{ id: 'c1', content: [2, null] }] });
    expect(await found('no-effect', [tools(agent, add)])).toEqual([expect.stringContaining('Bind a judge')]);
  });

  test('a flow that forks adds one result, and one that is cancelled adds none', async () => {
    const collecting = zeebe('outputCollection="results" outputElement="=a + b"');
    const forking = [nodes('parallelGateway', 'both'), nodes('task', 'a b'), flows('both>a', 'both>b')];
    const { choose, finish } = await started([collecting, search, ...forking, until('=count(results) = 1')]);
    await choose('both', 'search');
    await finish('a', { a: 1 });
    expect((await finish('b', { b: 2 })).output).toMatchObject({ results: [3] });
  });
});

test.for([
  [tools('<startEvent id="first"/>', search), 'expected no start event'],
  [tools(nodes('task', 'a b'), flows('a>b>a')), 'a step that no flow leads to'],
  [`<adHocSubProcess id="tools" ordering="Random">${search}</adHocSubProcess>`, 'expected ordering to be'],
  [
    `<adHocSubProcess id="tools" cancelRemainingInstances="no">${search}</adHocSubProcess>`,
    '"true" or "false"',
  ],
] as const)('what has no meaning is refused: %#', async ([element, problem]) => {
  await expect(parleyOn(P(element))).rejects.toThrow(problem);
});

test('an empty one is a task whose detail was not drawn', async () => {
  expect((await started([])).run.open).toMatchObject([{ kind: 'task', element: 'tools' }]);
});

test('check finds nothing to mend in a plain one, and reads its FEEL and names', async () => {
  const xml = definitions(
    process('P', ends, tools(search, nodes('task', 'a b'), flows('a>b')), flows('s>tools>e')),
  );
  const findings = await findingsIn({ diagrams: [scratch({ 'p.bpmn': xml })] });
  expect(findings.map(({ rule, message }) => `${rule}: ${message}`)).toEqual([
    expect.stringMatching(/^unbound-step: .*"tools"/),
  ]);
  const judges = { p: { tools: () => [] } };
  expect(places(await found('feel-syntax', [tools(search, until('1 +'))], { judges }))).toEqual([
    'error tools',
  ]);
  const twin = '<task id="twin" name="Search the web"/>';
  expect(places(await found('ambiguous-branches', [tools(search, twin)]))).toEqual(['warning tools']);
});

test.for([
  ['choices', [until('score &gt; 5')]],
  ['a list', [zeebe('activeElementsCollection="=steps" outputCollection="all" outputElement="=result"')]],
] as const)('explore reaches every step by %s, and comes to an end', async ([, settings]) => {
  const xml = drawn(...settings, search, nodes('task', 'write check'), flows('write>check'));
  const exploration = await explore('P', { diagrams: [scratch({ 'p.bpmn': xml })] });
  expect(exploration).toMatchObject({
    gaps: [],
    findings: [],
    ends: [{ end: 'e' }],
    coverage: { percent: 100 },
  });
});
