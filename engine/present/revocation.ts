// Credentials are signed and not stored, so the store lists the few that are no longer to be accepted.

import type { Engine } from '../api/engine.ts';
import type { Space } from '../api/space.ts';
import { idOfCredential } from '../values/credentials.ts';

function revokedIn(engine: Engine): Space<true> {
  return engine.space('revoked');
}

/** `expires` is the credential's own expiry, after which it need not be listed. */
export async function revoke(engine: Engine, id: string, expires?: number): Promise<void> {
  await revokedIn(engine).update(id, () => true, { expiresAt: expires });
}

export async function isRevoked(engine: Engine, credential: string): Promise<boolean> {
  return (await revokedIn(engine).get(idOfCredential(credential))) === true;
}
