import { afterAll, describe, expect, test } from 'vitest';
import { closeBrowser, openPage } from '../support/browser.ts';
import { manualClock } from '../support/clock.ts';
import { command } from '../support/command.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { identityProvider, strangersKeys, visit } from './provider.ts';
import { ask, caller, site } from './site.ts';

afterAll(closeBrowser);

const accounts = {
  counsel: { email: 'Counsel@Example.org', email_verified: true, groups: ['/Legal'] },
  intern: { email: 'Intern@Example.org' },
  unverified: { email: 'counsel@example.org', email_verified: false },
  unverifiedAsText: { email: 'counsel@example.org', email_verified: 'false' },
  nameless: {},
  bareName: { email: 'counsel' },
  joiner: {
    email: 'joiner@example.org',
    groups: Array.from({ length: 900 }, (_, index) => `group-${index}`),
  },
};
const people = { counsel: { email: 'counsel@example.org' } };

const forLegal = definitions(
  process(
    'P',
    nodes('startEvent', 's'),
    `<userTask id="review"><potentialOwner><resourceAssignmentExpression>
      <formalExpression>group(legal)</formalExpression>
    </resourceAssignmentExpression></potentialOwner></userTask>`,
    flows('s>review'),
  ),
);

/** The page's two calls, with the visit to the provider between them. */
function signingIn(origin: string) {
  const call = caller(origin, '');
  const begin = async (account: string) => {
    const { body } = await call('/sign-in/begin', {});
    return { attempt: body.attempt, query: await visit(body.address, account) };
  };
  const finish = (sent: object) => call('/sign-in/finish', sent);
  return { call, begin, finish, signIn: async (account: string) => finish(await begin(account)) };
}

async function siteWithProvider({ client = {}, settings = {}, provider = {}, ...options }: any = {}) {
  const idp = await identityProvider(accounts, client);
  const made = await site({ people, provider: { ...idp.options, ...provider }, ...options });
  await expect.poll(() => made.errors).toHaveLength(1);
  made.errors.length = 0;
  idp.open(made.address, settings);
  return { idp, ...made, ...signingIn(made.address) };
}

describe('signing in with a provider', () => {
  test('names a person by `people` or else by their address, and takes their groups as roles', async () => {
    const { parley, address, signIn } = await siteWithProvider({ xml: forLegal, roles: {} });
    const { id } = await parley.start('P');
    const intern = caller(address, (await signIn('intern')).body.token);
    const counsel = caller(address, (await signIn('counsel')).body.token);

    expect((await intern('/me')).body).toMatchObject({ kind: 'person', id: 'intern@example.org' });
    expect((await intern('/runs')).body.runs).toEqual([]);
    expect((await intern(`/runs/${id}/complete`, { request: 'review' })).status).toBeGreaterThan(400);
    expect((await counsel(`/runs/${id}/complete`, { request: 'review' })).body.status).toBe('ended');
    expect((await parley.journal(id)).find(({ type }) => type === 'resolved')).toMatchObject({
      by: { kind: 'person', id: 'counsel' },
    });
  });

  test('a session lasts twelve hours', async () => {
    const clock = manualClock();
    const { address, signIn } = await siteWithProvider({ clock });
    const api = caller(address, (await signIn('counsel')).body.token);
    clock.advance(12 * 3_600_000 - 1);
    expect((await api('/me')).status).toBe(200);
    clock.advance(1);
    expect((await api('/me')).body.error.code).toBe('EXPIRED');
  });

  test.for([
    ['unverified', 403, /has not verified "counsel@example.org"/],
    ['unverifiedAsText', 403, /has not verified/],
    ['nameless', 403, /no email address/],
    ['bareName', 403, /no email address/],
    ['nobody', 401, /did not sign you in, and said "not one of <b>ours<\/b>"/],
    ['joiner', 413, /names 900 groups/],
  ] as const)('the account %s is turned away', async ([account, status, message]) => {
    const { signIn, errors } = await siteWithProvider();
    expect(await signIn(account)).toMatchObject({
      status,
      body: { error: { message: expect.stringMatching(message) } },
    });
    expect(errors).toEqual([]);
  });

  test('a code works once, and only for the attempt that asked for it', async () => {
    const { begin, finish } = await siteWithProvider();
    const [mine, theirs] = [await begin('intern'), await begin('counsel')];
    const withMyState = new URLSearchParams(theirs.query);
    withMyState.set('state', new URLSearchParams(mine.query).get('state')!);

    expect((await finish({ ...mine, query: theirs.query })).body.error.message).toMatch(
      /not begun in this tab/,
    );
    expect((await finish({ ...mine, query: `?${withMyState.toString()}` })).status).toBe(401);
    expect((await finish({ query: mine.query })).status).toBe(400);
    expect((await finish(mine)).status).toBe(200);
    expect((await finish(mine)).body.error.message).toMatch(/used already/);
  });

  test('another server with the same secret finishes what one began', async () => {
    const { idp, address, begin } = await siteWithProvider();
    const other = await site({ origin: address, provider: idp.options });
    expect((await signingIn(other.address).finish(await begin('intern'))).status).toBe(200);
  });

  test.for([
    [
      'a public client',
      { token_endpoint_auth_method: 'none', client_secret: undefined },
      {},
      { clientSecret: undefined },
    ],
    [
      'a secret in the body',
      { token_endpoint_auth_method: 'client_secret_post' },
      { clientAuthMethods: ['client_secret_post'] },
      {},
    ],
    [
      'no user info',
      {},
      { features: { devInteractions: { enabled: false }, userinfo: { enabled: false } } },
      {},
    ],
  ] as const)('it works with %s', async ([, client, settings, provider]) => {
    const { address, signIn } = await siteWithProvider({ client, settings, provider });
    expect((await caller(address, (await signIn('counsel')).body.token)('/me')).body.id).toBe('counsel');
  });
});

