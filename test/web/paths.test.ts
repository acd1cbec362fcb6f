// Which files a caller over HTTP or MCP can have the program read.
import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { wait, type ParleyOptions } from 'parley-bpmn';
import { matchers } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { asRemote } from '../../engine/values/party.ts';
import { connectHere } from '../mcp/client.ts';
import { line } from '../next-action/resolve.ts';
import { command, paste } from '../support/command.ts';
import { definitions, flows, nodes, parleyOn, process as processOf } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { caller, site } from './site.ts';

expect.extend(matchers);

const nextAction = 'Process_NextAction';
const done = line('a', 'COMPLETED');
const refusal = 'expected a path inside the workspace';

function folders() {
  const root = scratch({
    'work/ledger.jsonl': done,
    'work/deep/er/keep': '',
    'work-other/ledger.jsonl': done,
    'named/ledger.jsonl': done,
    'private/ledger.jsonl': done,
  });
  const links = {
    'work/out': '../private',
    'work/out.jsonl': join(root, 'private/ledger.jsonl'),
    'work/dangling.jsonl': '../private/none.jsonl',
    'work/in.jsonl': 'ledger.jsonl',
    'work/down': 'deep/er',
    'work/loop': 'loop',
    'private/back': '../work',
    alias: 'named',
  };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(root, link));
  const options = { workspace: `${root}/work`, allowedPaths: [`${root}/alias`] };
  return { root, options, secret: `${root}/private/ledger.jsonl` };
}

/** `P` waits at `Pick`, and then calls next-action with its data. */
const pickThenCall = (...more: string[]) =>
  definitions(
    processOf(
      'P',
      nodes('startEvent', 's'),
      nodes('task', 'Pick'),
      `<callActivity id="Call" calledElement="${nextAction}"/>`,
      flows('s>Pick>Call'),
      ...more,
    ),
  );

const incident = {
  status: 'incident',
  error: { code: 'INVALID_INPUT', message: expect.stringContaining(refusal) },
};

test('a ledger is read in the workspace and in what the operator names', async () => {
  const { root, options } = folders();
  const { api } = await site(options);
  const inside = ['work/ledger.jsonl', 'work/in.jsonl', 'work/deep/../ledger.jsonl', 'alias/ledger.jsonl'];
  const paths = [...inside, 'work/../named/ledger.jsonl'].map((path) => `${root}/${path}`);
  for (const ledger of [...paths, relative('.', paths[0]!)]) {
    const { body } = await api('/runs', { process: nextAction, input: { task_id: 'a', ledger } });
    expect(body, ledger).toMatchObject({ output: { ready: true } });
  }
  const looped = await api('/runs', {
    process: nextAction,
    input: { task_id: 'a', ledger: `${root}/work/loop` },
  });
  expect(looped.body.error.code).toBe('UNREADABLE_FILE');
});

test('any other is refused in the same words, whether or not it exists', async () => {
  const { root, options } = folders();
  const { api, parley } = await site(options);
  const outside = [
    'private/ledger.jsonl',
    'private/none.jsonl',
    'private/runs.db',
    'work-other/ledger.jsonl',
    'work/../private/ledger.jsonl',
    'work/out/ledger.jsonl',
    'work/out.jsonl',
    'work/dangling.jsonl',
    'work/out/../private/ledger.jsonl',
    'work/down/../../private/ledger.jsonl',
    'work/none/../out/ledger.jsonl',
    'private/../work/ledger.jsonl',
    'none/../work/ledger.jsonl',
    'private/back/ledger.jsonl',
  ].map((path) => `${root}/${path}`);
  const socket = `postgres:///runs?host=${root}/private`;
  const messages = new Set<string>();
  for (const ledger of [
    ...outside,
    socket,
    ` ${socket.toUpperCase()}`,
    `file:${root}/private/runs.db`,
    '-',
  ]) {
    const { status, body } = await api('/runs', { process: nextAction, input: { task_id: 'a', ledger } });
    expect([status, body.error?.code], ledger).toEqual([400, 'INVALID_INPUT']);
    messages.add(body.error.message.replace(/found .* Whoever/, ''));
  }
  expect([...messages]).toEqual([expect.stringContaining(`ledger: ${refusal}`)]);
  expect((await parley.runs()).runs).toEqual([]);
});

