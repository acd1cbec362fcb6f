import { userInfo } from 'node:os';
import type { Site } from '../../../api/web.ts';
import { defaultOrigin, publicOrigin } from '../../../values/origin.ts';
import type { Party } from '../../../values/party.ts';
import { usageError } from '../output/exit-status.ts';
import { option } from './parameters.ts';
import { secretFor } from './secret.ts';

export const urlOption = {
  url: option(
    '--url <origin>',
    `where people reach parley serve, for links; $PARLEY_URL or ${defaultOrigin} if left out`,
  ),
};

export function siteOf(store: string, url: string | undefined): Site {
  const origin = publicOrigin(url) ?? defaultOrigin;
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
