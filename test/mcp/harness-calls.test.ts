import { readFileSync } from 'node:fs';
import type { Entry } from 'parley-bpmn';
import { expect, test, vi } from 'vitest';
import { command } from '../support/command.ts';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { connect, connectHere, nodesOf } from './client.ts';

const ext = (inner: string) => `<extensionElements>${inner}</extensionElements>`;
const lane = (name: string, step: string) =>
  `<lane id="${name}" name="${name}"><flowNodeRef>${step}</flowNodeRef></lane>`;
const train = (policy = '', id = 'Train') =>
  definitions(
    process(
      id,
      policy && ext(`<h:policy enforcement="${policy}"/>`),
      `<laneSet>${lane('Author', 'a')}${lane('Reviewer', 'b')}</laneSet>`,
      nodes('startEvent', 's'),
      `<task id="a">${ext('<h:bean op="resolve"/>')}</task><task id="b"/>`,
      `<task id="c">${ext('<h:policy relaxable="false"/>')}</task>`,
      flows('s>a>b>c'),
    ),
  );
const calling = (id: string, callee: string) =>
  definitions(process(id, `<callActivity id="call" calledElement="${callee}"/>`));
const agentOn = (files: Record<string, string>) => connectHere({ diagrams: [scratch(files)] });

test("a file's stem names its process, unless it fits several", async () => {
  const { call, refused } = await agentOn({
    'merge-train.bpmn': train(),
    'x/twin.bpmn': train('', 'X'),
    'y/twin.bpmn': train('', 'Y'),
  });
  const { instance } = await call('workflow_start', { process: 'merge-train', subject: '8' });
  for (const name of ['Train', 'flows/merge-train.bpmn'])
    expect(await call('workflow_start', { process: name, subject: '8' })).toMatchObject({ instance });
  const why = async (name: string) =>
    (await refused('workflow_start', { process: name, subject: '8' })).error;
  expect((await why('twin')).message).toContain('"X" or "Y"');
  expect((await why('merge-trian')).message).toContain('Did you mean "merge-train"?');
});

test('several starts are offered, and the pair alone resumes the one that was chosen', async () => {
  const starts = '<startEvent id="push" name="A push"/><startEvent id="tag" name="A tag"/>';
  const { call, refused } = await agentOn({
    'p.bpmn': definitions(process('P', starts, nodes('task', 'a b'), flows('push>a', 'tag>b'))),
  });
  const pair = { process: 'P', subject: 'x' };
  expect((await call('workflow_start', pair)).starts).toEqual([
    { id: 'push', name: 'A push' },
    { id: 'tag', name: 'A tag' },
  ]);
  expect((await call('workflow_list')).instances).toEqual([]);
  expect((await refused('workflow_start', { ...pair, startAt: 'pull' })).error.code).toBe('INVALID_START');
  const { instance } = await call('workflow_start', { ...pair, startAt: 'a tag' });
  expect(await call('workflow_start', pair)).toMatchObject({ instance, open: [{ node: 'b' }] });
});

test.for(['', 'strict', 'advisory'])('the gate under the policy "%s"', async (policy) => {
  const { call, refused } = await agentOn({ 'p.bpmn': train(policy) });
  const { instance } = await call('workflow_start', { process: 'p', subject: 'x' });
  const gate = async (activity: string, actor?: string) => {
    const { allowed, advisory } = await call('workflow_gate', { instance, activity, actor, target: 'a.md' });
    return advisory ? 'advises' : allowed;
  };
  const against = policy === 'advisory' && 'advises';
  expect([await gate('a', 'claude-7'), await gate('a', 'reviewer'), await gate('b')]).toEqual([
    true,
    against,
    against,
  ]);
  expect([await gate('c'), await gate('nowhere')]).toEqual([false, false]);
  await (against ? call : refused)('workflow_complete', { instance, node: 'a', actor: 'reviewer' });
  await refused('workflow_complete', { instance, node: 'c' });
});

