import type { CallOptions } from '../../api/parley.ts';
import { messageOf } from '../../values/errors.ts';
import { toJson, type JsonObject } from '../../values/json.ts';
import { checkKeys } from '../../values/keys.ts';
import { acceptParty, isRemote, type Party } from '../../values/party.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { clipped } from '../../values/wording.ts';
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
  if (key !== undefined && (typeof key !== 'string' || key === '' || key.length > longestKey))
    refuseOption(call, `key to be text of 1 to ${longestKey} characters`, key);
  return {
    ...(by !== undefined && { by: acceptParty(by, `${call}: by`, 'INVALID_OPTION') }),
    ...(key !== undefined && { key }),
    ...(by !== undefined && isRemote(by) && { remote: true }),
  };
}

/** For a journal entry. A long one is cut short. */
export function reasonOf({ reason }: { readonly reason?: string }): { readonly reason?: string } {
  return reason === undefined ? {} : { reason: clipped(messageOf(reason)) };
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
