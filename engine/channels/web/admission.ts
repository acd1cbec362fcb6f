import type { Engine } from '../../api/engine.ts';
import type { ServerOptions, Site } from '../../api/web.ts';
import { isRevoked } from '../../present/revocation.ts';
import { isSameSecret, readGrant, type Grant } from '../../values/credentials.ts';
import { isoTime } from '../../values/iso-time.ts';
import { asUrlHost } from '../../values/url-host.ts';
import { show } from '../../values/wording.ts';
import { Rejection } from './failures.ts';

export type Door = Site & Pick<ServerOptions, 'host' | 'fixed'>;

const loopback = ['localhost', '127.0.0.1', '[::1]'];

/** Keeps out pages of other sites, also one whose name has been pointed at this address. */
export function checkSource(door: Door, host: string | undefined, origin: string | undefined): void {
  const { hostname } = new URL(door.origin);
  const name = host?.toLowerCase().replace(/:\d+$/, '') ?? '';
  if (![hostname, asUrlHost(door.host), ...loopback].includes(name)) {
    const message = `expected this server's own name as Host, but found ${show(host)}. If that is its public name, start it with --url.`;
    throw new Rejection('WRONG_HOST', message);
  }
  if (origin !== undefined && origin !== door.origin && origin !== `http://${host}`) {
    const message = `expected a request from this server's own pages, but its Origin is ${show(origin)}. If that is its public address, start it with --url.`;
    throw new Rejection('WRONG_ORIGIN', message);
  }
}

export function credentialIn(authorization: string | undefined): string {
  const credential = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
  if (credential === undefined) {
    throw new Rejection(
      'UNAUTHORIZED',
      'expected the header "Authorization: Bearer TOKEN". "parley link" makes a token.',
    );
  }
  return credential;
}

export async function grantOf(engine: Engine, door: Door, credential: string): Promise<Grant> {
  const grant = signedGrant(door, credential);
  if (!(await isRevoked(engine, credential))) return grant;
  throw new Rejection('UNAUTHORIZED', `the ${grant.only ? 'link' : 'token'} has been revoked.`);
}

function signedGrant({ secret, fixed, now }: Door, credential: string): Grant {
  if (fixed && isSameSecret(credential, fixed.token)) return { by: fixed.by };
  const grant = readGrant(secret(), credential);
  if (grant === undefined) {
    throw new Rejection('UNAUTHORIZED', 'the token is cut short, or was not made for this server.');
  }
  if (grant.expires !== undefined && grant.expires <= now()) {
    throw new Rejection(
      'EXPIRED',
      `the ${grant.only ? 'link' : 'token'} expired at ${isoTime(grant.expires)}.`,
    );
  }
  return grant;
}
