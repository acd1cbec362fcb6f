import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { io, node } from '../data/drawing.ts';
import { command } from '../support/command.ts';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { ends } from './findings.ts';
import { compileErrors, project, root } from './project.ts';

const example = join(root, 'docs/examples/typed-handlers');

const failingFiles = (cwd: string) => Object.keys(compileErrors(cwd)).sort();

const awkward = 'it’s "fine", \\ ${x} */ größe';
const diagram = definitions(
  process(
    'Process.Größe',
    ends,
    '<task id="a.b" name="ends a comment */ throw 1; /*"/>',
    nodes('task', '__proto__'),
    '<callActivity id="call" calledElement="NotWrittenYet"/>',
    '<task id="again"><standardLoopCharacteristics/></task>',
    nodes('exclusiveGateway', 'x y'),
    flows('s>a.b>__proto__>call>again>x'),
    flow('x', 'y', { name: awkward.replaceAll('"', '&quot;') }),
    flow('x', 'e', { name: 'no' }),
    flow('y', 'e', { name: 'done' }),
    flow('y', 's'),
  ),
  process(
    'Mapped',
    node('subProcess sub', io({ outer: '=1' }), node('task inner', io({ 'own.part': '=2' }))),
  ),
  process('Plain', '<startEvent id="s2"/><endEvent id="e2"/>', flows('s2>e2')),
);
const tables = (type: string, body: string) =>
  `import type * as flows from './flows.ts';\nexport const table: flows.${type} = ${body};`;
const wrong = {
  'wrong-process.ts': tables('Handlers', `{ 'Process.Grösse': {} }`),
  'wrong-task.ts': tables('Handlers', `{ 'Process.Größe': { 'a.c': () => ({}) } }`),
  'wrong-branch.ts': tables('Judges', `{ 'Process.Größe': { x: () => 'yes' } }`),
  'wrong-gateways-branch.ts': tables(
    'Judges',
    `{ 'Process.Größe': { x: async () => ({ choice: 'done' }) } }`,
  ),
  'wrong-table.ts': tables('Handlers', `{ 'Process.Größe': { x: () => ({}) } }`),
  'wrong-slot.ts': tables('Handlers', `{ 'Process.Größe': { 'a.b': { input: () => ({}) } } }`),
  'wrong-without-gateways.ts': tables('Judges', `{ Plain: { x: () => 'no' } }`),
  'wrong-data.ts': tables('Handlers<{ n: number }>', `{ Plain: { e2: ({ data }) => ({ m: data.m }) } }`),
  'wrong-local.ts': tables(
    'Handlers<{ n: number }>',
    `{ Mapped: { inner: ({ data }) => ({ m: data.part }) } }`,
  ),
  'wrong-end.ts': tables(`Ends['Plain']`, `'e'`),
};
const right = `
import { createParley, wait } from 'parley-bpmn';
import type { Guards, Handlers, Judges, ProcessId } from './flows.ts';
export const mapped: Handlers<{ n: number }> = { Mapped: { inner: ({ data }) => ({ all: [data.n, data.outer, data.own] }) } };
export const withLocals = createParley({ handlers: mapped });
interface Item { name?: string }
interface Data { n: number; items: Item[] }
const id = 'Process.Größe' satisfies ProcessId;
const handlers: Handlers<Data> = {
  [id]: { 'a.b': ({ data }) => ({ n: data.n + 1 }), call: { input: () => ({}), attempts: 2 }, again: () => wait({ prompt: '?' }) },
};
const judges: Judges<Data> = {
  [id]: {
    x: async ({ data }) => (data.n > 0 ? ${JSON.stringify(awkward)} : { choice: 'no', reason: 'none' }),
    y: { judge: () => 'y_s', pure: true },
    again: () => 'no',
  },
  Process_HumanAgentDiscussion: { GW_WhatCameBack: () => 'unclear' },
};
const guards: Guards = { [id]: { x: { instead: () => undefined } } };
await createParley({ handlers, judges, guards });
`;

test('a wrong id or branch does not compile, and right ones fit createParley', async () => {
  const cwd = project({ ...wrong, 'right.ts': right, 'test.bpmn': diagram });
  expect(await command(['types', 'test.bpmn', '--out', 'flows.ts'], { cwd })).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(failingFiles(cwd)).toEqual(Object.keys(wrong).sort());
});

test("the manual's example compiles, checks clean and runs", async () => {
  const cwd = project({
    'main.ts': readFileSync(join(example, 'main.ts')),
    'handlers.ts': readFileSync(join(example, 'handlers.ts')),
  });
  const load = [example, '--handlers', 'handlers.ts'];
  await command(['types', ...load, '--out', 'flows.ts'], { cwd });
  expect(compileErrors(cwd)).toEqual({});
  expect((await command(['check', ...load], { cwd })).stdout).toBe('Checked 1 diagram: no faults.\n');
  const { stdout } = await command(['run', ...load, '--input', '{"ref":"main"}'], { cwd });
  expect(JSON.parse(stdout)).toEqual({ ref: 'main', artifact: 'main.tar' });
});

test('a diagram that cannot load gives no types', async () => {
  const input = definitions(process('p', '<complexGateway id="g"/>'));
  expect(await command(['types', '-'], { input })).toMatchObject({ status: 2, stdout: '' });
});
