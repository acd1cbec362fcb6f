import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { command, launch } from '../support/command.ts';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { connect, connectHere, nodesOf, question, revisions } from './client.ts';

const ends = '<startEvent id="s"/><endEvent id="e"/>';
const release = definitions(
  process(
    'Release',
    '<laneSet><lane id="l" name="Release Manager"><flowNodeRef>build</flowNodeRef></lane><lane id="q" name="QA"><flowNodeRef>settled</flowNodeRef></lane></laneSet>',
    ends,
    '<task id="build"><documentation>Build it.</documentation><extensionElements><h:skill ref="make"/></extensionElements></task>',
    '<exclusiveGateway id="size"><extensionElements><h:decision ref="size.dmn#Size"/></extensionElements></exclusiveGateway>',
    '<callActivity id="ask" calledElement="Process_HumanAgentDiscussion"/>',
    nodes('exclusiveGateway', 'settled'),
    flows('s>build>size', 'ask>settled'),
    flow('size', 'ask', { name: 'large' }),
    flow('size', 'e', { name: 'small' }),
    flow('settled', 'e', { name: 'Yes' }),
    flow('settled', 'build', { name: 'No' }),
  ),
);
const rule = (test: string, result: string) =>
  `<rule><inputEntry><text>${test}</text></inputEntry><outputEntry><text>"${result}"</text></outputEntry></rule>`;
const size = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="d" name="d" namespace="urn:test">
<decision id="Size"><decisionTable><input><inputExpression><text>lines</text></inputExpression></input><output name="size"/>
${rule('&gt; 100', 'large')}${rule('&lt;= 100', 'small')}</decisionTable></decision></definitions>`;

describe.for(revisions)('on revision %s', (revision) => {
  test('an agent drives a process, and the person answers its question', async () => {
    const cwd = scratch({ 'release.bpmn': release, 'size.dmn': size });
    const pick = () => ({ action: 'accept' as const, content: { option: 'eu' } });
    const { client, call, refused, parley } = await connectHere({ revision, diagrams: [cwd], pick });
    const manual = readFileSync(new URL('../../docs/guides/mcp.md', import.meta.url), 'utf8');
    for (const { name } of (await client.listTools()).tools) expect(manual).toContain(`\`${name}`);
    const listed = (await call('workflow_list')).processes.map((each: any) => each.process);
    expect(listed).toContain('Release');
    expect(listed).not.toContain('Process_HumanAgentDiscussion');
    await refused('workflow_start', { process: 'Process_HumanAgentDiscussion', subject: 'x' });

    const pair = { process: 'Release', subject: 'v2' };
    const started = await call('workflow_start', { ...pair, input: { ref: 'main' } });
    const { instance } = started;
    expect(started.open).toMatchObject([
      { node: 'build', lane: 'Release Manager', documentation: 'Build it.', skills: ['make'] },
    ]);
    expect(await call('workflow_start', pair)).toEqual(started);
    expect(await refused('workflow_start', { ...pair, input: {} })).toMatchObject({
      error: { code: 'KEY_REUSED' },
      instance,
    });
    expect((await call('workflow_list')).instances).toMatchObject([
      { instance, subject: 'v2', open: ['build'] },
    ]);

    const gate = async (activity: string, actor?: string) =>
      (await call('workflow_gate', { instance, activity, actor })).allowed;
    expect([
      await gate('build'),
      await gate('build', 'release-manager'),
      await gate('build', 'QA'),
      await gate('settled'),
    ]).toEqual([true, true, false, false]);
    const refuse = (given: object) => refused('workflow_complete', { instance, ...given });
    const complete = (given: object) => call('workflow_complete', { instance, ...given });
    expect(nodesOf(await refuse({ node: 'settled', outcome: 'yes' }))).toEqual(['build']);
    expect((await refuse({ node: 'build', actor: 'QA' })).error.message).toContain('"Release Manager"');
    expect((await refuse({ node: 'build', fact: {} })).text).toContain('Did you mean "facts"?');
    expect((await complete({ node: 'build', actor: 'release manager', note: 'green' })).open).toMatchObject([
      { facts: ['lines'] },
    ]);
    expect((await refuse({ node: 'size', outcome: 'small' })).error.code).toBe('INVALID_CHOICE');

    // No question was given, and giving it now is enough.
    expect(await complete({ node: 'size', facts: { lines: 500 } })).toMatchObject({
      status: 'waiting',
      open: [{ node: 'ask', callee: 'Process_HumanAgentDiscussion' }],
      hint: expect.stringMatching(/workflow_complete with node "ask:1".*"question"/),
    });
    expect((await refuse({ node: 'ask', facts: question })).error.message).toContain('askedOf');
    const { returned, open } = await complete({
      node: 'ask',
      facts: { ...question, askedOf: { kind: 'person' } },
    });
    expect(returned).toMatchObject([
      { node: 'ask', end: 'End_Answered', output: { answer: 'eu', answeredBy: { kind: 'person' } } },
    ]);
    expect(open[0].branches).toEqual([
      { name: 'Yes', target: 'e' },
      { name: 'No', target: 'build' },
    ]);

    const record = returned[0].output;
    const altered = { ask: { end: 'End_Answered', output: { ...record, answer: 'us' } } };
    expect((await refuse({ node: 'settled', outcome: 'yes', facts: altered })).error.code).toBe(
      'WRONG_ANSWERER',
    );
    expect(await complete({ node: 'settled', outcome: 'YES', facts: { record } })).toMatchObject({
      status: 'ended',
      end: 'e',
      output: { ref: 'main', record },
    });
    expect(await parley.journal(instance)).toContainEqual(
      expect.objectContaining({
        request: 'build:1',
        reason: 'green',
        by: { kind: 'agent', id: 'release manager' },
      }),
    );
  });
});

