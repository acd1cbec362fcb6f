import type { Party } from '../../../values/party.ts';
import { Client, hasCode } from './client.ts';
import { forgetDrafts } from './drafts.ts';

// Storage belongs to one origin, port included. A cookie would go to every port of this host, unasked.
const storageKey = 'parley.token';
/** Set where the token was made for this session alone. One from a link may be in use elsewhere too. */
const revokeKey = 'parley.revoke';

export interface Session {
  readonly client: Client;
  readonly me: Party;
  /** Why the link in the address was not taken, where an earlier session goes on instead. */
  readonly refusal?: string;
}

export const tokenIn = (text: string): string | undefined => /#token=(\S+)/.exec(text)?.[1];

export const isRefusal = (thrown: unknown): boolean =>
  hasCode(thrown, 'UNAUTHORIZED', 'EXPIRED', 'FORBIDDEN');

async function sessionOf(token: string): Promise<Session> {
  const client = new Client(token);
  return { client, me: await client.get<Party>('/me') };
}

/** A token is kept only once the server has taken it. */
export async function signIn(token: string, { revokeAtSignOut = false } = {}): Promise<Session> {
  const session = await sessionOf(token);
  localStorage.setItem(revokeKey, String(revokeAtSignOut));
  localStorage.setItem(storageKey, token);
  return session;
}

/** That of the token in the address, or else of the one that is kept. It throws if the server refuses both. */
export async function openSession(): Promise<Session | undefined> {
  const given = tokenIn(location.hash);
  const tried =
    given === undefined
      ? undefined
      : await signIn(given).catch((thrown: Error) => (isRefusal(thrown) ? thrown : Promise.reject(thrown)));
  // Only now does it leave the address bar and the tab's history, so that a reload can try again until then.
  if (tried) history.replaceState(undefined, '', location.pathname + location.search);
  const kept = localStorage.getItem(storageKey);
  followOtherTabs(kept);
  if (tried && !(tried instanceof Error)) return tried;
  if (kept !== null) return { ...(await sessionOf(kept)), refusal: tried?.message };
  if (tried) throw tried;
  return undefined;
}

export function signOut(): void {
  if (localStorage.getItem(revokeKey) === 'true') {
    const headers = { Authorization: `Bearer ${localStorage.getItem(storageKey)}` };
    // It outlives the page. Should it fail, the token is still forgotten here, and expires by itself.
    fetch('/api/revoke', { method: 'POST', headers, keepalive: true }).catch(() => {});
  }
  localStorage.removeItem(storageKey);
  startOver();
}

/** All tabs have one session: each starts over when another signs out, or in. */
function followOtherTabs(token: string | null): void {
  const check = (): void => {
    if (localStorage.getItem(storageKey) !== token) startOver();
  };
  addEventListener('storage', check);
  // A page that Back brings out of the browser's cache has heard nothing meanwhile.
  addEventListener('pageshow', check);
}

function startOver(): void {
  // Even if the server is gone, and the page cannot be loaded again, nothing of the session stays in view.
  document.body.replaceChildren();
  // Taking a control off the page fires its `change`, which writes a draft, so this comes second.
  if (localStorage.getItem(storageKey) === null) forgetDrafts();
  location.reload();
}