describe('a provider that fails', () => {
  const json = (value: object) => (response: any) =>
    response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(value));

  test.for([
    ['answers 500', '/token', (response: any) => response.writeHead(500).end(), /status code/],
    ['drops the connection', '/token', (response: any) => response.destroy(), /fetch failed/],
    ['hangs', '/token', () => {}, /timed out/],
    ['signs with a key that it does not publish', '/jwks', json(strangersKeys()), /signature/],
    ["gives somebody else's user info", '/me', json({ sub: 'other', ...accounts.counsel }), /"sub"/],
  ] as const)('signs nobody in when it %s, and tokens go on working', async ([, path, fault, reason]) => {
    const { idp, api, errors, signIn } = await siteWithProvider();
    idp.faults[path] = fault;
    const attempt = signIn('intern');
    expect((await api('/me')).status).toBe(200);
    expect(await attempt).toMatchObject({ status: 502, body: { error: { code: 'PROVIDER_FAILED' } } });
    expect(errors.map(String)).toEqual([expect.stringMatching(reason)]);
  });

  test("a wrong secret is named in the server's log, and is not shown", async () => {
    const { errors, signIn } = await siteWithProvider({ provider: { clientSecret: 'a typo' } });
    expect((await signIn('intern')).status).toBe(502);
    expect(String(errors[0])).toMatch(/check the client's id and secret/);
    expect(String(errors[0])).not.toMatch(/a typo/);
  });
});

describe('parley serve --oidc', () => {
  test.for([
    ['http://login.example.org', { OIDC_CLIENT_ID: 'parley' }, /expected the provider's issuer/],
    ['login', { OIDC_CLIENT_ID: 'parley' }, /expected the provider's issuer/],
    ['http://127.0.0.1:1', { OIDC_CLIENT_ID: '' }, /expected OIDC_CLIENT_ID/],
  ] as const)('refuses %s with %o', async ([issuer, env, message]) => {
    expect(await command(['serve', '--oidc', issuer], { env })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });

  test('starts while the provider is down, and signs people in once it is up', async () => {
    const idp = await identityProvider(accounts);
    const server = await serve(['--oidc', idp.options.issuer, '--handlers', 'team.js'], {
      cwd: scratch({ 'team.js': `export const people = ${JSON.stringify(people)};` }),
      env: { OIDC_CLIENT_ID: 'parley', OIDC_CLIENT_SECRET: idp.options.clientSecret },
    });
    await server.prints(`sign-in with ${idp.options.issuer} failed`);
    await server.prints('can see and cancel every run');
    idp.open(server.origin);
    const { token } = (await signingIn(server.origin).signIn('counsel')).body;
    expect((await caller(server.origin, token)('/me')).body.id).toBe('counsel');
  });

  test('without it, there is no such route', async () => {
    expect((await (await site()).api('/sign-in/begin', {})).status).toBe(404);
  });
});

describe('the page', () => {
  const open = (context: any, url: string, { issuer }: { issuer: string }, ...origins: string[]) =>
    openPage(context, url, {}, [issuer, ...origins]);
  async function signInAs(page: any, account: string) {
    await page.getByRole('button', { name: 'Sign in with your organisation' }).click();
    await page.getByLabel('Account').fill(account);
    await page.keyboard.press('Enter');
  }

  test('comes back to where the person was going, and Sign out revokes the session', async (context) => {
    const { idp, parley, address } = await siteWithProvider();
    const { id } = await ask(parley, { askedOf: { kind: 'person', id: 'counsel' } });
    const page = await open(
      context,
      `${address.replace('127.0.0.1', 'localhost')}/runs/${id}`,
      idp.options,
      address,
    );
    await signInAs(page, 'counsel');
    await page.getByRole('button', { name: 'Sign out' }).waitFor();
    expect(page.url()).toBe(`${address}/runs/${id}`);

    const api = caller(address, await page.evaluate(`localStorage.getItem('parley.token')`));
    expect((await api('/me')).body.id).toBe('counsel');
    await page.getByRole('button', { name: 'Sign out' }).click();
    await expect
      .poll(async () => (await api('/me')).body.error?.message, { timeout: 30_000 })
      .toMatch(/revoked/);
  });

  test("shows a refusal as text, and does not take somebody else's way back", async (context) => {
    const { idp, address, begin } = await siteWithProvider();
    const page = await open(context, address, idp.options);
    await signInAs(page, 'nobody');
    await page.getByText('not one of <b>ours</b>').waitFor();

    await page.goto(`${address}/signed-in${(await begin('counsel')).query}`);
    await page.getByText('This sign-in was not begun in this tab.').waitFor();
    expect(await page.evaluate(`localStorage.getItem('parley.token')`)).toBeNull();
    expect(page.url()).toBe(`${address}/`);
  });
});
