import { isDeepStrictEqual } from 'node:util';
import { isObject, ParleyError, type Entry, type Json, type JsonObject } from '../../index.ts';

/** Every object in a value that says a person answered, as the record of a discussion does. */
function claimsIn(value: Json | undefined): JsonObject[] {
  const parts = [value];
  for (const part of parts) {
    if (typeof part === 'object' && part !== null) for (const inner of Object.values(part)) parts.push(inner);
  }
  return parts.filter(
    (part): part is JsonObject =>
      isObject(part) && isObject(part.answeredBy) && part.answeredBy.kind === 'person',
  );
}

/** An agent may hand on a person's record from the run's own journal, whole. It may not write one. */
export async function checkNoForgedRecord(
  sent: Json | undefined,
  journal: () => Promise<readonly Entry[]> = () => Promise.resolve([]),
): Promise<void> {
  const claims = claimsIn(sent);
  if (claims.length === 0) return;
  const genuine = (await journal()).flatMap((entry) =>
    entry.type === 'resolved' ? claimsIn(entry.output) : [],
  );
  if (claims.every((claim) => genuine.some((record) => isDeepStrictEqual(record, claim)))) return;
  throw new ParleyError(
    'WRONG_ANSWERER',
    'expected only your own word, but found a record whose "answeredBy" is a person. Send a record of this instance unchanged, or leave "answeredBy" out.',
  );
}

/** Silence may apply a default, so only a deadline or the person can bring it about. */
export function checkNotSilence(reply: JsonObject | undefined): void {
  if (reply?.silent === undefined) return;
  throw new ParleyError(
    'WRONG_ANSWERER',
    'an agent cannot declare silence. The question stays open until it is answered or declined, or its deadline passes.',
  );
}
