import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { Engine } from 'bpmn-engine';
import { BpmnError } from 'parley-bpmn';
import { engineOptions } from 'parley-bpmn/bpmn-engine';
import { expect, test } from 'vitest';
import { id, ourDiagram, pick } from '../discussion/discuss.ts';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { call, execute, oneCall, outputOf, own, replying, unanswered } from './execute.ts';

const script = (element: string, code: string) =>
  `<scriptTask id="${element}" scriptFormat="js"><script>${code}; next();</script></scriptTask>`;
const boundary = (definition: string) =>
  `<boundaryEvent id="b" attachedToRef="Ask">${definition}</boundaryEvent>${nodes('endEvent', 'caught')}${flows('b>caught')}`;

test('the rest of a process does what it does without the adapter, even with the same ids', async () => {
  const source = definitions(
    own(
      '<dataObject id="d"/><serviceTask id="A_Answer" implementation="${environment.services.work}"/>',
      script('A_Recommend', 'environment.output.n = environment.variables.n + 1'),
      '<exclusiveGateway id="g" default="g_no"/><userTask id="u"/><task id="no"/><parallelGateway id="join"/>',
      '<sequenceFlow id="SF_HAD_1" sourceRef="g" targetRef="u"><conditionExpression xsi:type="tFormalExpression"',
      ' language="js">next(null, environment.output.n === 2)</conditionExpression></sequenceFlow>',
      call('Ask'),
      flows('s>Ask>A_Answer>A_Recommend>g>no>join', 'u>join>e'),
    ),
  );
  async function eventsWith(options: object, source: string) {
    const events: string[] = [];
    const listener = {
      emit(event: string, api: any) {
        if (api.content.parent?.id === 'main' && api.id !== 'Ask') events.push(`${event} ${api.id}`);
        if (event === 'wait' && api.id === 'u') api.signal();
      },
    };
    const engine = new Engine({
      source,
      ...options,
      variables: { n: 1 },
      services: { work: (_: unknown, next: any) => next(null, 'done') },
      extensions: {
        keep: (element: any) => void element.on('end', () => events.push(`extension ${element.id}`)),
      },
    });
    const ended = engine.waitFor<any>('end');
    await engine.execute({ listener });
    const { n } = (await ended).environment.output;
    return { events: events.toSorted(), n };
  }
  const adapted = await eventsWith(await engineOptions({ source, input: pick, ask: () => 'pg' }), source);
  expect(adapted).toEqual(await eventsWith({}, source.replace(call('Ask'), '<task id="Ask"/>')));
  expect(adapted.events).toEqual(expect.arrayContaining(['wait u', 'activity.discard no']));
});

test('calls side by side each get their own question, and a condition reads the result', async () => {
  const source = definitions(
    own(
      call('One'),
      `<subProcess id="sub">${call('Two')}</subProcess>`,
      nodes('parallelGateway', 'fork join'),
      flows('s>fork>One>join', 'fork>sub>join', 'join>g'),
      '<exclusiveGateway id="g" default="g_e"/><endEvent id="both"/>',
      flow('g', 'both', { when: '${environment.output.Two.output.answer}' }),
      flow('g', 'e'),
    ),
  );
  const { ended, started } = await execute(
    {
      source,
      input: async ({ element, variables }) => ({
        ...pick,
        question: `${element} for ${String(variables.app)}?`,
      }),
      ask: ({ prompt }) => (prompt!.includes('One for shop?') ? 'pg' : 'lite'),
    },
    { variables: { app: 'shop' } },
  );
  expect(await ended).toMatchObject({
    One: { end: 'End_Answered', output: { answer: 'pg' } },
    Two: { end: 'End_Answered', output: { answer: 'lite' } },
  });
  expect(started.at(-1)).toBe('both');
});

test.for([true, false])('a multi-instance call gives a list (sequential: %s)', async (isSequential) => {
  const loop = `<multiInstanceLoopCharacteristics isSequential="${isSequential}"><loopCardinality>3</loopCardinality></multiInstanceLoopCharacteristics>`;
  const { Ask } = await outputOf({
    source: definitions(own(call('Ask', loop), flows('s>Ask>e'))),
    input: ({ index }) => ({ ...pick, id: `q${index}` }),
    ask: () => 'pg',
  });
  expect(Ask.map(({ output }) => output.id)).toEqual(['q0', 'q1', 'q2']);
});

