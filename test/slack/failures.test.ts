import { createEmulator } from 'emulate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { command } from '../support/command.ts';
import { manifest, standInForSlack, type Fault, type Posted } from '../support/slack.ts';
import { ana, person, setUp, workerOn } from './setup.ts';

test.for<Fault>([
  { drop: true, isDone: true },
  { status: 503, isDone: true },
  { error: 'internal_error', isDone: true },
  { drop: true },
])('a post that fails with %o is there once in the end', async (fault) => {
  const { team, ask, round, recordOf } = await setUp();
  const run = await ask({ askedOf: { kind: 'person' } });
  for (const reply of ['tonite', 'yes']) {
    team.fail('chat.postMessage', fault);
    await expect(round()).rejects.toMatchObject({ code: 'CHANNEL_FAILED' });
    for (const text of ['a', 'b', 'c']) team.add({ channel: team.channels.decisions, user: ana, text });
    await round();
    team.write(ana, team.own()[0]!, reply);
  }
  await round();
  expect([await recordOf(run), team.own().length]).toMatchObject([{ answer: 'tonight' }, 2]);
});

test('a long question that broke off is finished, and no part is repeated', async () => {
  const { team, ask, round } = await setUp();
  await ask({ context: 'word '.repeat(5_000) });
  team.fail('chat.postMessage', { drop: true, isDone: true }, 2);
  for (const _ of [1, 2]) await expect(round()).rejects.toThrow('no answer');
  await round();
  const numbers = team.own().map(({ blocks }) => /part (\d of \d)/.exec(JSON.stringify(blocks))![1]);
  expect(numbers).toEqual(numbers.map((_, at) => `${at + 1} of ${numbers.length}`));
});

test('a rate limit is waited out, without a call', async () => {
  const { team, ask, round, clock } = await setUp();
  await ask();
  team.fail('chat.postMessage', { status: 429, headers: { 'retry-after': '30' } });
  await expect(round()).rejects.toThrow('rate limit');
  const calls = team.calls.length;
  clock.advance(29_000);
  await expect(round()).rejects.toThrow('rate limit');
  expect(team.calls).toHaveLength(calls);
  clock.advance(1_000);
  await round();
  expect(team.own()).toHaveLength(1);
});

test('a message that somebody deleted is no failure', async () => {
  const { team, ask, round, parley } = await setUp();
  const run = await ask();
  await round();
  team.messages.length = 0;
  await parley.cancel(run);
  await round();
  await round();
  expect(team.callsOf('chat.update')).toHaveLength(1);
});

test('revoked tokens are named in the log and never shown, and the worker recovers', async () => {
  const { team, ask, listen, logged, recordOf } = await setUp();
  team.fail('conversations.open', { status: 200, body: `Bad request: Bearer ${team.env.SLACK_BOT_TOKEN}` });
  team.fail('*', { error: 'token_revoked' }, Infinity);
  const run = await ask();
  listen();
  await vi.waitFor(() => {
    for (const name of ['APP', 'BOT'])
      expect(logged.join()).toContain(`SLACK_${name}_TOKEN is wrong or was revoked`);
  }, 30_000);
  team.mend();
  await team.click(ana, await team.shows('Question'), 'Right now');
  expect(await recordOf(run)).toMatchObject({ answer: 'now' });
  expect(logged.join()).not.toContain('stand-in');
});

test('a Slack that hangs holds up neither a run nor stopping', async () => {
  const { team, ask, listen, parley, logged } = await setUp();
  team.fail('*', { hang: true }, Infinity);
  const run = await ask();
  const stop = listen();
  await vi.waitUntil(() => team.calls.length >= 2, 30_000);
  expect((await parley.answer(run, 'now', { by: person('ana') })).output).toMatchObject({ answer: 'now' });
  await stop();
  // A call that had run out of time would have been logged.
  expect(logged).toEqual([]);
});

test.for([
  ['a b', {}, "a channel's name or id"],
  ['ops', { SLACK_BOT_TOKEN: '' }, 'a token in SLACK_BOT_TOKEN'],
  ['ops', { SLACK_APP_TOKEN: 'xoxb-1' }, 'an app-level token'],
  ['ops', { SLACK_BOT_TOKEN: 'xoxp-1' }, 'a bot token'],
  ['ops', { SLACK_API_URL: 'ftp://127.0.0.1/' }, 'an https address'],
] as const)('--slack %s with %o is refused', async ([place, env, message]) => {
  const team = await standInForSlack();
  const { status, stderr } = await command(['worker', '--once', '--slack', place], {
    env: { ...team.env, ...env },
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test.for([undefined, { slack: 'decisions' }])(
  'against emulate, with postTo %o: a question, a follow-up and the record',
  async (postTo) => {
    const tokens = [
      { token: 'xoxb-parley', user: 'parley', scopes: manifest.oauth_config.scopes.bot },
      { token: 'xoxp-ana', user: 'ana', scopes: [...manifest.oauth_config.scopes.bot, 'im:read'] },
    ];
    const users = [{ name: 'parley' }, { name: 'ana' }];
    const seed = { slack: { users, tokens, channels: [{ name: 'decisions' }], strict_scopes: true } };
    const emulator = await createEmulator({ service: 'slack', port: 0, seed });
    onTestFinished(() => emulator.close());
    const url = `http://127.0.0.1:${new URL(emulator.url).port}/api`;
    const call = async (method: string, args: Record<string, string> = {}) => {
      const init = {
        method: 'POST',
        headers: { authorization: 'Bearer xoxp-ana' },
        body: new URLSearchParams(args),
      };
      const result = await (await fetch(`${url}/${method}`, init)).json();
      expect(result).toMatchObject({ ok: true });
      return result as { user_id: string; channels: { id: string; name: string }[]; messages: Posted[] };
    };
    const { ask, round, recordOf } = await workerOn(
      {
        place: 'general',
        env: { SLACK_API_URL: url, SLACK_BOT_TOKEN: 'xoxb-parley', SLACK_APP_TOKEN: 'xapp-none' },
      },
      { people: { ana: { slack: (await call('auth.test')).user_id } } },
    );
    const run = await ask({ postTo });
    await round();
    const { channels } = await call('conversations.list', { types: postTo ? 'public_channel' : 'im' });
    const channel = channels.find(({ name }) => !postTo || name === 'decisions')!.id;
    const { ts } = (await call('conversations.history', { channel })).messages[0]!;
    for (const text of ['tonite', 'yes']) {
      await call('chat.postMessage', { channel, thread_ts: ts, text });
      await round();
    }
    expect(await recordOf(run)).toMatchObject({ answer: 'tonight', answeredBy: person('ana') });
    expect((await call('conversations.replies', { channel, ts })).messages.map(({ text }) => text)).toEqual([
      expect.stringContaining('there is a follow-up'),
      'tonite',
      expect.stringContaining('Recorded as the answer'),
      'yes',
    ]);
  },
);
