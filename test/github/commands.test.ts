import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { command, launch } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { standInForGitHub } from '../support/github.ts';
import { scratch } from '../support/scratch.ts';
import { usePostgres } from '../postgres/server.ts';
import { discussion, people, person, question, workerOn } from './setup.ts';

async function project(input: object = question) {
  const hub = await standInForGitHub();
  const cwd = scratch({
    'people.mjs': `export const people = ${JSON.stringify(people)};`,
    'question.json': JSON.stringify(input),
  });
  const start = (...args: string[]) =>
    launch([...args, '--github', hub.place, '--handlers', 'people.mjs'], { cwd, env: hub.env });
  return { hub, cwd, start };
}

test("the manual's example prints the record", async () => {
  const hub = await standInForGitHub();
  const args = [
    'ask',
    'first-question/question.json',
    '--github',
    hub.place,
    '--handlers',
    'github/people.mjs',
  ];
  const { ended } = launch(args, { cwd: join(import.meta.dirname, '../../docs/examples'), env: hub.env });
  await hub.shows('When should I run the migration?');
  hub.add('octocat', 'Tonight please');
  expect(JSON.parse((await ended).stdout)).toMatchObject({
    answer: 'tonight',
    answeredBy: person('release-manager'),
  });
  await hub.shows('Answered by release-manager');
});

test('ask waits for the record of a group, through an outage', async () => {
  const { hub, start } = await project({ ...question, askedOf: [person('ana'), person('ben')], needs: 2 });
  hub.fail('POST', { status: 502 });
  const { ended } = start('ask', 'question.json');
  await Promise.all([hub.shows('@Ana-GH'), hub.shows('@ben-gh')]);
  hub.add('ana-gh', 'tonight');
  hub.add('ben-gh', '2');
  const { status, stdout } = await ended;
  const votes = [{ answeredBy: person('ana') }, { answeredBy: person('ben') }];
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { answer: 'tonight', votes }]);
  expect(hub.own().map(({ body }) => body.includes('Answered by'))).toEqual([true, true]);
});

test('ask keeps the run when GitHub refuses, or when it is stopped, and a worker carries both on', async () => {
  const { hub, start } = await project();
  hub.fail('POST', { status: 401 });
  expect(await start('ask', 'question.json').ended).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('was revoked'),
  });
  hub.fail('POST', { hang: true, isDone: true });
  const stopped = start('ask', 'question.json');
  await hub.shows('Question');
  stopped.child.kill('SIGTERM');
  expect((await stopped.ended).status).toBe(3);
  hub.add('ana-gh', 'now');
  expect((await start('worker', '--once').ended).status).toBe(0);
  expect(hub.own().map(({ body }) => body.includes('Answered by ana'))).toEqual([true, false]);
});

test('ask does not wait for somebody who cannot answer there', async () => {
  const { hub, cwd, start } = await project({ ...question, askedOf: person('cy') });
  const without = await command(['ask', 'question.json', '--github', hub.place], { cwd, env: hub.env });
  expect(without).toMatchObject({ status: 2, stderr: expect.stringContaining('to export "people"') });
  expect(await start('ask', 'question.json').ended).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('account for cy'),
  });
});

test.for([['worker'], ['serve', '--port', '0']])(
  '%s reads what was written while nothing ran, before it lets a deadline pass',
  async (args) => {
    const clock = manualClock();
    clock.advance(Date.now() - 7_200_000 - clock.now());
    const [hub, cwd] = [await standInForGitHub({ start: clock.now() }), (await project()).cwd];
    const store = join(cwd, 'runs.db');
    const { ask, round } = await workerOn(hub, { store, clock });
    await ask({ deadline: 'PT1H' });
    await round();
    hub.add('ana-gh', 'now');
    launch([...args, '--store', store, '--github', hub.place, '--handlers', 'people.mjs'], {
      cwd,
      env: hub.env,
    });
    expect((await hub.shows('(closed)')).body).toContain('Answered by ana');
  },
);

describe.for(['SQLite', 'PostgreSQL'])('on %s', (kind) => {
  const server = kind === 'PostgreSQL' ? usePostgres() : undefined;

  test('workers that are killed while they post and change lose and repeat nothing', async () => {
    const { hub, cwd, start } = await project();
    const store = server?.().newStore({ lease: '2' }).store ?? join(cwd, 'runs.db');
    const parley = await parleyWith({ store });
    const { id } = await parley.start(discussion, { input: question });
    for (const [method, isDone, reply] of [
      ['POST', true, 'tonite'],
      ['PATCH', false],
    ] as const) {
      hub.fail(method, { hang: true, isDone });
      const { child, ended } = start('worker', '--store', store);
      await vi.waitUntil(() => hub.calls.some((call) => call.method === method), { timeout: 60_000 });
      child.kill('SIGKILL');
      await ended;
      if (reply) hub.add('ana-gh', reply);
    }
    start('worker', '--store', store);
    start('serve', '--store', store, '--port', '0');
    await hub.shows('Follow-up');
    hub.add('ana-gh', 'yes');
    await hub.shows('Follow-up', 'Recorded as the answer');
    expect((await parley.get(id)).output).toMatchObject({ answer: 'tonight', answeredBy: person('ana') });
    await parley.start(discussion, { input: { ...question, question: 'And the backup?' } });
    await hub.shows('And the backup?');
    expect(hub.own()).toHaveLength(3);
  });
});