test('the discussion can come from the same source, or from a file', async () => {
  const copy = readFileSync(ourDiagram, 'utf8')
    .replace('isExecutable="true"', '')
    .replace('Put one question', 'Ours');
  const main = own(call('Ask'), '<transaction id="t"/>', flows('s>Ask>t>e')).replace(
    '<process',
    '<process xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"',
  );
  for (const options of [
    { source: copy.replace('</bpmn:process>', `$&${main}`) },
    { source: oneCall, diagrams: [scratch({ 'copy.bpmn': copy })] },
  ]) {
    const names: string[] = [];
    const listener = new EventEmitter().on('activity.start', ({ name }) => names.push(name));
    const output = await outputOf({ ...options, ask: () => 'pg' }, {}, listener);
    expect(Object.keys(output)).toEqual(['Ask']);
    expect(names.filter((name) => name === 'Ours')).toHaveLength(1);
  }
});

test('a process that is not marked as executable is started', async () => {
  const source = oneCall.replace('isExecutable="true"', 'isExecutable="false"');
  expect((await outputOf({ source, ask: () => 'pg' })).Ask.end).toBe('End_Answered');
});

test("an error event on the call catches a handler's error by its code", async () => {
  const source = definitions(
    '<error id="gone" errorCode="GONE"/>',
    own(call('Ask'), boundary('<errorEventDefinition errorRef="gone"/>'), flows('s>Ask>e')),
  );
  const A_Recommend = () => Promise.reject(new BpmnError('GONE'));
  const { ended, started } = await execute({ source, handlers: { [id]: { A_Recommend } } });
  expect(await ended).toEqual({});
  expect(started.at(-1)).toBe('caught');
});

test.for([
  ['an event on the call', boundary('<signalEventDefinition/>'), {}],
  [
    'a terminate event',
    `<userTask id="u"/><endEvent id="caught"><terminateEventDefinition/></endEvent>${flows('s>u>caught')}`,
    { id: 'u' },
  ],
] as const)('%s withdraws the question', async ([, extra, trigger]) => {
  const { ask, asked } = unanswered();
  const source = definitions(own(call('Ask'), extra, flows('s>Ask>e')));
  const { ended, execution, started } = await execute({ source, ask });
  const signal = await asked;
  execution.signal(trigger);
  expect(await ended).toEqual({});
  expect([signal.aborted, started.at(-1)]).toEqual([true, 'caught']);
});

test('a terminate event in a called process, or an event on a sub-process, withdraws the question', async () => {
  const terminate = '<userTask id="u"/><endEvent id="t"><terminateEventDefinition/></endEvent>';
  const called = definitions(
    own('<callActivity id="c" calledElement="inner"/>', flows('s>c>e')),
    process('inner', call('Ask'), terminate, flows('u>t')),
  );
  const nested = definitions(
    own(
      `<subProcess id="Ask">${call('Inner')}</subProcess>`,
      boundary('<signalEventDefinition/>'),
      flows('s>Ask>e'),
    ),
  );
  for (const [source, trigger] of [
    [called, { id: 'u' }],
    [nested, {}],
  ] as const) {
    const { ask, asked } = unanswered();
    const { ended, execution } = await execute({ source, ask });
    const signal = await asked;
    execution.signal(trigger);
    expect(await ended).toEqual({});
    expect(signal.aborted).toBe(true);
  }
});

test('a call in a loop sees its earlier result, which does not outlast a pass that fails', async () => {
  const source = definitions(
    own(call('Ask'), boundary('<errorEventDefinition/>'), flows('s>Ask>again>Ask'), '<task id="again"/>'),
  );
  const earlier: unknown[] = [];
  const input = ({ output }: any) => (earlier.push(output.Ask?.output.answer), pick);
  const { ended, started } = await execute({ source, input, ask: replying('pg', 'lite') });
  expect(await ended).toEqual({});
  expect([earlier, started.at(-1)]).toEqual([[undefined, 'pg', 'lite'], 'caught']);
});

test("with missingCalls, a call to another file is the listener's to complete", async () => {
  const source = definitions(
    own('<callActivity id="c" calledElement="elsewhere"/>', call('Ask'), flows('s>c>Ask>e')),
  );
  const listener = new EventEmitter().on('activity.call', (api) => api.id === 'c' && api.signal());
  const { Ask } = await outputOf({ source, missingCalls: 'wait', ask: () => 'pg' }, {}, listener);
  expect(Ask.end).toBe('End_Answered');
});

