import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseJournal } from '../../engine/journal/journal-file.ts';
import { manualClock } from '../support/clock.ts';
import { command, launch, paste } from '../support/command.ts';
import { definitions, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { folderWith, offered, question, review } from './samples.ts';

const discussion = 'Process_HumanAgentDiscussion';

test('a run is driven to its end by the commands that it offers', async () => {
  const { cwd } = folderWith({ 'review.bpmn': review });
  const started = await command(['start', 'review.bpmn', '--store', 'my runs.db', '--input', '{"v":1}'], {
    cwd,
  });
  expect(started).toMatchObject({
    status: 3,
    stdout: expect.stringMatching(/Check the build.*Lane: Release manager/s),
  });
  const checked = await paste(`${offered(started.stdout, 'complete')} --output - --by agent:ci`, {
    cwd,
    input: '{"ok":true}',
  });
  expect(checked.stdout).toContain('BRANCH is "yes" or "no"');
  const choose = offered(checked.stdout, 'complete');
  const wrong = await paste(`${choose.replace('BRANCH', 'yess')} --json`, { cwd });
  expect([wrong.status, JSON.parse(wrong.stdout).error.code]).toEqual([2, 'INVALID_CHOICE']);
  const ended = await paste(choose.replace('BRANCH', 'yes'), { cwd });
  expect([ended.status, JSON.parse(ended.stdout)]).toEqual([0, { v: 1, ok: true }]);

  const id = choose.split(' ')[2]!;
  const journal = await command(['journal', id, '--store', 'my runs.db'], { cwd });
  expect(journal.stdout).toContain(
    '"Check the build" (check:1) was completed by the agent "ci", with {"ok":true}.',
  );
  expect(journal.stdout).toContain('At "Ship it?" (ship:1), somebody outside chose "yes".');
  const status = await command(['status', id], { cwd, env: { PARLEY_STORE: 'my runs.db' } });
  expect(status).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Status +ended.*End +shipped.*"ok": true/s),
  });
});

test('a message whose name is paste syntax is sent by the offered command, and stays a name', async () => {
  const { cwd } = folderWith({
    'm.bpmn': definitions(
      `<message id="m" name="-it's $(touch made) here"/>`,
      process(
        'main',
        nodes('startEvent', 's'),
        '<receiveTask id="r" messageRef="m"/>',
        nodes('endEvent', 'e'),
        flows('s>r>e'),
      ),
    ),
  });
  const started = await command(['start', 'main', '--diagrams', 'm.bpmn'], { cwd });
  const sent = await paste(offered(started.stdout, 'send').replace('send', `send --payload '{"n":1}'`), {
    cwd,
  });
  expect([sent.status, JSON.parse(sent.stdout)]).toEqual([0, { n: 1 }]);
  expect(readdirSync(cwd)).not.toContain('made');
});

test('one answer wins, a blank is none, and a follower sees the run to its end', async () => {
  const { cwd, store } = folderWith({});
  const parley = await parleyWith({ store });
  const { id } = await parley.start(discussion, { input: question });
  const follower = launch(['journal', id, '--follow', '--json'], { cwd });
  await follower.prints('"asked"');
  expect((await command(['answer', id, ''], { cwd })).status).toBe(2);
  const won = await command(['answer', id, '-', '--json', '--by', 'person:release-manager'], {
    cwd,
    input: 'postgres\r\n',
  });
  expect(JSON.parse(won.stdout)).toMatchObject({
    status: 'ended',
    output: { exchange: [{ answered: 'postgres' }] },
  });
  expect(parseJournal((await follower.ended).stdout, '-')).toEqual(await parley.journal(id));
  const lost = await command(['answer', id, 'sqlite'], { cwd });
  expect(lost).toMatchObject({ status: 2, stderr: expect.stringContaining('release-manager') });
});

test('runs filters and pages; cancel and prune touch only what they should', async () => {
  const { cwd, store } = folderWith({ 'review.bpmn': review });
  const clock = manualClock('2020-01-01T00:00:00Z');
  const parley = await parleyWith({ store, clock, diagrams: [cwd] });
  const older = await parley.start('review');
  clock.advance(1000);
  const old = await parley.start('review');
  const asked = await parley.start(discussion, { input: question });
  await parley.answer(asked.id, 'sqlite');
  const fresh = await (await parleyWith({ store, diagrams: [cwd] })).start('review');

  const first = await command(['runs', '--lane', 'release MANAGER', '--older-than', '30d', '--limit', '1'], {
    cwd,
  });
  expect(first.stdout.trimEnd().split('\n').slice(1)).toEqual([
    expect.stringMatching(`${old.id} +waiting +review .* Check the build`),
  ]);
  const second = await paste(`${offered(first.stderr, 'runs')} --json`, { cwd });
  expect(JSON.parse(second.stdout).runs).toMatchObject([{ id: older.id }]);

  expect((await command(['cancel', fresh.id, '--reason', 'superseded'], { cwd })).status).toBe(0);
  expect((await command(['prune', '--older-than', 'P30D'], { cwd })).stdout).toBe(
    'Deleted 1 finished run.\n',
  );
  expect((await parley.runs()).runs.map(({ status }) => status)).toEqual(['cancelled', 'waiting', 'waiting']);
});

test('commands that read make no store', async () => {
  const { cwd } = folderWith({});
  expect(await command(['runs'], { cwd })).toMatchObject({ status: 0, stdout: 'No runs.\n' });
  expect(await command(['status', 'x', '--store', 'typo.db'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('typo.db: expected a store'),
  });
  expect(readdirSync(cwd)).toEqual([]);
});

test('a call is told as a call, and a reply that names nobody is credited to the one asked', async () => {
  const call = `<callActivity id="c" calledElement="${discussion}"/>`;
  const { cwd, store } = folderWith({
    'a.bpmn': definitions(process('main', nodes('startEvent', 's'), call, flows('s>c'))),
  });
  const parley = await parleyWith({ store, diagrams: [cwd] });
  const { id } = await parley.start('main', { input: question });
  await parley.answer(id, 'sqlite');
  await expect(parley.answer(id, 'postgres')).rejects.toMatchObject({
    message: expect.stringContaining('already answered by the person "release-manager"'),
    details: { by: question.askedOf },
  });
  const { stdout } = await command(['journal', id], { cwd });
  expect(stdout).toMatch(/ c:1 called "[^"]+"[.,]/);
  expect(stdout).toContain('(c:1/A_Answer:1) was completed by the person "release-manager"');
});

test('a list of runs cuts a long name between characters', async () => {
  const { cwd } = folderWith({ 'a.bpmn': review.replace('Check the build', `a${'🚀'.repeat(40)}`) });
  await command(['start', 'a.bpmn'], { cwd });
  expect((await command(['runs'], { cwd })).stdout).toMatch(/ a(🚀)+…/u);
});
