import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { Engine } from 'bpmn-engine';
import { engineOptions } from 'parley-bpmn/bpmn-engine';
import { expect, test } from 'vitest';
import { harness, id, ourDiagram, pick, upstreamDiagram, withDefault } from '../discussion/discuss.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { needShared } from '../support/shared.ts';
import { call, execute, oneCall, outputOf, own, replying, unanswered } from './execute.ts';

const bundled = readFileSync(ourDiagram, 'utf8');

test.for(['bundled', 'upstream'])('the %s file runs, with its own ids and events', async (which, context) => {
  if (which === 'upstream') needShared(context);
  const source = which === 'upstream' ? readFileSync(upstreamDiagram, 'utf8') : bundled;
  const heard: string[] = [];
  const listener = new EventEmitter();
  for (const event of ['wait', 'activity.discard', 'flow.discard', 'process.end'])
    listener.on(event, (api) => heard.push(`${event} ${api.id}`));
  const { ended, started } = await execute(
    { source, input: harness, ask: replying('either', '2') },
    {},
    listener,
  );

  expect(await ended).toMatchObject({ harness: 'cat-harness', exchange: [{}, {}] });
  expect(started.join(' ')).toBe(
    'Start_HumanAgentDiscussion A_DetermineContext A_DetermineRoles A_DetermineProcess GW_Determined ' +
      'A_GiveContext A_LayOutOptions A_Recommend A_PutQuestion A_Answer GW_WhatCameBack A_FollowUp ' +
      'A_Answer GW_WhatCameBack A_RecordAnswer GW_WhichQuestion End_Answered',
  );
  expect(heard).toEqual(['wait A_Answer', 'wait A_Answer', `process.end ${id}`]);
});

test('with no store, a question that has remember is asked each time', async () => {
  const input = { ...pick, id: 'colour', remember: { scope: 'shop' } };
  const answers = [];
  for (const reply of ['1', '2']) {
    const { ended } = await execute({ source: bundled, input, ask: replying(reply) });
    answers.push(((await ended) as { answer: string }).answer);
  }
  expect(answers).toEqual(pick.options.slice(0, 2).map((option) => option.id));
});

test("a handler runs only while the engine is at the handler's element", async () => {
  const order: string[] = [];
  const listener = new EventEmitter();
  for (const event of ['activity.start', 'activity.end'])
    listener.on(event, (api) => api.id === 'A_Recommend' && order.push(event));
  const A_Recommend = { pure: true, handler: () => void order.push('handler') };
  await outputOf({ handlers: { [id]: { A_Recommend } }, ask: replying('1') }, {}, listener);
  expect(order).toEqual(['activity.start', 'handler', 'activity.end']);
});

test('silence applies the default, and the person is told', async () => {
  const notes: string[] = [];
  const listener = new EventEmitter().on('activity.notify', ({ content }) => notes.push(content.text));
  const record = await outputOf({ input: withDefault, ask: replying(null) }, {}, listener);
  expect(record).toMatchObject({ answer: 'lite', determinedBy: 'assumed' });
  expect(notes).toEqual([expect.stringContaining('SQLite')]);
});

test('a deadline is silence, and aborts the question', async () => {
  const { ask, asked } = unanswered();
  const clock = manualClock();
  void asked.then(() => clock.advance(20));
  const { ended, started } = await execute({ input: { ...withDefault, deadline: 'PT0.02S' }, ask, clock });
  await ended;
  expect(started.at(-1)).toBe('End_Defaulted');
  expect((await asked).aborted).toBe(true);
});

test.for([
  [59, 'pg'],
  [60, 'lite'],
] as const)('a reply after %i of 60 days gives %s', async ([days, answer]) => {
  const clock = manualClock();
  const ask = async () => (await setImmediate(), clock.advance(days * 86_400_000), 'pg');
  expect(await outputOf({ input: { ...withDefault, deadline: 'P60D' }, ask, clock })).toMatchObject({
    answer,
  });
});

