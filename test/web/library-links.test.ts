import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { NoticeKind, Parley, WorkOptions } from 'parley-bpmn';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { id as discussion, pick } from '../discussion/discuss.ts';
import { manualClock } from '../support/clock.ts';
import { parleyWith } from '../support/diagram.ts';
import { usePostgres } from '../postgres/server.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';

const input = { ...pick, askedOf: { kind: 'person', id: 'release-manager' }, remindEvery: 'PT1H' };
const secret = 'a-secret-that-is-long-enough-to-sign-with';

/** What `link` gives, or throws, at the first notice. */
function firstLink(parley: Parley, options: WorkOptions<NoticeKind> = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const onNotice: WorkOptions<NoticeKind>['onNotice'] = (_, { link }) =>
      Promise.resolve()
        .then(() => link())
        .then(resolve, reject);
    parley.work({ ...options, onNotice }).catch(reject);
  });
}

const answerAt = (link: string) =>
  fetch(new URL('/api/link', link), {
    method: 'POST',
    headers: { authorization: `Bearer ${new URL(link).hash.slice(1)}`, 'content-type': 'application/json' },
    body: JSON.stringify({ output: { text: 'pg' } }),
  });

test("a reminder's link is answered at a server on the same store, whatever the runs' clock", async () => {
  const [store, clock] = [join(scratch(), 'runs.db'), manualClock('2001-01-01T00:00:00Z')];
  const parley = await parleyWith({ store, clock });
  const { id } = await parley.start(discussion, { input });
  clock.advance(3_600_000);
  await parley.tick();
  const link = await firstLink(parley, { notices: ['reminder'] });
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:7275\/answer#/);
  const { origin } = await serve(['--store', store]);
  expect((await answerAt(`${origin}/answer${new URL(link).hash}`)).status).toBe(200);
  expect((await parley.next(id)).output).toMatchObject({ answer: 'pg', answeredBy: input.askedOf });
});

test('url and secret name another server, and no file is made', async () => {
  const folder = scratch();
  const store = join(folder, 'runs.db');
  const parley = await parleyWith({ store });
  await parley.start(discussion, { input });
  const { origin } = await serve(['--store', store], { env: { PARLEY_SECRET: secret } });
  const link = await firstLink(parley, { url: origin, secret });
  expect(link.startsWith(`${origin}/answer#`)).toBe(true);
  expect((await answerAt(link)).status).toBe(200);
  expect(existsSync(join(folder, '.parley'))).toBe(false);
});

test('the environment is read only for a link', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('PARLEY_URL', 'https://parley.example.org/inbox');
  const parley = await parleyWith({ store: join(scratch(), 'runs.db') });
  await parley.start(discussion, { input });
  const told = new Promise((onNotice) => void parley.work({ onNotice }));
  expect(await told).toMatchObject({ type: 'question' });
  await parley.close();
  const other = await parleyWith();
  await other.start(discussion, { input });
  await expect(firstLink(other, { secret })).rejects.toThrow(/^PARLEY_URL: expected an address without/);
});

test.each([
  [{}, /^link: .* these runs are in memory/],
  [{ url: 'parley.example.org' }, /^work: url: expected an address/],
  [{ secret: 'short' }, /^work: secret: expected at least 32 .* only 5/],
])('%j makes no link', async (options, message) => {
  const parley = await parleyWith();
  await parley.start(discussion, { input });
  await expect(firstLink(parley, options)).rejects.toThrow(message);
});

describe('on PostgreSQL', () => {
  const server = usePostgres();

  test('a worker reminds, and says that it cannot know the secret', async () => {
    const clock = manualClock();
    const parley = await parleyWith({ store: server().newStore().store, clock });
    await parley.start(discussion, { input });
    clock.advance(3_600_000);
    await expect(firstLink(parley, { notices: ['reminder'] })).rejects.toThrow(/Set PARLEY_SECRET/);
  });
});
