import type { People } from '../../api/access.ts';
import type { Grant } from '../../values/credentials.ts';
import type { JsonObject } from '../../values/json.ts';
import { foldAccount } from '../../values/party.ts';
import { showText } from '../../values/wording.ts';
import { Rejection } from './failures.ts';

/** Whom a provider's claims name, and their roles. Of several `sources`, the first that has a claim counts. */
export function holderIn(sources: readonly JsonObject[], people: People): Pick<Grant, 'by' | 'roles'> {
  const email = addressIn(sources);
  const groups = sources.find((claims) => claims.groups !== undefined)?.groups ?? [];
  // Keycloak gives a group as a path, such as "/legal".
  const roles = [groups]
    .flat()
    .flatMap((group) => (typeof group === 'string' ? group.replace(/^\//, '') : []));
  const id = foldAccount(email);
  return { by: people.withAccount('email', email) ?? { kind: 'person', id }, roles: [...new Set(roles)] };
}

function addressIn(sources: readonly JsonObject[]): string {
  const email = sources.find((claims) => claims.email !== undefined)?.email;
  // Without the "@", an address could be any name in `people` or `roles`.
  if (typeof email !== 'string' || !/^[^\s@]{1,64}@[^\s@]{1,255}$/.test(email)) {
    throw new Rejection(
      'FORBIDDEN',
      'your provider gave no email address, and Parley knows people by theirs.',
    );
  }
  // Some providers send the flag as text, and some, which let nobody choose an address, do not send it.
  if (sources.some(({ email_verified: isVerified }) => isVerified === false || isVerified === 'false')) {
    throw new Rejection(
      'FORBIDDEN',
      `your provider has not verified ${showText(email)}. Verify it there first.`,
    );
  }
  return email;
}