const fail = () => {
  throw new Error('the line is down');
};
const quiet: any = { warn() {} };
const failures = {
  'an ask that rejects': [
    { ask: async () => fail() },
    'HANDLER_FAILED',
    /A_Answer: ask failed: the line is down/,
  ],
  'an ask that throws': [{ ask: fail }, 'HANDLER_FAILED', /A_Answer: ask failed/],
  'no ask': [{}, 'INVALID_OPTION', /A_Answer: expected the option ask/],
  'an ask that gives nothing': [
    { ask: () => undefined },
    'INVALID_OUTPUT',
    /refused: .*found (nothing|undefined)/,
  ],
  'a malformed reply': [{ ask: () => ({ answer: 'pg' }) }, 'INVALID_OUTPUT', /A_Answer: .*refused/],
  'a reply past the limit': [
    { ask: () => 'x'.repeat(99), limits: { replySize: 50 }, logger: quiet },
    'LIMIT_EXCEEDED',
    /refused/,
  ],
  "nothing but somebody else's replies": [
    { ask: () => ({ text: 'pg', by: { kind: 'agent' } }), logger: quiet },
    'WRONG_ANSWERER',
    /10 replies from ask in a row were refused/,
  ],
  'a handler that throws': [
    { handlers: { [id]: { A_Recommend: fail } } },
    'HANDLER_FAILED',
    /A_Recommend: the handler threw Error: the line is down/,
  ],
  'a handler that takes too long': [
    { handlers: { [id]: { A_Recommend: { handler: () => new Promise(() => {}), timeout: 5 } } } },
    'HANDLER_TIMED_OUT',
    /A_Recommend/,
  ],
  'a judge that names no flow': [
    { ask: () => 'hm', judges: { [id]: { GW_WhatCameBack: () => 'maybe' } } },
    'INVALID_CHOICE',
    /GW_WhatCameBack/,
  ],
  'a record that breaks its schema': [
    { ask: () => 'pg', schemas: { [id]: { records: { End_Answered: { required: ['ticket'] } } } } },
    'INVALID_RECORD',
    /End_Answered.*ticket/s,
  ],
  'an input function that gives no question': [{ input: () => ({}) }, 'INVALID_INPUT', /the input of/],
} as const;

test.for(Object.entries(failures))(
  '%s ends in an error, alone or called',
  async ([, [options, code, message]]) => {
    for (const source of [undefined, oneCall]) {
      const { ended, engine } = await execute({ ...options, source } as never);
      await expect(ended).rejects.toMatchObject({
        code,
        message: expect.stringMatching(message),
      });
      expect(engine.environment.output).toEqual({});
      expect(engine.state).toBe('error');
    }
  },
);

test("somebody else's reply, or one that is too long, leaves the question open", async () => {
  const replies = [{ text: 'pg', by: { kind: 'agent' } } as const, 'x'.repeat(99), 'lite'];
  const reasons: unknown[] = [];
  const record = await outputOf({
    ask(_, { refused }) {
      reasons.push(refused?.code);
      return replies.shift()!;
    },
    limits: { replySize: 50 },
    logger: quiet,
  });
  expect(reasons).toEqual([undefined, 'WRONG_ANSWERER', 'LIMIT_EXCEEDED']);
  expect(record).toMatchObject({ answer: 'lite', exchange: [{ answered: 'lite' }] });
});

test("a handler is tried again by its policy, and can fetch the reply in ask's place", async () => {
  const handler = ({ attempt }) => (attempt < 3 ? fail() : { text: 'SQLite' });
  const record = await outputOf({ handlers: { [id]: { A_Answer: { handler, attempts: 3, backoff: 1 } } } });
  expect(record).toMatchObject({ answer: 'lite' });
});

test.for([undefined, oneCall])('stop aborts the question, and a resume is refused', async (source) => {
  const { ask, asked } = unanswered();
  const { engine, given, started } = await execute({
    source,
    ask,
    input: { ...withDefault, deadline: 'PT1H' },
  });
  const signal = await asked;
  expect(engine.activityStatus).toBe('wait');
  await engine.stop();
  await setImmediate();
  expect([signal.aborted, engine.state, started.at(-1)]).toEqual([true, 'stopped', 'A_Answer']);

  const state = JSON.parse(JSON.stringify(await engine.getState()));
  for (const resumed of [new Engine(given).recover(state), engine]) {
    const refused = expect(resumed.waitFor('end')).rejects.toThrow(/A_Answer: bpmn-engine cannot resume/);
    await resumed.resume();
    await refused;
  }
});

