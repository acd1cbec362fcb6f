import { messageOf } from '../../../values/errors.ts';
import { hasCode } from '../../../values/has-code.ts';
import {
  fallbackSecretFile,
  fallbackSecretWarning,
  newSecret,
  secretFileBeside,
  secretInEnvironment,
  secretInFile,
} from '../../../values/secret.ts';
import { isUrl } from '../../../values/store-address.ts';
import { warn } from '../output/terminal.ts';

/** What signs tokens and links: PARLEY_SECRET, or a private file, made when first needed. */
export function secretFor(store: string): () => string {
  let secret = secretInEnvironment('PARLEY_SECRET');
  return () => {
    if (secret !== undefined) return secret;
    secret = secretInFile(isUrl(store) ? fallbackSecretFile : secretFileBeside(store));
    if (isUrl(store)) warn(fallbackSecretWarning);
    return secret;
  };
}

/** For what only this program has to check, so that it also runs where no file can be kept. */
export function orTemporary(lasting: () => string): () => string {
  let temporary: string | undefined;
  return () => {
    try {
      return temporary ?? lasting();
    } catch (error) {
      if (!hasCode(error, 'UNWRITABLE_FILE')) throw error;
      warn(
        `${messageOf(error)} Until then, a picker that is open across a restart has to be answered again.`,
      );
      return (temporary = newSecret());
    }
  };
}
