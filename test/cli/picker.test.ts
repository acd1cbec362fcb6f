import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { keys, onTerminal } from '../support/command.ts';
import { definitions, flow, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { folderWith, question, review } from './samples.ts';

const { enter, down, space } = keys;

test('a stray Enter picks nothing; a pick is the word of the person asked; NO_COLOR holds', async (context) => {
  const { cwd, json } = folderWith({
    'q.json': { ...question, recommend: { option: 'sqlite', why: 'small' } },
  });
  const terminal = onTerminal(context, 'parley ask q.json --out record.json', {
    cwd,
    env: { NO_COLOR: '1' },
  });
  await terminal.at('SQLite (recommended)', enter);
  await terminal.at('◆  Your answer', down, down, enter);
  const { status, raw, screen } = await terminal.ended;
  expect(status).toBe(0);
  expect(json('record.json')).toMatchObject({
    answer: 'postgres',
    answeredBy: question.askedOf,
    exchange: [{ answered: 'postgres' }],
  });
  expect(screen).toContain('Recorded as the answer: "PostgreSQL"');
  expect(screen).not.toMatch(/Type an answer|Something else/);
  expect(raw.split('\x1b').filter((rest) => /^\[[39]\dm/.test(rest))).toEqual([]);
});

test('something else is offered where it can settle, and is sent as that', async (context) => {
  const { cwd, store } = folderWith({});
  const parley = await parleyWith({ store });
  const { id } = await parley.start('Process_HumanAgentDiscussion', { input: { ...question, other: true } });
  const terminal = onTerminal(context, `parley answer ${id}`, { cwd });
  await terminal.at('Something else, in my own words', down, down, down, enter);
  await terminal.at('In your own words', 'MariaDB', enter);
  await terminal.ended;
  expect(await parley.journal(id)).toContainEqual(
    expect.objectContaining({ output: { text: 'MariaDB', other: true } }),
  );
});

test('a stray Enter does not mark a task as done', async (context) => {
  const { cwd, store } = folderWith({ 'review.bpmn': review });
  const terminal = onTerminal(context, 'parley run review.bpmn', { cwd });
  await terminal.at('Leave it for later', enter);
  await terminal.at('◆  Is it done?', keys.ctrlC);
  expect((await terminal.ended).status).toBe(3);
  expect((await (await parleyWith({ store })).runs()).runs).toMatchObject([{ open: [{ id: 'check:1' }] }]);
});

test('a harness and its repositories are settled in one exchange, without JSON', async (context) => {
  const { cwd, json } = folderWith({
    'q.json': {
      open: ['harness', 'repositories'],
      askedOf: { kind: 'person' },
      candidates: ['bootstrap', 'cat-harness'],
    },
  });
  const terminal = onTerminal(context, 'parley ask q.json > record.json', { cwd });
  await terminal.at('Leave it for later', down, down, enter);
  await terminal.at('add one', down, enter);
  await terminal.at('1 › URL', 'site.git', enter);
  await terminal.at('1 › Role', down, down, enter);
  await terminal.at('1 › Note', enter);
  await terminal.at('add another', enter);
  expect((await terminal.ended).status).toBe(0);
  expect(json('record.json')).toMatchObject({
    harness: 'cat-harness',
    repositories: [{ url: 'site.git', role: 'written-to' }],
    exchange: [{}],
  });
});

test.for(['ctrlC', 'ctrlD'] as const)('%s is not an answer: the run is kept', async (key, context) => {
  const { cwd, store } = folderWith({ 'q.json': question });
  const terminal = onTerminal(context, 'parley ask q.json', { cwd });
  await terminal.at('Leave it for later', keys[key]);
  expect(await terminal.ended).toMatchObject({ status: 3, screen: expect.stringContaining('parley answer') });
  expect((await (await parleyWith({ store })).runs()).runs).toMatchObject([{ open: [{ id: 'A_Answer:1' }] }]);
});

test('a deadline closes the picker, and is silence', async (context) => {
  const { cwd, json } = folderWith({
    'q.json': { ...question, deadline: 'PT1.5S', default: { option: 'sqlite', statedIn: 'README' } },
  });
  const { status, screen } = await onTerminal(context, 'parley ask q.json > record.json', { cwd }).ended;
  expect(status).toBe(0);
  expect(screen).toMatch(/note: .*SQLite/);
  expect(json('record.json')).toMatchObject({ answer: 'sqlite', determinedBy: 'assumed' });
});

test('what a person picks is refused if an agent was asked', async (context) => {
  const { cwd, store } = folderWith({
    'q.json': { ...question, askedOf: { kind: 'agent', id: 'reviewer' } },
  });
  const terminal = onTerminal(context, 'parley ask q.json', { cwd });
  await terminal.at('Leave it for later', down, enter);
  expect(await terminal.ended).toMatchObject({
    status: 3,
    screen: expect.stringContaining('--by agent:reviewer'),
  });
  const parley = await parleyWith({ store });
  const [run] = (await parley.runs()).runs;
  expect((await parley.journal(run!.id)).at(-1)).toMatchObject({ type: 'refused', by: { kind: 'person' } });
});

test('a stored question can be declined, and closes when it is answered elsewhere', async (context) => {
  const { cwd, store } = folderWith({});
  const parley = await parleyWith({ store });
  const start = () => parley.start('Process_HumanAgentDiscussion', { input: question });
  const [declined, overtaken] = [await start(), await start()];
  const terminal = onTerminal(context, `parley answer ${declined.id} && parley answer ${overtaken.id}`, {
    cwd,
  });
  await terminal.at('Leave it for later', down, down, down, enter);
  await terminal.at('Why?', enter);
  await terminal.at('Leave it for later');
  await parley.answer(overtaken.id, 'sqlite');
  expect(await terminal.ended).toMatchObject({
    status: 0,
    screen: expect.stringContaining('no longer open'),
  });
  expect((await parley.get(declined.id)).output).toMatchObject({
    outcome: 'unsettled',
    exchange: [{ answered: '[declined]' }],
  });
});

test('a task with a schema is filled in field by field, and a branch is picked', async (context) => {
  const schema = {
    type: 'object',
    required: ['count', 'safe', 'tags', 'repositories'],
    properties: {
      count: { type: 'integer', minimum: 1 },
      safe: { type: 'boolean', default: true },
      remark: { type: 'string', default: 'fine' },
      tags: { type: 'array', items: { enum: ['api', 'docs'] } },
      repositories: { type: 'array', minItems: 1, items: { $ref: '#/definitions/repository' } },
    },
    definitions: {
      repository: {
        type: 'object',
        required: ['url', 'role'],
        properties: { url: { type: 'string' }, role: { enum: ['read-from', 'written-to'] } },
      },
    },
  };
  const { cwd, json } = folderWith({
    'review.bpmn': review,
    'h.mjs': `export const schemas = { review: { outputs: { check: ${JSON.stringify(schema)} } } };`,
  });
  const terminal = onTerminal(context, 'parley run review.bpmn --handlers h.mjs > record.json', { cwd });
  await terminal.at('Leave it for later', down, enter);
  await terminal.at('count', '0', enter);
  await terminal.at('▲', '\x15', '3', enter);
  await terminal.at('safe (usually true)', enter);
  await terminal.at('◆  safe', down, down, enter);
  await terminal.at('remark (optional)', enter);
  await terminal.at('tags', down, space, enter);
  await terminal.at('repositories 1 › url', '42', enter);
  await terminal.at('repositories 1 › role', down, down, enter);
  await terminal.at('add another', enter);
  await terminal.at('Which way?', down, enter);
  expect((await terminal.ended).status).toBe(0);
  expect(json('record.json')).toEqual({
    count: 3,
    safe: false,
    tags: ['docs'],
    repositories: [{ url: '42', role: 'written-to' }],
  });
});

test('a form keeps what is typed or says why not, and asks again for what the whole schema refuses', async (context) => {
  const schema = {
    type: 'object',
    required: ['amount', 'note', 'owner'],
    properties: {
      amount: { type: 'number' },
      note: { type: 'string' },
      owner: { type: ['string', 'null'] },
      why: { type: 'string' },
    },
    dependentRequired: { amount: ['why'] },
  };
  const { cwd, json } = folderWith({
    'review.bpmn': review,
    'h.mjs': `export const schemas = { review: { outputs: { check: ${JSON.stringify(schema)} } } };`,
  });
  const terminal = onTerminal(context, 'parley run review.bpmn --handlers h.mjs > record.json', { cwd });
  await terminal.at('Leave it for later', down, enter);
  await terminal.at('amount', '1234567890123456789', enter);
  await terminal.at('would be rounded', '\x15', '12,50', enter);
  await terminal.at('Use a point', '\x15', '12.50', enter);
  await terminal.at('◆  note', '\x1b[200~one\rtwo\x1b[201~');
  await terminal.at('none of it was taken');
  await terminal.at('◆  note', '\x1b[200~007\x1b[201~', enter);
  await terminal.at('◆  owner', down, down, enter);
  await terminal.at('why (optional)', enter);
  await terminal.at('why: This is needed.');
  await terminal.at('Put that right?', down, down, enter);
  await terminal.at('◆  why', 'refund', enter);
  await terminal.at('Which way?', down, enter);
  expect((await terminal.ended).status).toBe(0);
  expect(json('record.json')).toEqual({ amount: 12.5, note: '007', owner: null, why: 'refund' });
});

test('of several open requests one is picked, and of an inclusive choice several ways', async (context) => {
  const ways = ['a', 'b', 'c'].map((to) => flow('which', to, { name: `Way ${to}` }));
  const steps = [nodes('startEvent', 's'), nodes('task', 'first a b c'), nodes('inclusiveGateway', 'which')];
  const { cwd, store } = folderWith({
    'p.bpmn': definitions(process('P', ...steps, flows('s>first', 's>which'), ...ways)),
  });
  const terminal = onTerminal(context, 'parley run p.bpmn', { cwd });
  await terminal.at('Leave them for later', down, enter);
  await terminal.at('Leave it for later', down, down, down, down, enter);
  await terminal.at('Which ways?', space, down, down, space, enter);
  await terminal.at('Leave them for later', keys.up, enter);
  expect((await terminal.ended).status).toBe(3);
  const [run] = (await (await parleyWith({ store })).runs()).runs;
  expect(run!.open.map(({ element }) => element)).toEqual(['first', 'a', 'c']);
});

test('the steps of an ad-hoc sub-process are picked, and then none', async (context) => {
  const example = fileURLToPath(new URL('../../docs/examples/research', import.meta.url));
  const { cwd } = folderWith({});
  const terminal = onTerminal(context, `parley run '${example}'`, { cwd });
  await terminal.at('Search: Finds sources for the query.');
  await terminal.at('Leave it for later', down, enter);
  await terminal.at('Is it done?', down, enter);
  await terminal.at('Nothing more: finish', down, down, down, down, enter);
  expect((await terminal.ended).status).toBe(0);
});

test('a decision table is given only the facts that the run lacks', async (context) => {
  const example = fileURLToPath(new URL('../../docs/examples/review-rules', import.meta.url));
  const { cwd, text } = folderWith({ 'input.json': { lines: 40 } });
  const terminal = onTerminal(context, `parley run '${example}' --input input.json --journal j.jsonl`, {
    cwd,
  });
  await terminal.at('Leave it for later', down, enter);
  await terminal.at('lines (', enter);
  await terminal.at('tested (', 'True', enter);
  expect((await terminal.ended).status).toBe(0);
  expect(text('j.jsonl')).toContain('"end":"End_Quick"');
});
