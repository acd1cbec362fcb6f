import { wait } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { ask, caller, discussion, manager, oneTask, question, site } from './site.ts';

async function served(options?: Parameters<typeof site>[0]) {
  const made = await site(options);
  const standing = async (run: string, id = 'A_Answer:1') =>
    (await made.api(`/runs/${run}/request?id=${encodeURIComponent(id)}`)).body;
  return { ...made, standing };
}

test.for([
  [{ text: 'now' }, 'answered', manager, 'settled'],
  [{ text: 'hm' }, 'answered', manager, 'followUp'],
  [{ declined: true }, 'declined', manager, 'unsettled'],
  [{ silent: true }, 'silent', undefined, 'unsettled'],
] as const)('%j closes a question as %s', async ([reply, how, by, kind]) => {
  const { parley, api, standing } = await served();
  const { id } = await ask(parley, { askedOf: manager });
  await api(`/runs/${id}/answer`, reply);
  const { closed, sequel } = await standing(id);
  expect([closed.how, closed.by, sequel.kind]).toEqual([how, by, kind]);
  const late = await api(`/runs/${id}/answer`, { request: 'A_Answer:1', text: 'tonight', other: true });
  expect([late.body.error.code, late.body.error.by]).toEqual(['ALREADY_ANSWERED', by]);
});

test('a deadline, a withdrawal and an error are told apart', async () => {
  const clock = manualClock('2030-01-01T00:00:00Z');
  const { parley, standing } = await served({ clock });
  const [timed, cancelled, failed] = [
    await ask(parley, { deadline: 'PT1H' }),
    await ask(parley),
    await ask(parley),
  ];
  await parley.cancel(cancelled.id);
  await parley.complete(failed.id, 'A_Answer', { error: { code: 'GONE' } });
  clock.advance(86_400_000);
  await parley.next(timed.id);
  expect(await standing(timed.id)).toEqual({
    closed: { how: 'deadline', at: '2030-01-01T01:00:00.000Z' },
    sequel: { kind: 'unsettled', text: expect.stringContaining('Nothing was settled') },
  });
  expect(await standing(cancelled.id)).toEqual({ closed: { how: 'withdrawn', at: expect.any(String) } });
  expect((await standing(failed.id)).closed.how).toBe('failed');
});

test('of discussions in parallel, each has its own sequel, and a link tells only of its own', async () => {
  const call = (id: string) => `<callActivity id="${id}" calledElement="${discussion}"/>`;
  const body = [nodes('startEvent', 's'), ...['a', 'b', 'c'].map(call), flows('s>a', 's>b', 's>c')];
  const { parley, standing, linkTo, address } = await served({ xml: definitions(process('P', ...body)) });
  const run = await parley.start('P', { input: question });
  const [a, b, c] = run.open.map(({ id }) => id);
  await parley.answer(run.id, 'hm', { request: b, by: manager });
  await parley.answer(run.id, 'now', { request: a, by: { kind: 'person', id: 'on-call' } });
  await parley.answer(run.id, 'tonight', { request: c, by: manager });
  const sequels = await Promise.all([a, b, c].map(async (id) => (await standing(run.id, id)).sequel));
  expect(sequels).toEqual([
    { kind: 'settled', text: expect.stringContaining('Right now') },
    { kind: 'followUp', text: expect.any(String) },
    { kind: 'settled', text: expect.stringContaining('Tonight') },
  ]);
  const links = run.open.map((request) => linkTo({ ...run, open: [request] }));
  const views = await Promise.all(links.map(({ token }) => caller(address, token)('/link')));
  expect(views.map((view) => view.body.sequel)).toEqual([undefined, sequels[1], sequels[2]]);
});

test('a reply about a precondition leads to a further question, whose answer it does not tell', async () => {
  const { parley, standing } = await served();
  const { id } = await ask(parley, { undetermined: ['role'] });
  await parley.answer(id, 'You build, I approve');
  await parley.answer(id, 'now');
  expect((await standing(id)).sequel.kind).toBe('furtherQuestion');
});

test('a judge that is at work, has gone wrong or is stopped has settled nothing', async () => {
  let fail!: (error: Error) => void;
  const ruling = new Promise<string>((_, reject) => (fail = reject));
  const judge = () => ruling;
  const { parley, standing } = await served({
    judges: { [discussion]: { GW_WhatCameBack: { judge, attempts: 1 } } },
  });
  const { id } = await ask(parley);
  await parley.answer(id, 'hm', { wait: false });
  expect((await standing(id)).sequel.kind).toBe('pending');
  fail(new Error('a secret'));
  await parley.next(id);
  const { sequel } = await standing(id);
  expect([sequel.kind, sequel.text.includes('secret')]).toEqual(['incident', false]);
  await parley.cancel(id);
  expect((await standing(id)).sequel.kind).toBe('stopped');
});

test("a handler's own question is only recorded, and a field of its schema is not silence", async () => {
  const work = ({ data }: any) => wait({ prompt: 'How?', schema: data.schema });
  const { parley, standing } = await served({ xml: oneTask, handlers: { P: { work } } });
  const { id } = await parley.start('P', {
    input: { schema: { properties: { silent: { type: 'boolean' } } } },
  });
  await parley.complete(id, 'work', { output: { silent: true }, by: manager });
  expect(await standing(id, 'work:1')).toMatchObject({
    closed: { how: 'answered', by: manager },
    sequel: { kind: 'recorded', text: 'The reply was recorded.' },
  });
});
