import type { CallOptions } from '../../api/parley.ts';
import { ParleyError } from '../../values/errors.ts';
import { toJson, type JsonObject } from '../../values/json.ts';
import { checkKeys } from '../../values/keys.ts';
import { acceptParty, isRemote, type Party } from '../../values/party.ts';
import { show } from '../../values/wording.ts';
import { asObject } from '../actor/acceptance.ts';
import type { Settings } from '../deployment/settings.ts';

/** Who made a call and under what key, as the journal keeps them. */
export interface Signature {
  readonly by?: Party;
  readonly key?: string;
  readonly remote?: true;
}

/** Characters in a call's `key`. */
const longestKey = 1_000;

export function signatureOf(options: CallOptions, known: readonly string[], call: string): Signature {
  checkKeys(options, known, call);
  const { by, key } = options;
  if (key !== undefined && (typeof key !== 'string' || key === '' || key.length > longestKey)) {
    throw new ParleyError(
      'INVALID_OPTION',
      `${call}: expected key to be text of 1 to ${longestKey} characters, but found ${show(key)}.`,
    );
  }
  return {
    ...(by !== undefined && { by: acceptParty(by, `${call}: by`, 'INVALID_OPTION') }),
    ...(key !== undefined && { key }),
    ...(by !== undefined && isRemote(by) && { remote: true }),
  };
}

/** For a journal entry. It is held to the size of a reply. */
export function metadataOf(
  { limits }: Settings,
  { metadata }: { readonly metadata?: object },
): { readonly metadata?: JsonObject } {
  if (metadata === undefined) return {};
  const json = toJson(metadata, 'the metadata', 'INVALID_OPTION', limits.replySize);
  return { metadata: asObject(json, 'INVALID_OPTION', 'the metadata') };
}
