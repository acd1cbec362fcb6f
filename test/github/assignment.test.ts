import { join } from 'node:path';
import { wait } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { person, setUp, workerOn } from './setup.ts';

const handlers = { P: { a: () => wait({ prompt: 'Why?' }) } };

function assigned(attributes: string) {
  const task = `<userTask id="a"><extensionElements><z:assignmentDefinition xmlns:z="http://camunda.org/schema/zeebe/1.0" ${attributes}/></extensionElements></userTask>`;
  const xml = definitions(
    process('P', nodes('startEvent', 's'), task, nodes('endEvent', 'e'), flows('s>a>e')),
  );
  return { diagrams: [scratch({ 'p.bpmn': xml })], handlers, roles: { legal: ['ana'], finance: ['ben'] } };
}

test('an assignee is mentioned, and an update gives the question to the new one', async () => {
  const { hub, parley, round, repliesOf } = await setUp(assigned('assignee="=owner"'));
  const { id } = await parley.start('P', { input: { owner: 'ana' } });
  await round();
  await parley.update(id, { data: { owner: 'ben' }, reason: 'on leave' });
  await round();
  hub.add('ana-gh', 'mine');
  hub.add('ben-gh', 'his');
  await round();
  expect(await repliesOf(id)).toEqual(['his']);
  expect(hub.own().map(({ body }) => body)).toEqual([
    expect.stringMatching(/for @Ana-GH[^]*passed on to ben/),
    expect.stringMatching(/for @ben-gh[^]*Answered by ben/),
    expect.stringContaining('@ana-gh This was not taken'),
  ]);
});

test('a question for a role says so, and is answered by whoever holds the role that it has now', async () => {
  const { hub, parley, round, repliesOf } = await setUp(assigned('candidateGroups="=team"'));
  const { id } = await parley.start('P', { input: { team: 'legal' } });
  await round();
  expect(hub.own()[0]!.body).toContain('** for legal');
  hub.add('ben-gh', 'too early');
  await round();
  await parley.update(id, { data: { team: 'finance' }, reason: 'a matter of money' });
  await round();
  hub.add('ben-gh', 'his');
  await round();
  expect(await repliesOf(id)).toEqual(['his']);
});

test('a migration by position keeps the question, and gives it to the new assignee', async () => {
  const store = join(scratch(), 'runs.db');
  const { hub, clock, parley, round } = await setUp({ store, ...assigned('assignee="ana"') });
  const { id } = await parley.start('P');
  await round();
  const after = await workerOn(hub, { store, clock, ...assigned('assignee="ben"') });
  expect(await after.parley.migrate({ byPosition: true })).toMatchObject([{ outcome: 'migrated' }]);
  await after.round();
  hub.add('ben-gh', 'his');
  await after.round();
  expect(await after.repliesOf(id)).toEqual(['his']);
});

test('one that is passed on and back again takes the reply, and reminds whoever has it', async () => {
  const { hub, clock, ask, parley, round, recordOf } = await setUp();
  const run = await ask({ remindEvery: 'PT1H' });
  for (const [by, to] of [
    ['ana', 'ben'],
    ['ben', 'ana'],
  ] as const) {
    await round();
    await parley.pass(run, { by: person(by), to: person(to) });
    await round();
    clock.advance(3_600_000);
  }
  await round();
  const reminded = hub.own().flatMap(({ body }) => /(@\S+) \*\*Reminder/.exec(body)?.[1] ?? []);
  expect(reminded).toEqual(['@ben-gh', '@Ana-GH']);
  hub.add('ana-gh', 'now');
  await round();
  expect(await recordOf(run)).toMatchObject({ answer: 'now', answeredBy: person('ana') });
});
