import { join } from 'node:path';
import { wait } from 'parley-bpmn';
import { expect, test, vi } from 'vitest';
import { asRemote } from '../../engine/values/party.ts';
import { textOf } from '../support/block-kit.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { buttonsIn, manifest, standInForSlack } from '../support/slack.ts';
import { ana, asked, ben, person, setUp, stranger, workerOn } from './setup.ts';

test('a click is stored before it is acknowledged, and the message then says what became of it', async () => {
  const { team, run, message, repliesOf, recordOf } = await asked();
  expect(message).toMatchObject({ channel: `D${ana}`, text: `<@${ana}> When should I run the migration?` });
  expect(buttonsIn(message).map(textOf).slice(0, 2)).toEqual(['Right now', 'Tonight at 02:00']);
  const shown = structuredClone(message);
  await team.click(ana, shown, 'Tonight');
  expect(await repliesOf(run)).toEqual([{ text: 'tonight' }]);
  await team.click(ana, shown, 'Tonight');
  expect(await recordOf(run)).toMatchObject({ answer: 'tonight', answeredBy: person('ana') });
  expect(buttonsIn(await team.shows('Answered by ana'))).toEqual([]);
  expect(team.whispers).toEqual([]);
  await team.click(ana, shown, 'Right now');
  await team.whispered(ana, 'too late');
});

test('the follow-up comes in the thread, and a button of the first question does not answer it', async () => {
  const { team, run, message, repliesOf, recordOf } = await asked();
  const shown = structuredClone(message);
  await team.reply(ana, message, 'tonite');
  const followUp = await team.shows('Follow-up');
  expect(followUp.thread_ts).toBe(message.ts);
  await team.click(ana, shown, 'Right now');
  await team.whispered(ana, 'too late');
  await team.reply(ana, followUp, '<@U0PARLEY> yes');
  expect(await recordOf(run)).toMatchObject({ answer: 'tonight' });
  expect(await repliesOf(run)).toEqual([{ text: 'tonite' }, { text: 'yes' }]);
});

test('a decline is a decline', async () => {
  const { team, run, message, repliesOf } = await asked();
  await team.click(ana, message, 'Decline');
  expect(await repliesOf(run)).toEqual([{ declined: true }]);
  await team.shows('Declined by ana');
});

test('strangers and others are told privately, and bots, edits and deletions are nothing', async () => {
  const { team, run, message, repliesOf, parley } = await asked({ postTo: { slack: 'Decisions' } });
  const entries = (await parley.journal(run)).length;
  await team.reply(stranger, message, 'now');
  await team.click(stranger, message, 'Right now');
  await team.reply(ben, message, 'now');
  for (const more of [{ bot_id: 'B1' }, { app_id: 'A1' }, { subtype: 'bot_message' }])
    await team.reply(ana, message, 'now', more);
  for (const subtype of ['message_changed', 'message_deleted'])
    await team.emit({
      ...message,
      user: ana,
      bot_id: undefined,
      thread_ts: message.ts,
      ts: '9999999999.000000',
      text: 'now',
      subtype,
    });
  expect(await parley.journal(run)).toHaveLength(entries);
  await team.click(ben, message, 'Right now');
  await team.whispered(ben, 'not taken as the answer');
  expect(team.whispers.map(({ user }) => user)).toEqual([stranger, stranger, ben, ben]);
  expect([await repliesOf(run), team.own().length]).toEqual([[], 1]);
});

test('a direct message outside the thread is no answer, and its author is told', async () => {
  const { team, run, message, repliesOf } = await asked();
  await team.emit(team.add({ channel: message.channel, user: ana, text: 'now' }));
  await team.whispered(ana, 'reply in its thread');
  expect(await repliesOf(run)).toEqual([]);
});

test('so is one that was written while nothing ran, once, under the question above it', async () => {
  const { team, ask, round, repliesOf } = await setUp();
  team.add({ channel: `D${ana}`, user: ana, text: 'hello' });
  const runs = [];
  for (const _ of [1, 2]) {
    runs.push(await ask());
    await round();
  }
  await round();
  expect(team.own()).toHaveLength(2);
  team.add({ channel: `D${ana}`, user: ana, text: 'now' });
  await round();
  await round();
  expect(team.own().slice(2)).toMatchObject([
    { thread_ts: team.own()[1]!.ts, text: expect.stringContaining('reply in its thread') },
  ]);
  for (const run of runs) expect(await repliesOf(run)).toEqual([]);
});

test('a question that is passed on goes to the next person, whose answer alone counts', async () => {
  const { team, ask, round, parley, recordOf } = await setUp();
  const run = await ask();
  await round();
  await parley.pass(run, { to: person('ben'), by: person('ana'), reason: 'I am away' });
  await round();
  const [first, second] = team.own();
  expect([textOf(first!.blocks), buttonsIn(first), second!.channel, textOf(second!.blocks)]).toEqual([
    expect.stringContaining('passed on to ben'),
    [],
    `D${ben}`,
    expect.stringContaining('I am away'),
  ]);
  team.write(ana, first!, 'now');
  await round();
  expect(team.own()[2]).toMatchObject({ thread_ts: first!.ts, text: expect.stringContaining('not taken') });
  team.write(ben, second!, 'tonight');
  await round();
  expect(await recordOf(run)).toMatchObject({ answer: 'tonight', answeredBy: person('ben') });
});