test('a callee that an expression names is called, and is an error if it is missing', async () => {
  const call = '<callActivity id="c" calledElement="${environment.variables.callee}"/>';
  const options = { source: definitions(own(call, flows('s>c>e'))), ask: () => 'pg' };
  const calling = (callee?: string) => outputOf(options, { variables: { callee } });
  expect((await calling('Process_HumanAgentDiscussion')).c.end).toBe('End_Answered');
  await expect(calling('Process_HumanAgentDiscusion')).rejects.toMatchObject({
    code: 'MISSING_CALLEE',
    message: expect.stringMatching(/^c: it calls .* Did you mean "Process_HumanAgentDiscussion"/),
  });
  await expect(calling()).rejects.toMatchObject({ code: 'MISSING_CALLEE' });
});

test.for(['call', 'execution'])('a signal to the %s completes the call, with no record', async (target) => {
  const { ask, asked } = unanswered();
  let callApi: any;
  const listener = new EventEmitter().on('activity.call', (api) => (callApi = api));
  const source = definitions(own(call('Ask'), flows('s>Ask>e')));
  const { execution, ended } = await execute({ source, ask }, {}, listener);
  const signal = await asked;
  (target === 'call' ? callApi : execution).signal({ id: 'Ask', answer: 'pg' });
  expect([await ended, signal.aborted]).toEqual([{}, true]);
});

test('a signal at the question is no reply, and is logged', async () => {
  const warnings: string[] = [];
  const logger: any = { warn: (text: string) => warnings.push(text) };
  const listener = new EventEmitter().on('wait', (api) => api.signal('lite'));
  expect(await outputOf({ ask: () => 'pg', logger }, {}, listener)).toMatchObject({ answer: 'pg' });
  expect(warnings).toEqual([expect.stringMatching(/A_Answer: a signal is no reply/)]);
});

test('a process can be saved and recovered before a call and after it', async () => {
  const source = definitions(
    own(nodes('userTask', 'before after'), call('Ask'), flows('s>before>Ask>after>e')),
  );
  const options = () => engineOptions({ source, input: pick, ask: () => 'pg' });
  let { engine } = await execute({ source });
  for (const task of ['before', 'after']) {
    await engine.stop();
    const state = JSON.parse(JSON.stringify(await engine.getState()));
    engine = new Engine(await options()).recover(state);
    const listener = new EventEmitter();
    const next =
      task === 'after'
        ? engine.waitFor('end')
        : new Promise((resolve) => listener.on('wait', (api) => api.id === 'after' && resolve(api)));
    (await engine.resume({ listener })).signal({ id: task });
    await next;
  }
  expect(engine.environment.output.Ask.output.answer).toBe('pg');
});

test('${…} in the input or a reply stays text, in a template of the process too', async () => {
  const text = '${environment.services.drop()} $&';
  const source = definitions(own(call('Ask'), flows('s>Ask>e')));
  const said: unknown[] = [];
  const listener = new EventEmitter().on('activity.end', (api) => {
    if (api.id === 'e')
      said.push(api.resolveExpression('Said: ${environment.output.Ask.output.exchange[0].answered}'));
  });
  const input = { question: `Name ${text}?`, askedOf: { kind: 'person' } };
  const services = { drop: () => said.push('dropped') };
  const { Ask } = await outputOf({ source, input, ask: replying(text, 'yes') }, { services }, listener);
  expect(Ask.output.exchange[0].asked).toContain(text);
  expect(said).toEqual([`Said: ${text}`]);
});

test('expressions otherwise give what the engine’s own do', async () => {
  const { expressions } = await engineOptions({ input: pick });
  const { expressions: stock } = new Engine({}).environment;
  const context = { a: { n: 1, list: [1, 2], none: null, no: false }, twice: (n: number) => n * 2 };
  const parts = [
    '',
    'x',
    '$',
    '${}',
    '${a}',
    '${a.n}',
    '${a.list}',
    '${a.none}',
    '${a.no}',
    '${b}',
    '${twice(a.n)}',
  ];
  const literals = ['${true}', '${null}', '${1.5}'];
  for (const one of [...parts, ...literals, undefined])
    for (const text of [one, ...[...parts, ...literals].map((other) => `${one} ${other}`)])
      expect(expressions.resolveExpression(text!, context), text).toEqual(
        stock.resolveExpression(text!, context),
      );
});
