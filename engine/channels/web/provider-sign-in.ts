// Signing in with a provider, in two calls from the page. The server keeps nothing in between, so any server of the
// store can finish what another began. The tab keeps a random `attempt`, from which the checks are derived.

import { createHmac, randomBytes } from 'node:crypto';
import type { Hono } from 'hono';
import type { People } from '../../api/access.ts';
import { returnPath, type Site } from '../../api/web.ts';
import { signGrant } from '../../values/credentials.ts';
import { isObject } from '../../values/json.ts';
import { parseJson } from '../../values/read-file.ts';
import { hour } from '../../values/written-time.ts';
import { limitBody } from './body-limit.ts';
import { holderIn } from './claims.ts';
import { Rejection } from './failures.ts';
import type { Checks, Provider } from './provider.ts';
import type { SignInAttempt } from './views.ts';

/** Roles are read only at sign-in, so this is how long it takes for a change at the provider to count. */
const sessionLifetime = 12 * hour;
/** Proxies commonly refuse a longer header. */
const longestToken = 8_000;

export function serveSignIn(app: Hono, provider: Provider, site: Site, people: People): void {
  app.post('/api/sign-in/begin', async (c) => {
    const attempt = randomBytes(32).toString('base64url');
    const address = await provider.signInAddress(site.origin + returnPath, checksOf(site, attempt));
    return c.json({ attempt, address, origin: site.origin } satisfies SignInAttempt);
  });

  app.post('/api/sign-in/finish', async (c) => {
    await limitBody(c);
    const sent = parseJson(await c.req.text(), 'the body');
    const { attempt, query } = isObject(sent) ? sent : {};
    if (typeof attempt !== 'string' || typeof query !== 'string') {
      throw new Rejection('INVALID_INPUT', 'the body: expected "attempt" and "query", both text.');
    }
    const address = Object.assign(new URL(returnPath, site.origin), { search: query });
    const holder = holderIn(await provider.claimsAt(address, checksOf(site, attempt)), people);
    const expires = site.now() + sessionLifetime;
    const token = signGrant(site.secret(), { ...holder, expires });
    if (token.length <= longestToken) return c.json({ token });
    const message = `your provider names ${holder.roles?.length} groups, which is more than a session can hold. Have it send only those that Parley needs.`;
    throw new Rejection('LIMIT_EXCEEDED', message);
  });
}

/** The state and the nonce pass through the address bar. Neither gives away the attempt or the verifier. */
function checksOf({ secret }: Site, attempt: string): Checks {
  const derive = (name: keyof Checks): string =>
    createHmac('sha256', secret()).update(`parley sign-in ${name}\n${attempt}`).digest('base64url');
  return { state: derive('state'), nonce: derive('nonce'), verifier: derive('verifier') };
}
