import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { ownPostgres } from '../postgres/server.ts';
import { command, onTerminal } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { password } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { ask, caller, manager } from './site.ts';

const soon = { timeout: 90_000 };
const hook = fileURLToPath(new URL('../../docs/examples/notify-hook/handlers.ts', import.meta.url));

async function newStore() {
  const store = join(scratch(), 'runs.db');
  return { store, parley: await parleyWith({ store }) };
}

/** Stands in for a chat's webhook. It fails at the first message. */
async function chat() {
  const messages: { key: unknown; to?: string; text: string }[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      messages.push({ key: request.headers['idempotency-key'], ...JSON.parse(body) });
      response.writeHead(messages.length === 1 ? 503 : 200).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { messages, env: { CHAT_WEBHOOK: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } };
}

const secretOf = (store: string) => store.replace(/[^/]*$/, '.parley/$&.secret');

test('servers that start together share a private secret, and tokens and links outlive them', async () => {
  const { store, parley } = await newStore();
  const [one, other] = await Promise.all([serve(['--store', store]), serve(['--store', store])]);
  expect(statSync(secretOf(store)).mode & 0o777).toBe(0o600);
  expect(readFileSync(secretOf(store).replace(/[^/]*$/, '.gitignore'), 'utf8')).toBe('*\n');
  const { id } = await ask(parley, { askedOf: manager });
  const made = await Promise.all([
    command(['link', '--store', store, '--by', 'person:on-call', '--json']),
    command(['link', id, '--store', store, '--json']),
  ]);
  const [token, link] = made.map(({ stdout }) => JSON.parse(stdout).token);
  for (const { origin } of [one, other]) {
    expect((await caller(origin, token)('/inbox')).body.items).toMatchObject([{ run: id }]);
    expect((await caller(origin, link)('/link')).status).toBe(200);
  }
  one.child.kill('SIGTERM');
  other.child.kill('SIGKILL');
  const { status, stdout, stderr } = await one.ended;
  expect([status, stdout]).toEqual([0, '']);
  expect(stderr).toContain('For a sign-in link: parley link --by person:');
  expect(stderr).not.toMatch(/token=|eyJ/);

  const { origin } = await serve(['--store', store]);
  expect((await caller(origin, token)('/me')).body).toEqual({ kind: 'person', id: 'on-call' });
  await caller(origin, link)('/link', { output: { text: 'now' } });
  await expect.poll(async () => (await parley.get(id)).output, soon).toMatchObject({ answeredBy: manager });
});

test('the example hook is told of a question until it succeeds, and of a default that serve applies', async () => {
  const [{ store, parley }, { messages, env }] = await Promise.all([newStore(), chat()]);
  const { origin } = await serve(['--store', store, '--handlers', hook], { env });
  await ask(parley);
  await expect.poll(() => messages.length, soon).toBe(2);
  expect(messages[1]).toMatchObject({ key: messages[0]!.key, to: 'on-call' });
  const [, token] = messages[1]!.text.split(`Answer here: ${origin}/answer#`);
  expect((await caller(origin, token!)('/link')).body.by).toEqual({ kind: 'person', id: 'on-call' });
  await ask(parley, { default: { option: 'tonight', statedIn: 'the runbook' }, deadline: 'PT0.1S' });
  await expect.poll(() => messages.at(-1)!.text, soon).toContain('recorded as my assumption');
});

test("a worker's links work on a server with the same PARLEY_SECRET, and PARLEY_TOKEN stands for --by", async () => {
  const [{ store, parley }, { messages, env: webhook }] = await Promise.all([newStore(), chat()]);
  const env = { ...webhook, PARLEY_SECRET: 's'.repeat(32), PARLEY_TOKEN: 't'.repeat(32) };
  const { origin } = await serve(['--store', store, '--by', 'agent:reviewer'], { env });
  await ask(parley, { askedOf: manager });
  await command(['worker', '--once', '--store', store, '--handlers', hook], {
    env: { ...env, PARLEY_URL: `${origin}/` },
  });
  const [, token] = messages[0]!.text.split(`${origin}/answer#`);
  expect((await caller(origin, token!)('/link')).body.by).toEqual(manager);
  expect((await caller(origin, env.PARLEY_TOKEN)('/me')).body).toEqual({ kind: 'agent', id: 'reviewer' });
  expect(existsSync(secretOf(store))).toBe(false);
});

test('on PostgreSQL a link is answered, and the server is not ready while the database is down', async (context) => {
  const postgres = await ownPostgres(context);
  const { store } = postgres.newStore();
  const env = { PARLEY_SECRET: 's'.repeat(32) };
  const { origin, output } = await serve(['--store', store], { env });
  const parley = await parleyWith({ store });
  const { id } = await ask(parley, { askedOf: manager });
  const { token } = JSON.parse((await command(['link', id, '--store', store, '--json'], { env })).stdout);
  await caller(origin, token)('/link', { output: { text: 'now' } });
  await expect.poll(async () => (await parley.get(id)).status, soon).toBe('ended');
  await parley.close();
  const probe = async (path: string) => (await fetch(`${origin}${path}`)).status;
  await postgres.stop();
  expect([await probe('/healthz'), await probe('/readyz')]).toEqual([200, 503]);
  await postgres.start();
  await expect.poll(() => probe('/readyz'), soon).toBe(200);
  expect(output.stderr).not.toContain(password);
});

test('on a terminal it prints a link that signs in', async (context) => {
  const terminal = onTerminal(context, 'parley serve --port 0 --by person:release-manager');
  await terminal.at('/#token=', '\x03');
  expect((await terminal.ended).screen).toMatch(
    /Sign in as release-manager: http:\/\/127\.0\.0\.1:\d+\/#token=\S{60}/,
  );
});

test('what would make a useless link or an unsafe server is refused, with the way out', async () => {
  const { store, parley } = await newStore();
  const [anybody, named] = [await ask(parley), await ask(parley, { askedOf: manager })];
  const refusal = async (args: string[], env = {}) => {
    const { status, stderr } = await command([...args, '--store', store], { env });
    return `${status} ${stderr}`;
  };
  expect(await refusal(['link', anybody.id])).toMatch(/^2 .*--by person:ID/);
  expect(await refusal(['link', named.id, '--by', 'person:on-call'])).toMatch(/^2 .*could not answer it/);
  expect(await refusal(['link', '--url', 'https://parley.example/sub'])).toMatch(/^2 .*without a path/);
  expect(await refusal(['serve', '--port', '0'], { PARLEY_TOKEN: 'hunter2' })).toMatch(
    /^2 .*PARLEY_TOKEN.* only 7/,
  );
  expect(await refusal(['serve', '--port', '99999'])).toMatch(/^2 .*highest port/);
  mkdirSync(dirname(secretOf(store)), { recursive: true });
  writeFileSync(secretOf(store), '');
  expect(await refusal(['serve', '--port', '0'])).toMatch(/^2 .*runs\.db\.secret: expected at least 32/);
  expect(readFileSync(secretOf(store), 'utf8')).toBe('');
});