const handlers = `
import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { wait } from 'parley-bpmn';
console.log('loading');
export const handlers = { Slow: {
  async build() {
    console.log('building');
    process.stdout.write('{"jsonrpc":');
    while (!existsSync('go')) await setTimeout(20);
    if (!existsSync('mended')) throw new Error('no compiler');
  },
  size: () => wait({ prompt: 'How many?', schema: { type: 'object', properties: { n: { type: 'integer', multipleOf: 2 } }, required: ['n'] } }),
} };`;

test('a handler may print, be slow, throw, and put a form', async () => {
  const diagram = definitions(process('Slow', ends, nodes('task', 'build size'), flows('s>build>size>e')));
  const cwd = scratch({ 'slow.bpmn': diagram, 'handlers.js': handlers });
  const picks: any[] = [{ action: 'cancel' }, ...[3, 4].map((n) => ({ action: 'accept', content: { n } }))];
  const args = ['--diagrams', '.', '--handlers', 'handlers.js', '--patience', '1'];
  const { call, seen } = await connect({ cwd, args, pick: () => picks.shift() });
  const { instance, ...started } = await call('workflow_start', { process: 'Slow', subject: 'x' });
  expect(started).toMatchObject({ status: 'running', pending: [{ node: 'build' }] });
  writeFileSync(`${cwd}/go`, '');
  // On a busy machine any call may run out of patience, and the next one then brings the news.
  const news = async (field: string, tool = 'workflow_next') => {
    let result = await call(tool, { instance });
    while (result[field] === undefined) result = await call('workflow_next', { instance });
    return result[field];
  };
  expect(await news('incident')).toMatchObject({ code: 'HANDLER_FAILED' });
  writeFileSync(`${cwd}/mended`, '');
  expect(await news('remarks', 'workflow_retry')).toEqual([expect.stringContaining('stays open')]);
  expect(await news('remarks')).toEqual([expect.stringContaining('not taken')]);
  expect(await news('output')).toEqual({ n: 4 });
  expect(seen).toEqual({ faults: [], stderr: expect.stringMatching(/loading[^]*building/) });
});

test('it leaves when its input closes, and refuses a folder that is not there', async () => {
  expect(await launch(['mcp'], { input: '' }).ended).toEqual({
    status: 0,
    stdout: '',
    stderr: expect.stringMatching(/^Using the store .*runs.db, as neither --store nor PARLEY_STORE/),
  });
  expect(await command(['mcp', '--cwd', 'nowhere'], { input: '' })).toMatchObject({ status: 2, stdout: '' });
});

test('an answer that came while the agent was at other work is reported once it is done', async () => {
  const call = '<callActivity id="ask" calledElement="Process_HumanAgentDiscussion"/>';
  const diagram = definitions(
    process('Both', ends, call, nodes('task', 'a b c'), flows('s>ask>e', 's>a>b>c>e')),
  );
  const cwd = scratch({ 'both.bpmn': diagram });
  const agent = await connectHere({ diagrams: [cwd] });
  const input = { ...question, askedOf: { kind: 'person' } };
  const { instance } = await agent.call('workflow_start', { process: 'Both', subject: 'x', input });
  await agent.parley.answer(instance, 'us');
  const complete = async (node: string) =>
    (await agent.call('workflow_complete', { instance, node })).returned;
  expect(await complete('a')).toMatchObject([{ node: 'ask', output: { answer: 'us' } }]);
  expect(await complete('b')).toBeUndefined();
});

test('it says which store is in use', async () => {
  const cwd = scratch();
  const { client, call, seen } = await connect({ cwd });
  const { store } = await call('workflow_list');
  expect(store).toMatch(/^\/.*runs\.db$/);
  expect(client.getInstructions()).toContain(store);
  expect(seen.stderr).toBe(`Using the store ${store}.\n`);
});
