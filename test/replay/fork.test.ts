import { wait } from 'parley-bpmn';
import { matchers } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { eventually } from '../durability/site.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { day, deploying } from './deploy.ts';

expect.extend(matchers);

test('a fork takes another answer, runs no earlier step, and has neither the key nor the claims', async () => {
  const { parley, run, calls } = await deploying();
  await parley.answer(run.id, 'yes');
  const before = await parley.journal(run.id);
  calls.length = 0;
  const fork = await parley.fork(run.id, { at: 'Ask', reply: 'no' });
  expect(fork).toMatchObject({ status: 'ended', output: { size: 150, Approve: { output: { text: 'no' } } } });
  expect([fork.key, calls]).toEqual([undefined, []]);
  const journal = await parley.journal(fork.id);
  expect(journal[0]).toMatchObject({ run: fork.id, forkedFrom: { run: run.id, request: 'Approve:1/Ask:1' } });
  expect(journal.map(({ type }) => type)).not.toContain('attempted');
  expect(await parley.journal(run.id)).toEqual(before);
  await expect(journal).toReplay();
});

test("another result for a handler's step, or another branch at a condition", async () => {
  const { parley, run, calls } = await deploying();
  await parley.answer(run.id, 'yes');
  calls.length = 0;
  const small = await parley.fork(run.id, { at: 'Build', output: { size: 1 } });
  expect(calls).toEqual(['Ask']);
  expect((await parley.answer(small.id, 'yes')).end).toBe('Small');
  expect((await parley.fork(run.id, { at: 'Big', choice: 'Small' })).end).toBe('Small');
});

test('with no answer it waits, and a question that had timed out has its whole time again', async () => {
  const { parley, run, clock } = await deploying();
  clock.advance(40 * day);
  await parley.next(run.id);
  const fork = await parley.fork(run.id, { at: 'Ask' });
  expect(fork.open).toMatchObject([
    { id: 'Approve:1/Ask:1', deadline: new Date(clock.now() + 30 * day).toISOString() },
  ]);

  const heard: string[] = [];
  void parley.work({
    onNotice: (notice) => {
      if (notice.run === fork.id) heard.push(notice.type);
    },
  });
  await eventually(() => heard).toEqual(['question']);
});

test.for([false, true])('a fork that asked its open questions again replays (live: %s)', async (live) => {
  const body = [nodes('startEvent', 's'), nodes('task', 'A B'), flows('s>A', 's>B')];
  const ask = () => wait({ prompt: 'Ready?', deadline: 'P1D' });
  const setup = {
    diagrams: [scratch({ 'p.bpmn': definitions(process('P', ...body)) })],
    handlers: { P: { A: ask, B: { handler: ask, pure: true } } },
  };
  const clock = manualClock();
  const parley = await parleyWith({ ...setup, clock });
  const { id } = await parley.start('P');
  // Both of the first deadlines have passed by the time of the fork.
  clock.advance(3 * day);
  const fork = await parley.fork(id, { at: 'A' });
  await parley.complete(fork.id, 'A', { output: { text: 'yes' } });
  clock.advance(2 * day);
  expect((await parley.next(fork.id)).status).toBe('ended');
  const journal = await parley.journal(fork.id);
  expect(journal.filter(({ type }) => type === 'asked')).toHaveLength(4);
  await expect(journal).toReplay({ ...setup, live });
});

test("a journal from elsewhere is forked on today's diagrams, and a guard holds for the new ruling", async () => {
  const [first, second] = [await parleyWith(), await parleyWith()];
  const input = { question: 'Which?', options: [{ id: 'red' }, { id: 'blue' }], askedOf: { kind: 'person' } };
  const { id } = await first.start('Process_HumanAgentDiscussion', { input });
  await first.answer(id, 'hm');
  await first.answer(id, 'red');
  const journal = await first.journal(id);
  expect((await second.fork(journal, { at: 'A_Answer:2', reply: 'blue' })).output).toMatchObject({
    answer: 'blue',
    exchange: [{ answered: 'hm' }, { answered: 'blue' }],
  });
  const ruled = await second.fork(journal, {
    at: 'GW_WhatCameBack:1',
    choice: 'settles it',
    output: { answer: 'green' },
  });
  expect(ruled.open).toMatchObject([{ id: 'A_Answer:2' }]);
  await expect(second.fork(journal, { at: 'A_Answer' })).rejects.toThrow(
    'Name one of "A_Answer:1" or "A_Answer:2"',
  );
});

test('a fork that is refused stores nothing', async () => {
  const { parley, run } = await deploying();
  await parley.answer(run.id, 'yes');
  await expect(parley.fork(run.id, { at: 'Big', choice: 'Medium' })).rejects.toMatchObject({
    code: 'INVALID_CHOICE',
  });
  await expect(parley.fork(run.id, { at: 'Aks' })).rejects.toThrow('Did you mean "Ask"?');
  expect((await parley.runs()).runs).toHaveLength(1);
});

test("a fork has a conditional event's incident once", async () => {
  const watch = `<boundaryEvent id="B" attachedToRef="A"><conditionalEventDefinition><condition>=n > 3</condition></conditionalEventDefinition></boundaryEvent>`;
  const parley = await parleyOn(
    definitions(
      process('P', nodes('startEvent', 's'), nodes('task', 'A Other'), watch, flows('s>A', 's>Other')),
    ),
  );
  const { id } = await parley.start('P', { input: { n: 'x' } });
  await parley.complete(id, 'Other');
  const fork = await parley.fork(id, { at: 'Other', output: {} });
  expect((await parley.journal(fork.id)).filter(({ type }) => type === 'faulted')).toHaveLength(1);
});
