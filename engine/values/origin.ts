import { ParleyError } from './errors.ts';
import { show } from './wording.ts';

export const defaultHost = '127.0.0.1';
export const defaultPort = 7275;
export const defaultOrigin = `http://${defaultHost}:${defaultPort}`;

/** Whether what is sent to this address is hidden from the network. */
export function isPrivate(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  return (
    protocol === 'https:' || (protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname))
  );
}

/** Where people reach the server: what was given as `option`, or else PARLEY_URL, if there is one. */
export function publicOrigin(given: string | undefined, option = '--url'): string | undefined {
  const text = given ?? (process.env.PARLEY_URL || undefined);
  if (text === undefined) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new ParleyError(
    'INVALID_OPTION',
    `${given === undefined ? 'PARLEY_URL' : option}: expected an address without a path, such as https://parley.example.org, but found ${show(text)}.`,
  );
}
