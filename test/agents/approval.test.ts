import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import type { Parley, ParleyOptions, Reply } from 'parley-bpmn';
import { approveToolCall, modelJudge, type ApprovalQuestion, type ToolCall } from 'parley-bpmn/agents';
import { replay } from 'parley-bpmn/testing';
import { expect, test, vi } from 'vitest';
import { connectHere } from '../mcp/client.ts';
import { manualClock } from '../support/clock.ts';
import { command } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { discussion } from './discuss.ts';

const askedOf = { kind: 'person', id: 'on-call' } as const;
const call = { id: 'call-1', name: 'drop_table', input: { table: 'tmp' } };
const edit = { arguments: { table: 'tmp_2' } };

const waiting = async (parley: Parley) => (await parley.runs({ status: 'waiting' })).runs;

/** Begins to wait for an approval, and gives the question once it is open. */
async function ask(parley: Parley, asked: ToolCall = call, question: Partial<ApprovalQuestion> = {}) {
  const approval = approveToolCall(parley, asked, { askedOf, ...question });
  // A test may end while it waits.
  approval.catch(() => undefined);
  const run = await vi.waitUntil(async () => (await waiting(parley))[0], { interval: 2, timeout: 20_000 });
  return { approval, run: run.id, prompt: run.open[0]!.prompt! };
}

async function after(replies: (string | null | Reply)[], options?: ParleyOptions, asked = call) {
  const parley = await parleyWith(options);
  const { approval, run } = await ask(parley, asked);
  for (const reply of replies) await parley.answer(run, reply, reply === null ? {} : { by: askedOf });
  return approval;
}

const argumentsIn = (prompt: string) => JSON.parse(/^Arguments: (.*?)\n\n/ms.exec(prompt)![1]!);

test('the message is the one in the manual, and the run replays', async () => {
  const parley = await parleyWith();
  const { prompt, run } = await ask(parley, call, { deadline: 'PT2H' });
  const manual = readFileSync(join(import.meta.dirname, '../../docs/guides/approvals.md'), 'utf8');
  expect(prompt).toBe(/```text\n(.*?)\n```/s.exec(manual)![1]);
  await parley.answer(run, { data: edit });
  expect((await replay(parley, { live: true })).ok).toBe(true);
});

test.for(['yes', 'Approve', 'approved', '1', 'yes, go ahead', 'ok'])('%j approves', async (reply) => {
  expect(await after([reply])).toMatchObject({
    approved: true,
    edited: false,
    input: call.input,
    record: { answeredBy: askedOf, exchange: [{ asked: expect.stringContaining('"table": "tmp"') }] },
  });
});

test.for<[(string | null | Reply)[], string]>([
  [['no'], 'the person "on-call" denied it.'],
  [['No, we still need it'], 'the person "on-call" replied "No, we still need it".'],
  [[{ text: 'Archive it instead', other: true }], 'replied "Archive it instead".'],
  [[{ declined: true }], 'declined to answer.'],
  [[{ declined: true, text: 'yes' }], 'replied "yes".'],
  [[null], 'nobody answered.'],
  [
    ['yes, unless billing reads it', null],
    'no plain yes came. The replies were "yes, unless billing reads it".',
  ],
  [['I guess so', 'probably?'], '"I guess so", and then "probably?".'],
  [['yes but only tmp_2', 'whatever'], 'no plain yes came'],
  [[{ data: { approved: false } }, { data: { table: 'tmp_2' } }], 'no plain yes came'],
  [[{ data: { arguments: {} } }, null], 'no plain yes came'],
  [[{ text: 'no', data: edit }, null], 'no plain yes came'],
  [[{ data: { table: 'tmp_2' } }, 'yes'], 'tmp_2'],
  [['{ "table": "tmp_2" }', 'yes'], 'no plain yes came'],
  [['yes, but with {table: tmp_2}', 'yes'], 'no plain yes came'],
  [['make it tmp_2', 'yes'], '"make it tmp_2", and then "yes".'],
  [['table: tmp_2', 'ok'], 'no plain yes came'],
  [[{ text: 'yes', data: edit }, 'yes'], 'no plain yes came'],
  [[{ text: 'Billing reads this one', data: edit }], 'Billing reads this one'],
])('%j does not approve', async ([replies, reason]) => {
  expect(await after(replies)).toMatchObject({
    approved: false,
    input: call.input,
    reason: expect.stringContaining(reason),
  });
});

test('the follow-up shows the arguments again, once, and a plain yes to it approves', async () => {
  for (const first of ['I guess so', 'Which table?']) {
    const { approved, record } = await after([first, 'yes']);
    expect([approved, record!.exchange[1]!.asked.split('"table": "tmp"').length]).toEqual([true, 2]);
  }
});

