import { createEmulator } from 'emulate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { command } from '../support/command.ts';
import { standInForGitHub, type Fault } from '../support/github.ts';
import { person, setUp, workerOn } from './setup.ts';

const reset = {
  date: 'Mon, 01 Jan 2029 00:00:00 GMT',
  'x-ratelimit-reset': String(Date.UTC(2029, 0, 1, 0, 15) / 1000),
};

test.for([
  ['the primary limit', { status: 403, headers: { 'x-ratelimit-remaining': '0', ...reset } }, [900, 900]],
  ['retry-after', { status: 429, headers: { 'retry-after': '30' } }, [30, 30]],
  ['a secondary limit', { status: 403, message: 'You have exceeded a secondary rate limit' }, [60, 120]],
  ['a revoked token', { status: 401 }, [2, 4]],
  ['an outage', { status: 503 }, [1, 2]],
  ['a cut connection', { drop: true }, [1, 2]],
] satisfies [string, Fault, number[]][])(
  'after %s it asks nothing for a time, and then posts once',
  async ([, fault, waits]) => {
    const { hub, clock, ask, round } = await setUp();
    await ask();
    hub.fail('*', fault, waits.length);
    for (const [at, seconds] of waits.entries()) {
      await expect(round()).rejects.toMatchObject({ code: 'CHANNEL_FAILED' });
      clock.advance(seconds * 1000 - 1);
      await expect(round()).rejects.toMatchObject({ code: 'CHANNEL_FAILED' });
      expect(hub.calls).toHaveLength(at + 1);
      clock.advance(1);
    }
    await round();
    expect(hub.own()).toHaveLength(1);
  },
);

test('a comment whose answer was lost is found, with the reply under it', async () => {
  const { hub, clock, ask, round, repliesOf } = await setUp();
  const run = await ask();
  hub.fail('POST', { drop: true, isDone: true });
  await expect(round()).rejects.toThrow('did not answer');
  hub.add('ana-gh', 'now');
  clock.advance(1000);
  await round();
  expect(await repliesOf(run)).toEqual(['now']);
  expect(hub.own().map(({ body }) => body)).toEqual([expect.stringContaining('Answered by ana')]);
});

test('a call that hangs is given up', async () => {
  const { hub, ask, round } = await setUp();
  await ask();
  hub.fail('POST', { hang: true });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const ended = round().catch((error: Error) => error.message);
  await vi.waitUntil(() => hub.calls.length > 0, { timeout: 10_000 });
  vi.advanceTimersByTime(15_000);
  expect(await ended).toContain('did not answer: it was given up');
});

test('an outage holds up no run, and what closed meanwhile is never posted', async () => {
  const { hub, clock, ask, round, parley } = await setUp();
  const [timed, answered] = [await ask({ deadline: 'PT1H' }), await ask()];
  hub.fail('*', { status: 500 }, Infinity);
  await expect(round()).rejects.toThrow('500');
  await parley.answer(answered, 'now', { by: person('ana') });
  clock.advance(2 * 3_600_000);
  await expect(round()).rejects.toThrow('500');
  expect((await parley.get(timed)).status).toBe('ended');
  hub.mend();
  clock.advance(60_000);
  await round();
  expect(hub.own()).toEqual([]);
});

test('a place that refuses keeps back no other question, and a deleted comment is no failure', async () => {
  const { hub, ask, round, parley } = await setUp();
  const runs = [await ask(), await ask()];
  hub.fail('POST', { status: 403, message: 'Issue is locked' });
  await expect(round()).rejects.toThrow('403 (Issue is locked)');
  expect(hub.own()).toHaveLength(1);
  await round();
  hub.comments.shift();
  for (const run of runs) await parley.cancel(run);
  await round();
  expect(hub.own().map(({ body }) => body)).toEqual([expect.stringContaining('withdrawn')]);
});

test('it follows a redirect with the same method, but to no other host', async () => {
  const [{ hub, ask, round }, other] = [await setUp(), await standInForGitHub()];
  const path = '/repos/acme/renamed/issues/7/comments';
  await ask();
  hub.fail('POST', { status: 307, headers: { location: other.env.GITHUB_API_URL + path } });
  await expect(round()).rejects.toThrow('gets no token');
  hub.fail('POST', { status: 301, headers: { location: path } });
  await round();
  expect([other.calls, hub.own().map(({ place }) => place)]).toEqual([[], ['acme/renamed#7']]);
});

test.for([
  ['acme/shop', {}, 'expected OWNER/REPO#N'],
  ['acme/shop#7', { GITHUB_TOKEN: '' }, 'expected a token in GITHUB_TOKEN'],
  ['acme/shop#7', { GITHUB_TOKEN: 'two\nlines' }, 'characters that none has'],
  ['acme/shop#7', { GITHUB_API_URL: 'ftp://127.0.0.1' }, 'expected an https address'],
] as const)('worker --github %s with %j is refused', async ([place, env, message]) => {
  const hub = await standInForGitHub();
  const { status, stderr } = await command(['worker', '--once', '--github', place], {
    env: { ...hub.env, ...env },
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('against emulate: a question, a follow-up and the record', async () => {
  const logins = ['acme', 'ana-gh'];
  const emulator = await createEmulator({
    service: 'github',
    port: 0,
    seed: {
      tokens: Object.fromEntries(logins.map((login) => [login, { login, scopes: ['repo', 'user'] }])),
      github: { users: logins.map((login) => ({ login })), repos: [{ owner: 'acme', name: 'shop' }] },
    },
  });
  onTestFinished(() => emulator.close());
  const url = `http://127.0.0.1:${new URL(emulator.url).port}`;
  const call = async (login: string, path: string, body?: object) => {
    const init = {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${login}` },
      body: JSON.stringify(body),
    };
    return (await fetch(`${url}/repos/acme/shop/issues${path}`, init)).json() as Promise<{ body: string }[]>;
  };
  await call('acme', '', { title: 'Migration' });
  const { ask, round, recordOf } = await workerOn({
    place: 'acme/shop#1',
    env: { GITHUB_API_URL: url, GITHUB_TOKEN: 'acme' },
  });
  const run = await ask();
  for (const body of ['tonite', 'yes']) {
    await round();
    await call('ana-gh', '/1/comments', { body });
  }
  await round();
  expect(await recordOf(run)).toMatchObject({ answer: 'tonight', answeredBy: person('ana') });
  expect((await call('acme', '/1/comments')).map(({ body }) => body)).toEqual([
    expect.stringContaining('there is a follow-up'),
    'tonite',
    expect.stringContaining('Recorded as the answer'),
    'yes',
  ]);
});