test('a path is refused past 1,024 characters, before it is followed', async () => {
  const { root, options } = folders();
  const { api } = await site(options);
  const ledger = `${`${root}/work`.padEnd(1_024 - 'ledger.jsonl'.length, '/')}ledger.jsonl`;
  const start = async (process: string, input: object) => (await api('/runs', { process, input })).body;
  expect(await start(nextAction, { task_id: 'a', ledger })).toMatchObject({ output: { ready: true } });
  const tooLong = { error: { code: 'INVALID_INPUT', message: expect.stringContaining('up to 1024') } };
  expect(await start(nextAction, { task_id: 'a', ledger: `/${ledger}` })).toMatchObject(tooLong);
  const common = `${root}/work/${'a/'.repeat(100_000)}`;
  expect(await start('Process_DecisionEntry', { common })).toMatchObject(tooLong);
});

test('a URL that the operator names is tried', async () => {
  const ledger = `postgres:///runs?host=${scratch()}`;
  const { api } = await site({ allowedPaths: [ledger] });
  const { body } = await api('/runs', { process: nextAction, input: { task_id: 'a', ledger } });
  expect(body.error.code).toBe('STORE_UNAVAILABLE');
});

test("decision-entry's common schema is confined, and so is a ledger whose schema the user replaced", async () => {
  const { options, secret } = folders();
  const { api } = await site({ ...options, schemas: { [nextAction]: { input: true } } });
  for (const [process, input] of Object.entries({
    Process_DecisionEntry: { common: secret },
    [nextAction]: { task_id: 'a', ledger: secret },
  }))
    expect((await api('/runs', { process, input })).body.error.message).toContain(refusal);
});

const path = { type: 'string', format: 'path' };

test.for([
  [{ items: { contentMediaType: 'text/x-path' } }, (file: string) => [file]],
  [{ prefixItems: [true, path] }, (file: string) => ['../text', file]],
  [{ additionalProperties: path, properties: { note: true } }, (file: string) => ({ note: '../text', file })],
  [{ patternProperties: { '^f': { anyOf: [{ type: 'null' }, path] } } }, (file: string) => ({ file })],
  [{ allOf: [{ $ref: '#/$defs/path' }] }, (file: string) => file],
  [{ if: true, else: { $ref: 'other.json#named' } }, (file: string) => file],
  [{ $ref: 'other.json#/$defs/inner' }, (file: string) => file],
  [{ $ref: '#' }, (file: string) => ({ v: { v: {}, top: file } })],
] as const)("a path in a user's schema is found in %j", async ([v, valueWith]) => {
  const { root, options, secret } = folders();
  const other = { $id: 'other.json', $defs: { inner: { $anchor: 'named', ...path } } };
  const input = { properties: { v, top: path }, $defs: { path, other } };
  const { api } = await site({ ...options, xml: pickThenCall(), schemas: { P: { input } } });
  const start = (file: string) => api('/runs', { process: 'P', input: { v: valueWith(file) } });
  expect((await start(`${root}/work/new.txt`)).status).toBe(200);
  expect((await start(secret)).body.error.message).toContain(refusal);
});

test.for<ParleyOptions>([
  { schemas: { P: { input: { properties: { ledger: path } } } } },
  { schemas: { P: { outputs: { Pick: { properties: { ledger: path } } } } } },
  { handlers: { P: { Pick: () => wait({ prompt: 'Where?', schema: { properties: { ledger: path } } }) } } },
])('an output that is known to be a path is refused, and the task stays open (%#)', async (more) => {
  const { root, options, secret } = folders();
  const { api, parley } = await site({ ...options, ...more, xml: pickThenCall() });
  const { id } = await parley.start('P', { input: { task_id: 'a' } });
  const pick = (ledger: string) => api(`/runs/${id}/complete`, { request: 'Pick', output: { ledger } });
  expect((await pick(secret)).body.error).toMatchObject({ code: 'INVALID_OUTPUT' });
  expect((await pick(`${root}/work/ledger.jsonl`)).body.status).toBe('ended');
});

test('a path that arrives by a call activity is an incident, whichever way it was sent', async () => {
  const { options, secret } = folders();
  const message = `<boundaryEvent id="Told" attachedToRef="Pick"><messageEventDefinition/></boundaryEvent>`;
  const { api, parley, linkTo, address } = await site({
    ...options,
    xml: pickThenCall(message, flows('Told>Call')),
  });
  const input = { task_id: 'a', ledger: secret };

  const started = (await api('/runs', { process: 'P', input })).body;
  expect(await parley.complete(started.id, 'Pick')).toMatchObject(incident);

  const [completed, sent, linked] = [
    await parley.start('P'),
    await parley.start('P'),
    await parley.start('P'),
  ];
  await api(`/runs/${completed.id}/complete`, { request: 'Pick', output: input });
  await api(`/runs/${sent.id}/send`, { message: 'Told', payload: input });
  await caller(address, linkTo(linked).token)('/link', { output: input });
  for (const { id } of [completed, sent, linked]) expect(await parley.next(id)).toMatchObject(incident);
  expect((await api(`/runs/${sent.id}/retry`, {})).body).toMatchObject(incident);
});

