import { revoke as markRevoked } from '../../../present/revocation.ts';
import { idOfCredential, isCredentialId, readGrant, type Grant } from '../../../values/credentials.ts';
import { describeParty } from '../../../values/party.ts';
import { defineCommand } from '../arguments/command.ts';
import { jsonOption, storeOption } from '../arguments/options.ts';
import { argument } from '../arguments/parameters.ts';
import { secretFor } from '../arguments/secret.ts';
import { existingStore } from '../arguments/store-target.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit, usageError } from '../output/exit-status.ts';
import { print, printJson } from '../output/terminal.ts';

export const revoke = defineCommand({
  details: 'Every server of the store refuses it from its next request on. Others go on working.',
  parameters: {
    credential: argument('<credential>', 'the link, its token, or the id that parley link printed'),
    ...storeOption,
    ...jsonOption,
  },
  examples: ['parley revoke 5f0c-91ab-27de-4c83'],
  async action({ credential, json, ...values }, host) {
    const store = existingStore(values.store);
    const given = credential.trim().replace(/^[^#]*#(token=)?/, '');
    const grant = isCredentialId(given.toLowerCase()) ? undefined : grantIn(given, store);
    const id = grant ? idOfCredential(given) : given.toLowerCase();
    await withEngine(host, { store }, (engine) => markRevoked(engine, id, grant?.expires));
    if (json) printJson({ id, by: grant?.by });
    else if (grant)
      print(`Revoked the ${grant.only ? 'link' : 'token'} ${id} of ${describeParty(grant.by)}.`);
    else print(`Revoked whatever has the id ${id}. Parley keeps no list against which to check it.`);
    return exit.ok;
  },
});

/** A mistyped credential has another id, so revoking it unchecked would leave the real one working. */
function grantIn(credential: string, store: string): Grant {
  const grant = readGrant(secretFor(store)(), credential);
  if (grant) return grant;
  throw usageError(
    'expected a link, a token or an id, but this one is cut short, or was not made for this store. To end PARLEY_TOKEN, change it.',
  );
}
