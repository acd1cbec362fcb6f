import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
// @ts-expect-error It comes without types.
import OidcProvider from 'oidc-provider';
import { onTestFinished, vi } from 'vitest';

const newKey = () => ({
  ...generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' }),
  kid: 'one',
});
const key = newKey();

export function strangersKeys() {
  const { kty, n, e, kid } = newKey();
  return { keys: [{ kty, n, e, kid }] };
}

type Fault = (response: ServerResponse) => void;

/**
 * `oidc-provider` on loopback. Its page takes an account's name, and "nobody" refuses. As the standard has it, the
 * email and the groups come only from the user-info endpoint. `faults` replaces what it answers at a path.
 */
export async function identityProvider(accounts: Record<string, object>, client: object = {}) {
  const faults: Record<string, Fault | undefined> = {};
  let provider: any;
  const server = createServer((request, response) => {
    const path = new URL(request.url!, issuer).pathname;
    if (faults[path]) faults[path](response);
    else if (path.startsWith('/interaction/')) void interact(request, response);
    else if (provider) provider.callback()(request, response);
    else response.writeHead(503).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${(server.address() as any).port}`;

  async function interact(request: IncomingMessage, response: ServerResponse) {
    if (request.method === 'GET') {
      response.setHeader('Content-Type', 'text/html');
      return response.end('<form method="post"><label>Account <input name="account"></label></form>');
    }
    const accountId = new URLSearchParams(await text(request)).get('account');
    const refusal = { error: 'access_denied', error_description: 'not one of <b>ours</b>' };
    if (accountId === 'nobody') return provider.interactionFinished(request, response, refusal);
    const grant = new provider.Grant({ accountId, clientId: 'parley' });
    grant.addOIDCScope('openid email profile groups');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  return {
    faults,
    options: { issuer, clientId: 'parley', clientSecret: 'the secret of the client' },
    /** Registers the server at this origin as its client. Until then, it is down. */
    open(origin: string, settings: object = {}) {
      // It warns that it keeps its sessions in memory.
      const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
      provider = new OidcProvider(issuer, {
        clients: [
          {
            client_id: 'parley',
            client_secret: 'the secret of the client',
            redirect_uris: [`${origin}/signed-in`],
            ...client,
          },
        ],
        jwks: { keys: [key] },
        cookies: { keys: ['for tests'] },
        pkce: { required: () => true },
        claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
        features: { devInteractions: { enabled: false } },
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        findAccount: (_: unknown, sub: string) => ({
          accountId: sub,
          claims: () => ({ sub, ...accounts[sub] }),
        }),
        ...settings,
      });
      warn.mockRestore();
    },
  };
}

/** Does what a browser would at the provider, and gives the query with which it is sent back. */
export async function visit(address: string, account: string) {
  const cookies = new Map<string, string>();
  let url = new URL(address);
  while (url.pathname !== '/signed-in') {
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { cookie: [...cookies].map((pair) => pair.join('=')).join('; ') },
      ...(url.pathname.startsWith('/interaction/') && {
        method: 'POST',
        body: new URLSearchParams({ account }),
      }),
    });
    for (const cookie of response.headers.getSetCookie()) {
      const [name, value] = cookie.split(';')[0]!.split('=');
      cookies.set(name!, value!);
    }
    const location = response.headers.get('location');
    if (location === null)
      throw new Error(`The provider answered ${response.status}: ${await response.text()}`);
    url = new URL(location, url);
  }
  return url.search;
}