test("a path that a handler makes from the caller's words is an incident", async () => {
  const { root, options } = folders();
  const Pick = ({ data }: any) => ({ task_id: 'a', ledger: join(root, 'work', data.name) });
  const { api } = await site({ ...options, xml: pickThenCall(), handlers: { P: { Pick } } });
  const start = async (name: string) => (await api('/runs', { process: 'P', input: { name } })).body;
  expect(await start('ledger.jsonl')).toMatchObject({ status: 'ended' });
  expect(await start('../private/ledger.jsonl')).toMatchObject(incident);
});

test('a local caller stays free, even in a run that is answered over HTTP', async () => {
  const { options, secret } = folders();
  const { api, parley } = await site({ ...options, xml: pickThenCall() });
  const input = { task_id: 'a', ledger: secret };
  expect(await parley.start(nextAction, { input })).toMatchObject({ status: 'ended' });
  const { id } = await parley.start('P', { input });
  const answered = await api(`/runs/${id}/complete`, { request: 'Pick', output: { fine: true } });
  expect(answered.body.status).toBe('ended');
  const remote = (await api('/runs', { process: 'P' })).body;
  expect(await parley.complete(remote.id, 'Pick', { output: input })).toMatchObject({ status: 'ended' });
});

test('a run stays confined in another program, past a snapshot, a migration and a fork, until the path is allowed', async () => {
  const { root, options, secret } = folders();
  const store = `${root}/runs.db`;
  const loop =
    '<multiInstanceLoopCharacteristics><loopCardinality>150</loopCardinality></multiInstanceLoopCharacteristics>';
  const xml = pickThenCall(`<task id="Many">${loop}</task>`, flows('s>Many'));
  const handlers = { P: { Many: { pure: true, handler() {} } } };
  const { api } = await site({ ...options, store, xml, handlers });
  const start = async () =>
    (await api('/runs', { process: 'P', input: { task_id: 'a', ledger: secret } })).body.id;
  const [plain, migrated] = [await start(), await start()];

  const worker = await parleyOn(`${xml}\n`, { ...options, store, handlers });
  expect((await worker.journal(plain)).length).toBeGreaterThan(200);
  expect(await worker.migrate({ runs: [migrated] })).toMatchObject([{ outcome: 'migrated' }]);
  for (const id of [plain, migrated]) expect(await worker.complete(id, 'Pick')).toMatchObject(incident);
  expect(await worker.fork(plain, { at: 'Pick', output: {} })).toMatchObject(incident);
  await expect(await worker.journal(plain)).toReplay();

  const cwd = `${root}/work`;
  const held = await command(['retry', plain, '--store', store, '--allow-path', '../named'], { cwd });
  expect(held).toMatchObject({ status: 1, stdout: expect.stringContaining(refusal) });
  const again = /parley retry .*--allow-path \.\.\/named.*/.exec(held.stdout)![0];
  expect((await paste(`${again} --allow-path ../private`, { cwd })).status).toBe(0);
});

test("a fork that a channel makes for its caller is confined, even in a handler's place", async () => {
  const { options, secret } = folders();
  const parley = await parleyOn(pickThenCall(), { ...options, handlers: { P: { Pick() {} } } });
  const { id } = await parley.start('P');
  const given = { at: 'Pick', output: { task_id: 'a', ledger: secret } };
  expect(await parley.fork(id, given)).toMatchObject({ status: 'ended' });
  expect(await parley.fork(id, { ...given, by: asRemote({ kind: 'agent' }) })).toMatchObject(incident);
});

test('an agent over MCP is confined too', async () => {
  const { secret } = folders();
  const { call, refused, parley } = await connectHere({ diagrams: [scratch({ 'p.bpmn': pickThenCall() })] });
  const input = { task_id: 'a', ledger: secret };
  expect(
    (await refused('workflow_start', { process: nextAction, subject: 's', input })).error.message,
  ).toContain(refusal);
  const { id } = await parley.start('P');
  await call('workflow_complete', { instance: id, node: 'Pick', facts: input });
  expect(await parley.next(id)).toMatchObject(incident);
});