test.for([
  { ...call, input: { table: 'Should I cancel it?' } },
  { ...call, name: 'a. Should I cancel it' },
])('words in the call do not change how a reply is read: %j', async (asked) => {
  const parley = await parleyWith();
  const { run } = await ask(parley, asked);
  expect((await parley.answer(run, 'cancel it')).output ?? {}).not.toMatchObject({ answer: 'yes' });
});

test('edited arguments are what is approved and recorded, unless editing is off', async () => {
  expect(await after([{ data: edit }])).toMatchObject({
    approved: true,
    edited: true,
    input: edit.arguments,
    record: { answer: edit },
  });
  const parley = await parleyWith();
  const { approval, run } = await ask(parley, call, { editable: false });
  for (const _ of [1, 2]) await parley.answer(run, { data: edit });
  expect((await approval).approved).toBe(false);
});

test.for<[Record<string, string>, object]>([
  [{ option: 'yes' }, { approved: true, input: call.input }],
  [{ arguments: '{"table":"tmp_2"}' }, { approved: true, input: edit.arguments }],
  [{ text: 'Archive it' }, { approved: false, reason: expect.stringContaining('Archive it') }],
  [
    { option: 'no', text: 'Billing reads it' },
    { approved: false, reason: expect.stringContaining('Billing') },
  ],
])("in MCP's picker, %j", async ([content, expected]) => {
  const { parley, call: callTool } = await connectHere({ pick: () => ({ action: 'accept', content }) });
  const { approval, run } = await ask(parley);
  await callTool('ask', { instance: run });
  expect(await approval).toMatchObject(expected);
});

test('a deadline denies, with no worker', async () => {
  const clock = manualClock();
  const { approval } = await ask(await parleyWith({ clock }), call, { deadline: 'PT1H' });
  clock.advance(3_600_000);
  expect(await approval).toMatchObject({ approved: false, record: { outcome: 'unsettled' } });
});

test('an agent and another person are refused, and cancelling denies', async () => {
  const parley = await parleyWith();
  const { approval, run } = await ask(parley);
  for (const by of [{ kind: 'agent', id: 'on-call' } as const, { kind: 'person', id: 'guest' } as const])
    await expect(parley.answer(run, 'yes', { by })).rejects.toMatchObject({ code: 'WRONG_ANSWERER' });
  await parley.cancel(run);
  expect(await approval).toMatchObject({ approved: false, reason: expect.stringContaining('cancelled') });
});

test("a judge's or a model's reading does not approve", async () => {
  const judgedBy = (GW_WhatCameBack: any) => ({ judges: { [discussion]: { GW_WhatCameBack } } });
  for (const answer of ['yes', edit]) {
    const judge = () => ({ choice: 'settles it', output: { answer } });
    expect((await after(['hm, fine I suppose'], judgedBy(judge))).approved).toBe(false);
  }
  const text = JSON.stringify({ choice: 'settles it', answer: 'yes', quote: 'fine', reason: 'It is a yes.' });
  const model = modelJudge({ doGenerate: async () => ({ content: [{ type: 'text', text }] }) });
  expect((await after(['hm, fine I suppose', null], judgedBy(model))).approved).toBe(false);
});

test("a yes confirms a judge's suggestion, so it approves only if that was to approve", async () => {
  for (const answer of ['yes', 'no']) {
    const GW_WhatCameBack = ({ data }: any) =>
      data.reply.text === 'yes'
        ? { choice: 'settles it', output: { answer: 'yes' } }
        : { choice: 'unclear', output: { suggest: answer } };
    const { approved } = await after(['hm', 'yes'], { judges: { [discussion]: { GW_WhatCameBack } } });
    expect(approved).toBe(answer === 'yes');
  }
});

test('blank Braille does not pass for a space', async () => {
  const { prompt } = await ask(await parleyWith(), { ...call, input: { command: 'rm a\u2800b' } });
  expect(prompt).toContain('"rm a\\u2800b"');
});

test('a yes to a message without the arguments does not approve', async () => {
  const handlers = { [discussion]: { A_PutQuestion: () => ({ prompt: 'All right?' }) } };
  expect(await after(['yes'], { handlers })).toMatchObject({
    approved: false,
    reason: expect.stringContaining('no message showed'),
  });
});