test("all of a decision's outputs are reported, and stay in the data", async () => {
  const entry = (text: string) => `<outputEntry><text>"${text}"</text></outputEntry>`;
  const { call, parley } = await agentOn({
    'risk.dmn': `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="d" name="d" namespace="urn:test">
<decision id="Risk"><decisionTable><input><inputExpression><text>lines</text></inputExpression></input>
<output name="way"/><output name="reviewer"/>
<rule><inputEntry><text>-</text></inputEntry>${entry('slow')}${entry('legal')}</rule></decisionTable></decision></definitions>`,
    'p.bpmn': definitions(
      process(
        'P',
        `<exclusiveGateway id="g">${ext('<h:decision ref="risk.dmn#Risk"/>')}</exclusiveGateway>`,
        nodes('task', 'a b c'),
        flow('g', 'a', { name: 'slow' }) + flow('g', 'b', { name: 'fast' }) + flow('a', 'c'),
      ),
    ),
  });
  const { instance } = await call('workflow_start', { process: 'P', subject: 'x' });
  const outputs = { way: 'slow', reviewer: 'legal' };
  const decided = await call('workflow_complete', { instance, node: 'g', facts: { lines: 9 } });
  expect(decided.decisions).toEqual([{ node: 'g', outputs }]);
  expect((await call('workflow_complete', { instance, node: 'a' })).decisions).toBeUndefined();
  expect((await call('workflow_next', { instance, data: true })).data).toEqual({ g: outputs });

  const [header, ...rest] = await parley.journal(instance);
  const ofFormat1 = [{ ...header, format: 1 } as Entry, ...rest];
  const old = await parley.fork(ofFormat1, { at: 'g', output: { lines: 9 } });
  expect(old.open).toMatchObject([{ element: 'a' }]);
  expect((await parley.get(old.id, { data: true })).data).toEqual({});

  const updated = await parley.update((await parley.start('P')).id, { data: { lines: 9 } });
  expect(updated.open).toMatchObject([{ element: 'a' }]);
});

test('a folder with broken diagrams is served, a hook hears the arguments, and another agent resumes', async () => {
  const cwd = scratch({
    'flows/train.bpmn': train(),
    'flows/bad.bpmn': '<definitions',
    'flows/caller.bpmn': calling('Caller', 'Bad'),
    'flows/outer.bpmn': calling('Outer', 'Caller'),
    'hook.js': `export * from './work-items.ts';
export const handlers = { Bad: { a() {} } };`,
    'work-items.ts': readFileSync(
      new URL('../../docs/examples/work-items/handlers.ts', import.meta.url),
      'utf8',
    ),
  });
  const setup = { cwd, args: ['--diagrams', 'flows', '--handlers', 'hook.js'] };
  const { call, refused } = await connect(setup);
  const unreadable = (await call('workflow_list')).processes.filter(({ error }: any) => error);
  expect(unreadable.map(({ file }: any) => file)).toEqual([
    'flows/bad.bpmn',
    'flows/caller.bpmn',
    'flows/outer.bpmn',
  ]);
  expect((await refused('workflow_start', { process: 'caller', subject: 'x' })).error.code).toBe(
    'MISSING_CALLEE',
  );

  const pair = { process: 'train', subject: 'x' };
  const { instance } = await call('workflow_start', { ...pair, bean: 'b-1', plan: 'p-1' });
  const step = {
    node: 'a',
    actor: 'claude-7',
    note: 'half of it',
    target: 'a.md',
    activities: [{ tool: 'git' }],
  };
  await call('workflow_complete', { instance, ...step, facts: { risk: 'high' } });
  const metadata = { bean: 'b-1', plan: 'p-1', target: 'a.md', activities: step.activities };
  const heard = await vi.waitFor(() => JSON.parse(readFileSync(`${cwd}/beans.jsonl`, 'utf8')), 10_000);
  expect(heard).toMatchObject({ op: 'resolve', ...metadata });

  const resumed = await (await connect(setup)).call('workflow_start', pair);
  expect(nodesOf(resumed)).toEqual(['b']);
  expect(resumed).toMatchObject({
    metadata: { bean: 'b-1' },
    earlierNotes: [{ node: 'a', by: { id: 'claude-7' }, note: 'half of it' }],
  });
  const shown = await command(['status', instance, '--data', '--json', '--store', 'runs.db'], { cwd });
  expect(JSON.parse(shown.stdout).data).toEqual({ risk: 'high' });
  const named = await command(['mcp', '--diagrams', 'flows/bad.bpmn'], { cwd, input: '' });
  expect([named.status === 0, named.stderr]).toEqual([false, expect.stringContaining('bad.bpmn')]);
});
