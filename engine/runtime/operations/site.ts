import { existsSync } from 'node:fs';
import type { WorkOptions } from '../../api/parley.ts';
import type { Site } from '../../api/web.ts';
import { ParleyError } from '../../values/errors.ts';
import { defaultOrigin, publicOrigin } from '../../values/origin.ts';
import {
  acceptSecret,
  fallbackSecretFile,
  fallbackSecretWarning,
  secretFileBeside,
  secretInEnvironment,
  secretInFile,
} from '../../values/secret.ts';
import { isPostgres } from '../../values/store-address.ts';
import type { Settings } from '../deployment/settings.ts';

/**
 * The server that a hook's links lead to. What is given is checked at once. The environment and files are read
 * only for a link, so a hook that makes none needs neither.
 */
export function linkedSite(settings: Settings, { url, secret }: Pick<WorkOptions, 'url' | 'secret'>): Site {
  const origin = url === undefined ? undefined : publicOrigin(url, 'work: url');
  const accept = (given: unknown): string => acceptSecret(given, 'work: secret');
  let known = secret === undefined || typeof secret === 'function' ? undefined : accept(secret);
  return {
    get origin() {
      return origin ?? publicOrigin(undefined) ?? defaultOrigin;
    },
    secret: () => (typeof secret === 'function' ? accept(secret()) : (known ??= serversSecret(settings))),
    // The server goes by the real time, whatever clock the runs have.
    now: Date.now,
  };
}

/** The one that `parley serve` has on this store. */
function serversSecret(settings: Settings): string {
  const { store } = settings;
  const given = secretInEnvironment('PARLEY_SECRET');
  if (given !== undefined) return given;
  if (store !== undefined && !isPostgres(store)) return secretInFile(secretFileBeside(store));
  if (store !== undefined && existsSync(fallbackSecretFile)) {
    settings.logger().warn(fallbackSecretWarning);
    return secretInFile(fallbackSecretFile);
  }
  throw new ParleyError(
    'INVALID_OPTION',
    store === undefined
      ? 'link: expected a store that "parley serve" can open, but these runs are in memory. Give createParley a store.'
      : 'link: expected the secret of "parley serve", but found none. Set PARLEY_SECRET here and for the server, or give work its secret.',
  );
}
