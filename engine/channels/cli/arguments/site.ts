import { userInfo } from 'node:os';
import type { Site } from '../../../api/web.ts';
import type { Party } from '../../../values/party.ts';
import { show } from '../../../values/wording.ts';
import { usageError } from '../output/exit-status.ts';
import { option } from './parameters.ts';
import { secretFor } from './secret.ts';

export const defaultHost = '127.0.0.1';
export const defaultPort = 7275;

export const urlOption = {
  url: option(
    '--url <origin>',
    `where people reach parley serve, for links; $PARLEY_URL or http://${defaultHost}:${defaultPort} if left out`,
  ),
};

/** `--url` or PARLEY_URL, if there is one. */
export function publicOrigin(given: string | undefined): string | undefined {
  const text = given ?? (process.env.PARLEY_URL || undefined);
  if (text === undefined) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  const source = given === undefined ? 'PARLEY_URL' : '--url';
  throw usageError(
    `${source}: expected an address without a path, such as https://parley.example.org, but found ${show(text)}.`,
  );
}

export function siteOf(store: string, url: string | undefined): Site {
  const origin = publicOrigin(url) ?? `http://${defaultHost}:${defaultPort}`;
  return { origin, secret: secretFor(store), now: Date.now };
}

/** A request's page, for an agent to pass on. Never a signed link: with one, it could answer as the person. */
export function pageOf({ origin }: Site, run: string, request: string): string {
  return `${origin}/runs/${encodeURIComponent(run)}?request=${encodeURIComponent(request)}`;
}

/** Whom a token stands for: `--by`, or else the person whose account runs this command. */
export function tokenHolder(by: Party | undefined): Party {
  const { kind = 'person', id = by ? undefined : accountName() } = by ?? {};
  if (id) return { kind, id };
  throw usageError('a token stands for somebody by name. Give one with --by person:ID or --by agent:ID.');
}

/** A container may run under a number that has no name. */
function accountName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    return undefined;
  }
}
