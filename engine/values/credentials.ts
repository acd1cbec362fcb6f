import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { asRemote, withRoles, type Party } from './party.ts';

/** What a credential lets its holder do, and as whom. */
export interface Grant {
  readonly by: Party;
  /** Those that a sign-in gave, beside the ones that the option `roles` gives. */
  readonly roles?: readonly string[];
  /** Milliseconds since 1970. */
  readonly expires?: number;
  /** Set for a link: the one request that it may see and answer, with its follow-up. */
  readonly only?: { readonly run: string; readonly request: string };
}

/** The party in whose name a channel calls the engine. */
export function callerOf({ by, roles }: Grant): Party {
  return asRemote(withRoles(by, roles));
}

/**
 * `<the grant as JSON>.<its HMAC-SHA256>`, both in base64url. Nothing is stored, so any server can check it. The
 * salt makes two credentials for one grant differ, so that one can be revoked without the other.
 */
export function signGrant(secret: string, grant: Grant): string {
  const salt = randomBytes(9).toString('base64url');
  const payload = Buffer.from(JSON.stringify({ ...grant, salt })).toString('base64url');
  return `${payload}.${signatureOf(secret, payload)}`;
}

export function readGrant(secret: string, credential: string): Grant | undefined {
  const payload = credential.split('.', 1)[0]!;
  if (!isSameSecret(credential, `${payload}.${signatureOf(secret, payload)}`)) return undefined;
  return JSON.parse(Buffer.from(payload, 'base64url').toString()) as Grant;
}

/** A name for a credential that opens nothing, and so can be written down. */
export function idOfCredential(credential: string): string {
  return createHash('sha256').update(credential).digest('hex').slice(0, 16).match(/.{4}/g)!.join('-');
}

export function isCredentialId(text: string): boolean {
  return /^[\da-f]{4}(-[\da-f]{4}){3}$/.test(text);
}

function signatureOf(secret: string, payload: string): string {
  return createHmac('sha256', secret).update(`parley grant 1\n${payload}`).digest('base64url');
}

/** In constant time. Hashing first keeps the length from showing too. */
export function isSameSecret(one: string, other: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(one), digest(other));
}