test('a question for a role goes to the channel, and only a holder can answer it', async () => {
  const task = '<userTask id="a" xmlns:c="http://camunda.org/schema/1.0/bpmn" c:candidateGroups="legal"/>';
  const xml = definitions(
    process('P', nodes('startEvent', 's'), task, nodes('endEvent', 'e'), flows('s>a>e')),
  );
  const { team, parley, round, repliesOf } = await setUp({
    diagrams: [scratch({ 'p.bpmn': xml })],
    handlers: { P: { a: () => wait({ prompt: 'Why?' }) } },
    roles: { legal: ['ben'] },
  });
  const { id } = await parley.start('P');
  await round();
  const message = team.own()[0]!;
  expect([message.channel, textOf(message.blocks)]).toEqual([
    team.channels.decisions,
    expect.stringContaining('Question for legal'),
  ]);
  team.write(ana, message, 'hers');
  team.write(ben, message, 'his');
  await round();
  expect([await repliesOf(id), team.whispers]).toMatchObject([[{ text: 'his' }], [{ user: ana }]]);
});

test('a repeated event counts once, whichever of two workers gets it', async () => {
  const [team, store] = [await standInForSlack(), join(scratch(), 'runs.db')];
  const [one, other] = [await workerOn(team, { store }), await workerOn(team, { store })];
  one.listen();
  other.listen();
  await team.connected(2);
  const run = await one.ask();
  const reply = team.write(ana, await team.shows('Question'), 'tonite');
  await Promise.all([team.emit(reply), team.emit(reply)]);
  await team.shows('Follow-up');
  await Promise.all([team.emit(reply), team.emit(reply)]);
  expect([await one.repliesOf(run), team.own().length, team.whispers]).toEqual([[{ text: 'tonite' }], 2, []]);
});

test('replies that were written while nothing ran are taken in order, over pages', async () => {
  const { team, ask, round, repliesOf } = await setUp();
  const run = await ask({ postTo: { slack: 'C0DECIDE' } });
  await round();
  const message = team.own()[0]!;
  for (const text of ['one', 'two', 'three']) team.write(stranger, message, text);
  team.write(ana, message, 'now', { edited: {} });
  team.write(ana, message, 'tonite');
  // Written before the follow-up was shown, so it confirms nothing.
  team.write(ana, message, 'yes');
  await round();
  await round();
  expect(await repliesOf(run)).toEqual([{ text: 'tonite' }]);
  expect(
    team
      .own()
      .slice(1)
      .map(({ blocks }) => textOf(blocks)),
  ).toEqual([
    expect.stringContaining('edited before'),
    expect.stringContaining('too late'),
    expect.stringContaining('Follow-up'),
  ]);
  expect(team.whispers).toHaveLength(3);
});

test('after a lost or replaced connection, a reply whose event was missed is found', async () => {
  const { team, run, message, recordOf } = await asked();
  await team.connected();
  team.write(ana, message, 'tonite');
  team.cut();
  team.write(ana, await team.shows('Follow-up'), 'yes');
  team.refresh();
  expect(await recordOf(run)).toMatchObject({ answer: 'tonight' });
});

test('an event is not acknowledged while the store fails, and its repeat is taken', async () => {
  const { team, run, message, parley, logged, repliesOf } = await asked();
  const complete = vi.spyOn(parley, 'complete').mockRejectedValue(new Error('the disk is full'));
  await team.connected();
  const reply = team.write(ana, message, 'now');
  const envelope = team.sendEvent(reply);
  await vi.waitUntil(() => complete.mock.calls.length > 0 && logged.length > 0, 30_000);
  await team.click(stranger, message, 'Right now');
  expect(team.acks.has(envelope)).toBe(false);
  complete.mockRestore();
  await team.emit(reply);
  expect(await repliesOf(run)).toEqual([{ text: 'now' }]);
});

test('reminders come in the thread, and an answer from elsewhere closes the message', async () => {
  const { team, ask, round, clock, parley } = await setUp();
  const run = await ask({ remindEvery: 'PT1H' });
  await round();
  clock.advance(3_600_000);
  await round();
  await parley.answer(run, 'now', { by: person('ana') });
  await round();
  const [message, reminder] = team.own();
  expect([textOf(message), textOf(reminder), reminder!.thread_ts]).toEqual([
    expect.stringContaining('Answered by ana'),
    expect.stringContaining('still open'),
    message!.ts,
  ]);
});

test('a click on a question that closed long ago is told so', async () => {
  const { team, ask, round, clock, parley, listen } = await setUp();
  const run = await ask();
  await round();
  const shown = structuredClone(team.own()[0]!);
  await parley.cancel(run);
  await round();
  clock.advance(48 * 3_600_000);
  listen();
  await team.click(ana, shown, 'Right now');
  await team.whispered(ana, 'closed over a day ago');
});

test('a question is not posted for somebody without an account, or where a remote caller may not aim', async () => {
  const { team, ask, round, logged } = await setUp();
  await ask({ askedOf: person('cy') });
  for (const slack of ['board', 'DECISIONS'])
    await ask({ postTo: { slack } }, { by: asRemote(person('ben')) });
  await round();
  expect(team.own().map(({ channel }) => channel)).toEqual([team.channels.decisions]);
  expect(logged.join()).toMatch(/member id.*for cy/);
  expect(logged.join()).toMatch(/not at #board/);
});

test('the manifest has just the scopes and events that are used', async () => {
  const { team, ask, round, listen, recordOf } = await setUp();
  const runs = [
    await ask(),
    await ask({ askedOf: { kind: 'person' } }),
    await ask({ postTo: { slack: '#board' } }),
  ];
  await round();
  listen();
  for (const message of team.own()) await team.reply(ana, message, 'now');
  for (const run of runs) expect(await recordOf(run)).toMatchObject({ answer: 'now' });
  expect([...team.used.scopes].sort()).toEqual(manifest.oauth_config.scopes.bot);
  expect([...team.used.events].sort()).toEqual(manifest.settings.event_subscriptions.bot_events);
});