test('stop aborts a handler, and its late result goes nowhere', async () => {
  let finish!: () => void;
  let begin!: (signal: AbortSignal) => void;
  const begun = new Promise<AbortSignal>((resolve) => (begin = resolve));
  const A_Recommend = ({ signal }) => (begin(signal), new Promise<void>((resolve) => (finish = resolve)));
  const { engine, started } = await execute({ handlers: { [id]: { A_Recommend } } });
  const signal = await begun;
  await engine.stop();
  finish();
  await setImmediate();
  expect([signal.aborted, started.at(-1)]).toEqual([true, 'A_Recommend']);
});

test.for(['activity.start', 'wait', 'activity.end'])(
  'a listener can stop the engine at %s',
  async (event) => {
    let asks = 0;
    const listener = new EventEmitter();
    const stopped = new Promise((resolve) =>
      listener.on(event, (api, execution) => api.id === 'A_Answer' && resolve(execution.stop())),
    );
    const { started } = await execute({ ask: () => (asks++, 'pg') }, {}, listener);
    await stopped;
    await setImmediate();
    expect(started).not.toContain('A_RecordAnswer');
    expect(asks).toBe(event === 'activity.end' ? 1 : 0);
  },
);

test('an edited copy runs from UTF-16, with a gateway that only merges', async () => {
  const source = bundled
    .replace('sourceRef="A_FollowUp" targetRef="A_Answer"', 'sourceRef="A_FollowUp" targetRef="merge"')
    .replace(
      '</bpmn:process>',
      '<bpmn:exclusiveGateway id="merge"/><bpmn:sequenceFlow id="on" sourceRef="merge" targetRef="A_Answer"/>$&',
    );
  const { ended, started } = await execute({
    source: Buffer.from(`\uFEFF${source}`, 'utf16le'),
    ask: replying('hm', 'pg'),
  });
  expect(await ended).toMatchObject({ answer: 'pg' });
  expect(started.join(' ')).toContain('A_FollowUp merge A_Answer');
});

const withExtra = (xml: string) => bundled.replace('</bpmn:process>', `${xml}$&`);
const unmarked = (...body: string[]) => definitions(process('main', nodes('startEvent', 's'), ...body));

test.for([
  [{ source: 'discussion.bpmn' }, /expected source to be a diagram's XML/],
  [{ source: '<html/>' }, /^source/],
  [{ input: undefined }, /expected input to be/],
  [{ input: { ...pick, questoin: '' } }, /questoin/],
  [{ store: 'runs.db' }, /store/],
  [{ handlers: { main: { Ask: () => {} } }, source: oneCall }, /found some for "main"/],
  [{ judges: { [id]: { GW_WhatCameBak: () => '' } } }, /Did you mean "GW_WhatCameBack"/],
  [{ source: withExtra('<bpmn:parallelGateway id="fork"/>') }, /source:\d+ fork: .*this parallelGateway/],
  [{ source: withExtra('<bpmn:task id="loose"/>') }, /loose: .*nothing leads to/],
  [
    { source: unmarked(nodes('task', 'a'), flow('s', 'a', { when: '= n > 1' })) },
    /s_a: .*always take this flow/,
  ],
  [{ source: oneCall.replace(id, `${id}s`) }, /source:\d+ Ask: .*Did you mean/],
  [{ source: readFileSync(new URL('next-action.bpmn', ourDiagram), 'utf8') }, /runs only the discussion/],
  [
    { source: unmarked(nodes('exclusiveGateway', 'g'), nodes('endEvent', 'a b'), flows('s>g>a', 'g>b')) },
    /g: bpmn-engine would always take the first flow/,
  ],
  [
    { source: definitions(process('one', call('a')), process('two', call('b'))) },
    /one process to start, but found "one" and "two"/,
  ],
  [
    { source: definitions(own('<callActivity id="c" calledElement="elsewhere"/>')) },
    /c: it calls "elsewhere"/,
  ],
] as const)('what it cannot run is refused by name: %#', async ([options, message]) => {
  await expect(engineOptions({ input: pick, ...options } as never)).rejects.toThrow(message);
});
