import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseJournal } from '../../engine/journal/journal-file.ts';
import { command, paste } from '../support/command.ts';
import { definitions, nodes, parleyWith, process } from '../support/diagram.ts';
import { needShared, shared } from '../support/shared.ts';
import { folderWith, offered, oneTask, question, review, timerAfter } from './samples.ts';

test('the upstream diagram runs unmodified to a settled record, and leaves no store behind', async (context) => {
  needShared(context);
  const { cwd, json, text } = folderWith({
    'q.json': { open: ['harness'], askedOf: { kind: 'person' }, candidates: ['bootstrap', 'cat-harness'] },
    'r.json': ['either', 'cat-harness', 'one too many'],
  });
  const diagram = shared('upstream/bootstrap/human-agent-discussion.bpmn');
  const files = [
    '--input',
    'q.json',
    '--replies',
    'r.json',
    '--out',
    'the record.json',
    '--journal',
    'j.jsonl',
  ];
  const { status, stdout, stderr } = await command(['run', diagram, ...files], { cwd });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ outcome: 'settled', harness: 'cat-harness' });
  expect(json('the record.json')).toEqual(JSON.parse(stdout));
  expect(parseJournal(text('j.jsonl'), 'j.jsonl').at(-1)).toMatchObject({
    type: 'finished',
    status: 'ended',
  });
  expect(stderr).toMatch(/warning: r\.json: 1 reply was left over/);
  expect(readdirSync(cwd).sort()).toEqual(['j.jsonl', 'q.json', 'r.json', 'the record.json']);
});

test('when the replies run out the run is kept, and the printed command resumes it', async () => {
  const { cwd, json } = folderWith({ 'r.json': ['whichever'] });
  const input = Buffer.from(`\ufeff${JSON.stringify(question)}\r\n`, 'utf16le');
  const asked = await command(['ask', '-', '--replies', 'r.json', '--out', "it's here.json"], { cwd, input });
  expect(asked).toMatchObject({ status: 3, stdout: '' });
  const resumed = await paste(offered(asked.stderr, 'answer').replace('REPLY', 'postgres'), { cwd });
  expect(resumed.status).toBe(0);
  expect(JSON.parse(resumed.stdout)).toMatchObject({
    answer: 'postgres',
    exchange: [{ answered: 'whichever' }, {}],
  });
  expect(json("it's here.json")).toEqual(JSON.parse(resumed.stdout));
});

test('silence applies the default and says so; a reply from somebody else is refused and the next is used', async () => {
  const input = { ...question, default: { option: 'sqlite', statedIn: 'README' } };
  const replies = [{ text: 'postgres', by: { kind: 'agent' } }, null];
  const { status, stdout, stderr } = await command([
    'ask',
    JSON.stringify(input),
    '--replies',
    JSON.stringify(replies),
  ]);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ answer: 'sqlite', determinedBy: 'assumed' });
  expect(stderr).toMatch(/warning: --replies: reply 1: /);
  expect(stderr).toMatch(/note: .*SQLite/);
});

test('replies never complete a plain task', async () => {
  const { cwd, store } = folderWith({ 'a.bpmn': oneTask });
  const { status, stderr } = await command(['run', 'a.bpmn', '--replies', '["yes"]'], { cwd });
  expect(status).toBe(3);
  expect(stderr).toContain('left over');
  expect((await (await parleyWith({ store })).runs()).runs).toMatchObject([{ open: [{ element: 'a' }] }]);
});

test('moves drive a run, and an expectation that does not hold is exit 1 with the journal written', async () => {
  const { cwd, text } = folderWith({
    'review.bpmn': review,
    'good.json': [
      { start: 'review', input: { v: 1 } },
      { complete: 'check', output: { ok: true } },
      { complete: 'ship', choice: 'yes' },
    ],
    'bad.json': [{ complete: 'check', status: 'ended' }],
  });
  const good = await command(['run', 'review.bpmn', '--moves', 'good.json'], { cwd });
  expect([good.status, JSON.parse(good.stdout)]).toEqual([0, { v: 1, ok: true }]);
  const bad = await command(['run', 'review.bpmn', '--moves', 'bad.json', '--journal', 'j.jsonl'], { cwd });
  expect(bad).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('bad.json: step 1: expected the status "ended", but found "waiting"'),
  });
  expect(text('j.jsonl')).toContain('"resolved"');
});

test('a near timer is sat out, and a far one leaves the run waiting', async () => {
  const { cwd } = folderWith({ 'near.bpmn': timerAfter('PT0.3S'), 'far.bpmn': timerAfter('P90D') });
  expect((await command(['run', 'near.bpmn'], { cwd })).status).toBe(0);
  expect(await command(['run', 'far.bpmn'], { cwd })).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('in 90 days'),
  });
});

test('terminal escapes stay text, and the record keeps them', async () => {
  const text = 'a\x1b]0;title\x07\x9b2J\u202e\rb';
  const { stdout, stderr } = await command([
    'ask',
    JSON.stringify({ question: `${text}?`, askedOf: question.askedOf }),
    '--replies',
    JSON.stringify([text]),
  ]);
  expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(stderr).toContain('a\\u001b]0;title\\u0007\\u009b2J\\u202e\\u000db');
  expect(JSON.parse(stdout).exchange[0].answered).toBe(text);
});

test.for([
  [['ask', 'bad.json'], /bad\.json: .*askedOf/],
  [['ask', 'q.json', '--replies', '["a", 2]'], /reply 2: expected a string, null or an object, but found 2/],
  [
    ['ask', 'q.json', '--out', 'nowhere/r.json'],
    /^error: nowhere\/r\.json: cannot be written: its folder does not exist/,
  ],
  [
    ['ask', 'q.json', '--replies', '["1", {"txet": "a"}]'],
    /^error: --replies: reply 2: .*Did you mean "text"/,
  ],
  [['ask', 'q.json', '--replies', '["1", {"text": "a", "by": "me"}]'], /^error: --replies: reply 2: by: /],
  [['ask', '-', '--replies', '-'], /standard input can be read only once/],
  [['run', 'discusion'], /Did you mean "discussion"/],
  [['run', 'two.bpmn'], /found "one" and "two"\. Name one with --process/],
  [
    ['run', 'two.bpmn', '--handlers', 'h.mjs'],
    /h\.mjs: expected it to export "handlers" or "judges", but found "handler"/,
  ],
] as const)('%j is bad usage, and makes no store', async ([args, message]) => {
  const { cwd } = folderWith({
    'q.json': question,
    'bad.json': { question: 'Why?' },
    'two.bpmn': definitions(
      process('one', nodes('startEvent', 's1')),
      process('two', nodes('startEvent', 's2')),
    ),
    'h.mjs': 'export const handler = {};',
  });
  expect(await command([...args], { cwd })).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(join(cwd, '.parley'))).toBe(false);
});
