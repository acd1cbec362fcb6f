import { isDeepStrictEqual } from 'node:util';
import type { Parley } from '../api/parley.ts';
import { ParleyError } from '../values/errors.ts';
import { isObject, type Json, type JsonObject } from '../values/json.ts';
import { describeParty, type Party } from '../values/party.ts';
import { show } from '../values/wording.ts';

// A channel knows who is calling. These keep what that caller sends from passing for another person's word.

/** Every object in a value that says a person answered, as the record of a discussion does. */
function claimsIn(value: unknown): (JsonObject & { readonly answeredBy: JsonObject })[] {
  const parts = [value];
  for (const part of parts) {
    if (typeof part === 'object' && part !== null) for (const inner of Object.values(part)) parts.push(inner);
  }
  return parts.filter(
    (part): part is JsonObject & { readonly answeredBy: JsonObject } =>
      isObject(part) && isObject(part.answeredBy) && part.answeredBy.kind === 'person',
  );
}

/** A caller may hand on another person's record from the run's own journal, whole. It may not write one. */
export async function checkNoForgedRecord(
  parley: Parley,
  sent: unknown,
  by: Party,
  run?: string,
): Promise<void> {
  const claims = claimsIn(sent).filter(({ answeredBy }) => by.kind !== 'person' || answeredBy.id !== by.id);
  if (claims.length === 0) return;
  const journal = run === undefined ? [] : await parley.journal(run);
  const genuine = journal.flatMap((entry) => (entry.type === 'resolved' ? claimsIn(entry.output) : []));
  if (claims.every((claim) => genuine.some((record) => isDeepStrictEqual(record, claim)))) return;
  const way =
    run === undefined
      ? 'Name the runs of earlier discussions in "decided"'
      : 'Send a record of this run unchanged';
  throw new ParleyError(
    'WRONG_ANSWERER',
    `expected only the word of ${describeParty(by)}, but found a record whose "answeredBy" is another person. ${way}, or leave "answeredBy" out.`,
  );
}

/** The records of earlier discussions, from the store, so that nobody can make up what a person decided. */
export async function recordsOf(parley: Parley, runs: readonly string[]): Promise<Json[]> {
  const discussion = parley.processes().find(({ bundledAs }) => bundledAs === 'discussion')?.id;
  const records: Json[] = [];
  for (const id of runs) {
    const { process, status, output } = await parley.get(id);
    if (process !== discussion || output === undefined) {
      const message = `decided: expected ${show(id)} to be a question that has ended, but it is ${process}, ${status}.`;
      throw new ParleyError('INVALID_INPUT', message);
    }
    records.push(output);
  }
  return records;
}
