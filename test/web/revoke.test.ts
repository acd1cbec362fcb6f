import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { web } from '../../engine/channels/web/index.ts';
import { usePostgres } from '../postgres/server.ts';
import { command, paste } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { ask, caller, manager, site, secret } from './site.ts';

const env = { PARLEY_SECRET: secret };
const statusOf = async (address: string, token: string, path = '/me') =>
  (await caller(address, token)(path)).status;

describe.for(['SQLite', 'PostgreSQL'])('on %s', (kind) => {
  const postgres = kind === 'PostgreSQL' ? usePostgres() : undefined;

  test('one token or link ends on every server, and others for the same person go on', async () => {
    const store = postgres?.().url ?? join(scratch(), 'runs.db');
    const [one, other] = [await site({ store }), await site({ store })];
    const run = await ask(one.parley);
    const [byId, byAddress, kept] = [1, 2, 3].map(() => web.signInLink(one.server.site, manager));
    const [link, keptLink] = [one.linkTo(run), one.linkTo(run)];
    expect(await statusOf(other.address, byId!.token)).toBe(200);

    for (const given of [byId!.id.toUpperCase(), byAddress!.url, ` ${link.url}\n`]) {
      expect((await command(['revoke', given, '--store', store], { env })).stdout).toMatch(/^Revoked/);
    }
    for (const { address } of [one, other]) {
      expect(await statusOf(address, byId!.token)).toBe(401);
      expect(await statusOf(address, byAddress!.token)).toBe(401);
      expect(await statusOf(address, kept!.token)).toBe(200);
      expect(await statusOf(address, keptLink.token, '/link')).toBe(200);
      expect((await caller(address, link.token)('/link', { text: 'tonight' })).body.error).toEqual({
        code: 'UNAUTHORIZED',
        message: 'the link has been revoked.',
      });
    }
    expect((await one.parley.get(run.id)).status).toBe('waiting');
  });
});

test('the holder of a token or link revokes it over HTTP', async () => {
  const { parley, address, token, linkTo } = await site();
  const link = linkTo(await ask(parley));
  for (const [credential, path] of [
    [link.token, '/link'],
    [token, '/me'],
  ] as const) {
    expect(await statusOf(address, credential, path)).toBe(200);
    expect((await caller(address, credential)('/revoke', {})).status).toBe(200);
    expect(await statusOf(address, credential, path)).toBe(401);
  }
});

test('what was revoked stays so after a prune, and in a copy of the store', async () => {
  const [store, copy] = ['runs.db', 'copy.db'].map((name) => join(scratch(), name));
  const { parley, api, token } = await site({ store });
  await api('/revoke', {});
  await parley.prune({ olderThan: 'PT0S' });
  expect((await command(['copy', store!, copy!])).status).toBe(0);
  expect(await statusOf((await site({ store: copy })).address, token)).toBe(401);
});

test('`parley link` prints the command that ends it, and a token that is cut short is not taken', async () => {
  const store = join(scratch(), 'runs.db');
  const { address } = await site({ store });
  const made = await command(['link', '--by', 'agent:reviewer', '--store', store], { env });
  const token = made.stdout.trim().split('#token=')[1]!;

  const refused = await command(['revoke', token.slice(0, -1), '--store', store], { env });
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('cut short') });
  expect(await statusOf(address, token)).toBe(200);
  await paste(/parley revoke .*/.exec(made.stderr)![0]);
  expect(await statusOf(address, token)).toBe(401);
});
