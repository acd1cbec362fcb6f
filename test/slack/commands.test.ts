import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { usePostgres } from '../postgres/server.ts';
import { openPage } from '../support/browser.ts';
import { command, launch } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { standInForGitHub } from '../support/github.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { standInForSlack } from '../support/slack.ts';
import { ana, discussion, person, question } from './setup.ts';

test("the manual's example takes a click, and stops while Slack hangs", async () => {
  const [team, store] = [await standInForSlack(), join(scratch(), 'runs.db')];
  const parley = await parleyWith({ store });
  const askedOf = person('release-manager');
  const { id } = await parley.start(discussion, { input: { ...question, askedOf } });
  const { child, ended } = launch(
    ['worker', '--slack', 'decisions', '--handlers', 'people.mjs', '--store', store],
    {
      cwd: join(import.meta.dirname, '../../docs/examples/slack'),
      env: team.env,
    },
  );
  team.fail('chat.update', { hang: true }, Infinity);
  await team.connected();
  await team.click('U012AB3CD', await team.shows('When should I run the migration?'), 'Tonight');
  await vi.waitUntil(() => team.callsOf('chat.update').length > 0, 60_000);
  child.kill('SIGTERM');
  expect(await ended).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/stand-in|Slack:/) });
  expect((await parley.next(id)).output).toMatchObject({ answer: 'tonight', answeredBy: askedOf });
});

describe.for(['SQLite', 'PostgreSQL'])('on %s', (kind) => {
  const server = kind === 'PostgreSQL' ? usePostgres() : undefined;

  test('a group votes in Slack, on GitHub and in the inbox, with the worker killed in between', async (context) => {
    const [team, hub] = [await standInForSlack(), await standInForGitHub()];
    const people = { ana: { slack: ana }, ben: { github: 'ben-gh' }, cy: {} };
    const cwd = scratch({ 'people.mjs': `export const people = ${JSON.stringify(people)};` });
    const store = server?.().newStore({ lease: '2' }).store ?? join(cwd, 'runs.db');
    const place = { cwd, env: { ...team.env, ...hub.env } };
    const args = [
      '--slack',
      'decisions',
      '--github',
      hub.place,
      '--handlers',
      'people.mjs',
      '--store',
      store,
    ];
    async function workUntil(done: () => Promise<unknown>) {
      const { child, ended } = launch(['worker', ...args], place);
      await done();
      child.kill('SIGKILL');
      await ended;
      // Slack sends a click only once, so it must not go to the dead worker's socket.
      team.cut();
    }
    const parley = await parleyWith({ store });
    const askedOf = ['ana', 'ben', 'cy'].map(person);
    const { id } = await parley.start('Process_GroupDecision', {
      input: { ...question, askedOf, needs: 'all' },
    });

    // The first dies without having heard that Slack has its message, and the second right after the click.
    team.fail('chat.postMessage', { hang: true, isDone: true });
    await workUntil(() => Promise.all([team.connected(), team.shows('Question'), hub.shows('@ben-gh')]));
    await workUntil(() => team.click(ana, team.own()[0]!, 'Tonight'));
    hub.add('ben-gh', 'tonight please');
    await workUntil(() => hub.shows('Answered by ben'));

    const { origin } = await serve(args, place);
    const link = await command(['link', '--by', 'person:cy', '--store', store, '--url', origin], place);
    const page = await openPage(context, link.stdout.trim());
    await page.getByLabel('Tonight at 02:00').check();
    await page.getByRole('button', { name: 'Send answer' }).click();

    const record = await vi.waitUntil(async () => (await parley.get(id)).output, 60_000);
    const votes = askedOf.map((answeredBy) => ({ answer: 'tonight', answeredBy }));
    expect(record).toMatchObject({ outcome: 'settled', answer: 'tonight', votes });
    await team.shows('Answered by ana');
    expect([team.own().length, hub.own().length]).toEqual([1, 1]);
  });
});
