import { ParleyError } from './errors.ts';
import { isObject, noData, type Json } from './json.ts';
import { show } from './wording.ts';

/** `{ text }`, `{ data }` or both; `{ declined: true, text? }`; or `{ silent: true }`. */
export type Reply = {
  readonly text?: string;
  readonly data?: Json;
  /** Beside `text`: it is meant as an answer outside the options. */
  readonly other?: true;
  readonly declined?: true;
  readonly silent?: true;
};

export function checkReply(reply: unknown): void {
  const { text, data, other, declined, silent, ...unknown } = isObject(reply) ? reply : noData;
  const isSpoken =
    declined === undefined && silent === undefined && (text !== undefined || data !== undefined);
  const isDecline = declined === true && silent === undefined && data === undefined;
  const isSilence = silent === true && declined === undefined && text === undefined && data === undefined;
  const isWellTyped = Object.keys(unknown).length === 0 && (text === undefined || typeof text === 'string');
  const isOtherInPlace = other === undefined || (other === true && isSpoken && text !== undefined);
  if (isWellTyped && isOtherInPlace && (isSpoken || isDecline || isSilence)) return;
  const expected =
    '{ text }, { data } or both, { text, other: true }, { declined: true, text? } or { silent: true }';
  throw new ParleyError('INVALID_OUTPUT', `expected the reply to be ${expected}, but found ${show(reply)}.`);
}