test('the same call is one discussion, and another id, name, scope or argument is another', async () => {
  const parley = await parleyWith();
  const first = { ...call, input: { table: 'tmp', cascade: true } };
  const { run } = await ask(parley, first);
  await parley.answer(run, 'yes');
  const reordered = { ...call, input: { cascade: true, table: 'tmp' } };
  expect(await approveToolCall(parley, reordered, { askedOf, why: 'Reworded' })).toMatchObject({
    approved: true,
    run,
  });
  const others: [ToolCall, object?][] = [
    [{ ...first, id: 'call-2' }],
    [{ ...first, name: 'truncate' }],
    [{ ...first, input: { table: 'tmp', cascade: 'true' } }],
    [first, { scope: 'conversation-2' }],
  ];
  for (const [other, question] of others) {
    const { approval, run: its } = await ask(parley, other, question);
    await parley.answer(its, 'no');
    expect((await approval).approved).toBe(false);
  }
  await expect(
    approveToolCall(parley, first, { askedOf: { kind: 'person', id: 'owner' } }),
  ).rejects.toMatchObject({
    code: 'KEY_REUSED',
  });
});

test('changing the arguments while it waits does not change what is approved', async () => {
  const parley = await parleyWith();
  const input = { table: 'tmp' };
  const { approval, run } = await ask(parley, { ...call, input });
  input.table = 'orders';
  await parley.answer(run, 'yes');
  expect((await approval).input).toEqual({ table: 'tmp' });
});

test('closing throws, and after a restart the reply that the command gave meanwhile counts', async () => {
  const store = join(scratch(), 'runs.db');
  const before = await parleyWith({ store });
  const { approval, run } = await ask(before);
  await before.close();
  await expect(approval).rejects.toMatchObject({ code: 'CLOSED' });
  await command(['answer', run, '--data', JSON.stringify(edit), '--store', store, '--by', 'person:on-call']);
  const again = await approveToolCall(await parleyWith({ store }), call, { askedOf });
  expect(again).toMatchObject({ run, approved: true, input: edit.arguments });
});

test('a signal stops the waiting and leaves the question open; one that has aborted asks nothing', async () => {
  const parley = await parleyWith();
  const stop = new AbortController();
  const { approval, run } = await ask(parley, call, { signal: stop.signal });
  stop.abort(new Error('Shutting down'));
  await expect(approval).rejects.toThrow('Shutting down');
  await expect(
    approveToolCall(parley, { ...call, id: 'call-2' }, { askedOf, signal: stop.signal }),
  ).rejects.toThrow('Shutting down');
  expect(await waiting(parley)).toMatchObject([{ id: run }]);
});

test('any arguments are shown whole, as JSON with no hidden character', async () => {
  const parley = await parleyWith();
  const hidden = 'a\u202eb\u200b\u001b[2K\u0085\u2028\u00a0\u{e0041}\r\n\n${x} <b>  ';
  const samples = fc.sample(fc.jsonValue({ stringUnit: 'binary' }), { seed: 1, numRuns: 30 });
  const inputs = [
    { [hidden]: hidden },
    { text: 'x'.repeat(300_000) },
    JSON.parse('{"__proto__":1}'),
    ...samples,
  ];
  for (const [index, input] of inputs.entries()) {
    const { prompt, run, approval } = await ask(parley, { ...call, id: `call-${index}`, input });
    expect(argumentsIn(prompt)).toEqual(JSON.parse(JSON.stringify(input)));
    expect(prompt.replace(/[ \n]/g, '')).not.toMatch(/[\p{Cc}\p{Cf}\p{Z}]/u);
    await parley.answer(run, 'yes');
    expect((await approval).approved).toBe(true);
  }
});

test.for<[object, object, string]>([
  [{ id: undefined }, {}, `the call's "id" to be some text`],
  [{ input: { at: new Map() } }, {}, 'found a Map at at'],
  [{ input: { text: 'x'.repeat(1_000_001) } }, {}, 'limit of 1000000'],
  [{ input: { text: '\u200b'.repeat(200_000) } }, {}, 'limit of 1000000'],
  [{}, { askedOf: { kind: 'agent' } }, '"askedOf" to be a person'],
  [{}, { default: { option: 'yes', statedIn: 'the policy' } }, 'but found "default"'],
  [{}, { decided: [] }, 'but found "decided"'],
  [{}, { deadlin: 'PT1H' }, 'Did you mean "deadline"?'],
  [{}, { deadline: 'soon' }, 'an ISO 8601 duration'],
  [{}, { editable: 'no' }, 'true or false'],
  [{}, { signal: new AbortController() }, 'an AbortSignal'],
])('bad input %# is refused, and nobody is asked', async ([asked, question, message]) => {
  const parley = await parleyWith();
  await expect(approveToolCall(parley, { ...call, ...asked }, { askedOf, ...question })).rejects.toThrow(
    message,
  );
  expect((await parley.runs()).runs).toEqual([]);
});
