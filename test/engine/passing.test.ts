import { join } from 'node:path';
import type { JsonObject, ParleyOptions, Party } from 'parley-bpmn';
import { replay } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { both, id as discussion, pick, withDefault } from '../discussion/discuss.ts';
import { manualClock } from '../support/clock.ts';
import { paste, command } from '../support/command.ts';
import { definitions, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { heard } from '../support/notices.ts';
import { scratch } from '../support/scratch.ts';

const hour = 3_600_000;
const person = (id: string): Party => ({ kind: 'person', id });
const [owner, deputy, third] = [person('owner'), person('deputy'), person('third')];
const bot: Party = { kind: 'agent', id: 'bot' };
const wrong = { code: 'WRONG_ANSWERER' };

async function asked(input: JsonObject = pick, options: ParleyOptions = {}) {
  const clock = manualClock();
  const engine = await engineWith({ clock, ...options });
  const { parley } = engine;
  const { id, open } = await parley.start(discussion, { input: { ...input, askedOf: owner } });
  const passOn = () => parley.pass(id, { to: deputy, by: owner, reason: 'I am away' });
  return { engine, parley, clock, id, first: open[0]!, passOn };
}

test.each(['memory', 'SQLite'])('only the new addressee has the question, in %s', async (kind) => {
  const store = kind === 'memory' ? undefined : join(scratch(), 'runs.db');
  const { parley, clock, id, first, passOn } = await asked({ ...pick, deadline: 'P1D' }, { store });
  clock.advance(hour);
  const passed = { to: deputy, by: owner, reason: 'I am away', at: '2030-01-01T01:00:00.000Z' };
  expect((await passOn()).open).toEqual([{ ...first, askedOf: deputy, passed }]);
  const countFor = async (openTo: Party) => (await parley.runs({ openTo })).runs.length;
  expect([await countFor(owner), await countFor(deputy)]).toEqual([0, 1]);
  for (const by of [owner, { kind: 'person' } as const, undefined])
    await expect(parley.answer(id, 'lite', { by })).rejects.toMatchObject(wrong);
  await passOn();
  const { output } = await parley.answer(id, 'pg', { by: deputy });
  expect(output).toMatchObject({ answer: 'pg', answeredBy: deputy });
  expect((await parley.journal(id)).filter(({ type }) => type === 'passed')).toMatchObject([passed]);
});

test('the notice, the reminders and the follow-up go to the new addressee', async () => {
  const { engine, parley, clock, id, passOn } = await asked({ ...pick, remindEvery: 'PT1H' });
  const told = async () =>
    (await heard(engine, 'question', 'reminder')).map(
      ({ type, request }) => `${type} ${request.askedOf!.id}`,
    );
  expect(await told()).toEqual(['question owner']);
  await passOn();
  expect(await told()).toEqual(['question deputy']);
  clock.advance(hour);
  expect(await told()).toEqual(['reminder deputy']);
  await parley.answer(id, 'hmm', { by: deputy });
  expect(await told()).toEqual(['question deputy']);
  await expect(parley.answer(id, 'pg', { by: owner })).rejects.toMatchObject(wrong);
  expect((await parley.answer(id, 'pg', { by: deputy })).output).toMatchObject({ answeredBy: deputy });
});

test('a hook that comes late tells only whoever has it now, once', async () => {
  const { engine, parley, id, passOn } = await asked();
  await passOn();
  await parley.pass(id, { to: third, by: deputy });
  expect(await heard(engine, 'question', 'task')).toMatchObject([{ request: { askedOf: third } }]);
});

test("silence after a passing is nobody's word, and ends the time for passing", async () => {
  const { engine, parley, clock, id, first, passOn } = await asked({ ...withDefault, deadline: 'PT1H' });
  await passOn();
  clock.advance(hour);
  const late = parley.pass(id, { request: first.id, to: third, by: deputy });
  await expect(late).rejects.toMatchObject({ code: 'TOO_LATE' });
  expect((await parley.get(id)).output).toMatchObject({ determinedBy: 'assumed', answeredBy: deputy });
  const closed = (await heard(engine, 'closed')).find(({ request }) => request.id === first.id)!;
  expect([closed.how, closed.by]).toEqual(['deadline', undefined]);
});

test.each([null, { declined: true } as const])(
  'the part that was settled before stays the word of whoever said it, after %j',
  async (reply) => {
    const { parley, id, passOn } = await asked({ ...both, knownRepositories: [] });
    await parley.answer(id, 'bootstrap', { by: owner });
    await passOn();
    const { output } = await parley.answer(id, reply, { by: deputy });
    expect(output).toMatchObject({ outcome: 'unsettled', harness: 'bootstrap', answeredBy: owner });
  },
);

test.each([
  ['somebody who was not asked', { to: deputy, by: third }, 'WRONG_ANSWERER'],
  ['an agent', { to: deputy, by: bot }, 'WRONG_ANSWERER'],
  ['to an agent', { to: bot, by: owner }, 'WRONG_ANSWERER'],
  ['by the program, to an agent', { to: bot }, 'WRONG_ANSWERER'],
  ['to oneself', { to: owner, by: owner }, 'WRONG_ANSWERER'],
  ['to nobody in particular', { to: person(' '), by: owner }, 'INVALID_OPTION'],
  ['a request that is not there', { to: deputy, request: 'A_Nothing' }, 'UNKNOWN_REQUEST'],
])('a passing is refused: %s', async (_, options, code) => {
  const { parley, id, first } = await asked();
  await expect(parley.pass(id, options)).rejects.toMatchObject({ code });
  expect((await parley.get(id)).open).toEqual([first]);
});

test("an agent passes its own question to a person, and then it is a person's", async () => {
  const parley = await parleyWith();
  const { id } = await parley.start(discussion, { input: { ...pick, askedOf: bot } });
  await parley.pass(id, { to: owner, by: bot });
  await expect(parley.pass(id, { to: bot, by: owner })).rejects.toMatchObject(wrong);
  expect((await parley.answer(id, 'pg', { by: owner })).output).toMatchObject({ answeredBy: owner });
});

test('authorize is asked about the passing, and about whoever would have to answer', async () => {
  const { parley, id, passOn } = await asked(pick, {
    roles: {},
    authorize: ({ action, by, to }) => (action === 'pass' ? to!.id !== 'third' : by.id !== 'intern'),
  });
  for (const to of [third, person('intern')])
    await expect(parley.pass(id, { to, by: owner })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await expect(parley.pass(id, { to: deputy, by: third })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await passOn();
  expect((await parley.answer(id, 'pg', { by: deputy })).status).toBe('ended');
});

test('an admin who is a person passes on the question of somebody who is away', async () => {
  const { parley, id } = await asked(pick, { roles: { admin: ['third', 'agent:bot'] } });
  await expect(parley.pass(id, { to: deputy, by: bot })).rejects.toMatchObject(wrong);
  const { open } = await parley.pass(id, { to: deputy, by: third });
  expect(open).toMatchObject([{ askedOf: deputy, passed: { by: third } }]);
  for (const by of [owner, third]) await expect(parley.answer(id, 'pg', { by })).rejects.toMatchObject(wrong);
  expect((await parley.answer(id, 'pg', { by: deputy })).output).toMatchObject({ answeredBy: deputy });
});

test('a run that was passed on replays, and so does its fork, which asks the new addressee', async () => {
  const { engine, parley, clock, id, first, passOn } = await asked({ ...pick, deadline: 'P1D' });
  await passOn();
  await parley.answer(id, 'hmm', { by: deputy });
  await parley.answer(id, 'pg', { by: deputy });
  clock.advance(hour);
  const fork = await parley.fork(id, { at: first.id });
  expect(await heard(engine, 'question')).toMatchObject([{ run: fork.id, request: { askedOf: deputy } }]);
  await parley.answer(fork.id, 'lite', { by: deputy });
  const answered = await parley.fork(id, { at: first.id, reply: 'lite' });
  expect(answered.output).toMatchObject({ answeredBy: deputy });
  const journals = await Promise.all([id, fork.id, answered.id].map((run) => parley.journal(run)));
  for (const live of [false, true]) expect(await replay(journals, { live })).toMatchObject({ ok: true });
});

test('in a group nobody gets a second vote, and a stand-in votes in their own name', async () => {
  const parley = await parleyWith();
  const input = { ...pick, askedOf: [owner, deputy, third], needs: 3 };
  const { id } = await parley.start('Process_GroupDecision', { input });
  const standIn = person('stand-in');
  await parley.answer(id, 'pg', { by: third });
  await parley.pass(id, { to: standIn, by: deputy });
  for (const to of [third, standIn, person('THIRD')])
    await expect(parley.pass(id, { to, by: owner })).rejects.toThrow(/nobody counts twice/);
  await parley.answer(id, 'pg', { by: standIn });
  const { output } = await parley.answer(id, 'pg', { by: owner });
  const votes = [third, standIn, owner].map((answeredBy) => ({ answeredBy }));
  expect(output).toMatchObject({ outcome: 'settled', votes });
});

describe('a task', () => {
  const assigned = (attributes: string) =>
    definitions(
      process(
        'P',
        nodes('startEvent', 'S'),
        `<userTask id="A"><extensionElements><z:assignmentDefinition xmlns:z="http://camunda.org/schema/zeebe/1.0" ${attributes}/></extensionElements></userTask>`,
        flows('S>A'),
      ),
    );

  test('gets a new assignee, who is told', async () => {
    const engine = await engineWith({ diagrams: [scratch({ 'p.bpmn': assigned('assignee="owner"') })] });
    const { parley } = engine;
    const { id } = await parley.start('P');
    await heard(engine, 'task');
    await expect(parley.pass(id, { to: bot, by: owner })).rejects.toMatchObject(wrong);
    await parley.pass(id, { to: deputy, by: owner });
    expect(await heard(engine, 'task')).toMatchObject([{ request: { assignee: 'deputy' } }]);
    await parley.pass(id, { to: third, by: deputy });
    expect(await heard(engine, 'question')).toEqual([]);
    await expect(parley.complete(id, 'A', { by: owner })).rejects.toMatchObject(wrong);
    expect((await parley.complete(id, 'A', { by: third })).status).toBe('ended');
  });

  test.each(['memory', 'SQLite'])(
    'is announced when an update assigns it anew, and only then, in %s',
    async (kind) => {
      const store = kind === 'memory' ? undefined : join(scratch(), 'runs.db');
      const engine = await engineWith({
        diagrams: [scratch({ 'p.bpmn': assigned('assignee="=order.owner"') })],
        store,
      });
      const { id } = await engine.parley.start('P', { input: { order: { owner: 'owner' } } });
      const toldAfter = async (...orders: JsonObject[]) => {
        for (const order of orders) await engine.parley.update(id, { data: { order } });
        return (await heard(engine, 'task')).map(({ request }) => request.assignee);
      };
      expect(await toldAfter({ owner: 'deputy' }, { owner: 'third' })).toEqual(['third']);
      expect(await toldAfter({ owner: 'third', price: 2 })).toEqual([]);
      expect(await toldAfter({ owner: 'owner' }, { owner: 'owner', price: 3 })).toEqual(['owner']);
      await engine.parley.pass(id, { to: deputy, by: owner });
      expect(await toldAfter({ owner: 'third' })).toEqual(['deputy']);
      expect(await toldAfter({ owner: 'owner' })).toEqual([]);
    },
  );

  test('stays within its candidate group, however often it is passed', async () => {
    const roles = { legal: ['owner', 'deputy'] };
    const parley = await parleyOn(assigned('candidateGroups="legal"'), { roles });
    const { id } = await parley.start('P');
    await parley.pass(id, { to: deputy, by: owner });
    await expect(parley.pass(id, { to: third, by: deputy })).rejects.toThrow(/with the role "legal"/);
    await expect(parley.complete(id, 'A', { by: owner })).rejects.toMatchObject(wrong);
  });
});

test('the command passes it on, and prints the one that answers as the new addressee', async () => {
  const cwd = scratch();
  const { parley, id } = await asked(pick, { store: join(cwd, 'runs.db'), clock: undefined });
  const args = ['--to', 'person:deputy', '--by', 'person:owner', '--reason', 'I am away'];
  const { stdout } = await command(['pass', id, ...args, '--store', 'runs.db'], { cwd });
  expect(stdout).toContain('This was passed to the person "deputy" by the person "owner". Reason: I am away');
  await paste(/parley answer .*/.exec(stdout)![0].replace('REPLY', 'pg'), { cwd });
  expect((await parley.get(id)).output).toMatchObject({ answeredBy: deputy });
});
