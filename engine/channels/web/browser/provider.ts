// The page's half of signing in with a provider. The server's is in ../provider-sign-in.ts.

import type { SignInAttempt } from '../views.ts';
import { Client } from './client.ts';
import { signIn } from './session.ts';

/** In the tab's own storage, so that an address which somebody else was sent back to signs nobody in here. */
const attemptKey = 'parley.attempt';
const beginAtOnce = '#sign-in';

export const hasProvider = document.querySelector('meta[name="sign-in"]') !== null;

export const isMeantToBegin = (): boolean => hasProvider && location.hash === beginAtOnce;

export async function goToProvider(): Promise<void> {
  const place = location.pathname + location.search;
  history.replaceState(undefined, '', place);
  const { attempt, address, origin } = await new Client('').post<SignInAttempt>('/sign-in/begin', {});
  // A server has several names, such as localhost, and each has its own storage. The provider knows only one.
  if (origin !== location.origin) return location.assign(origin + place + beginAtOnce);
  sessionStorage.setItem(attemptKey, JSON.stringify({ attempt, place }));
  location.assign(address);
}

/** Signs in, and goes on to the page at which that began. */
export async function comeBackFromProvider(): Promise<void> {
  const query = location.search;
  const { attempt = '', place = '/' } = JSON.parse(sessionStorage.getItem(attemptKey) ?? '{}') as Partial<
    Record<'attempt' | 'place', string>
  >;
  sessionStorage.removeItem(attemptKey);
  history.replaceState(undefined, '', place);
  const { token } = await new Client('').post<{ token: string }>('/sign-in/finish', { attempt, query });
  await signIn(token, { revokeAtSignOut: true });
  location.reload();
}
