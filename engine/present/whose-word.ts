// A channel knows who is calling. These keep what that caller sends from passing for another person's word.

import { isDeepStrictEqual } from 'node:util';
import { askingBundle } from '../api/bundle.ts';
import type { Engine } from '../api/engine.ts';
import { ParleyError } from '../values/errors.ts';
import { isObject, nestedIn, type Json, type JsonObject } from '../values/json.ts';
import { claimsIn, describeParty, type Party } from '../values/party.ts';
import { show } from '../values/wording.ts';

/** The ways in which this call can be given a genuine record. */
interface GenuineRecords {
  /** The run that the call is about. */
  readonly run?: string;
  /** The call has the argument `decided`. */
  readonly takesDecided?: boolean;
}

/** A caller may hand on another person's record from the run's own journal, whole. It may not write one. */
export async function checkNoForgedRecord(
  engine: Engine,
  sent: unknown,
  by: Party,
  { run, takesDecided }: GenuineRecords = {},
): Promise<void> {
  const field = askingBundle(engine.bundles).asking.answererField;
  const isPollRecord = (value: JsonObject): boolean =>
    engine.bundles.some(({ polling }) => polling?.isRecord(value));
  const recordsIn = (value: unknown): JsonObject[] => [
    ...claimsIn(value, field)
      .filter(({ person }) => by.kind !== 'person' || person !== by.id)
      .map(({ record }) => record),
    // Genuine votes under another answer would be a forgery too.
    ...nestedIn(value).filter(isObject).filter(isPollRecord),
  ];
  let claims = recordsIn(sent);
  if (claims.length === 0) return;
  for await (const page of run === undefined ? [] : engine.pages(run)) {
    const genuine = page.flatMap((entry) => (entry.type === 'resolved' ? recordsIn(entry.output) : []));
    claims = claims.filter((claim) => !genuine.some((each) => isDeepStrictEqual(each, claim)));
    if (claims.length === 0) return;
  }
  let advice = 'Leave';
  if (takesDecided) advice = 'Name the runs of earlier discussions in "decided", or leave';
  if (run !== undefined) advice = 'Send a record of this run unchanged, or leave';
  const found = claims.some(isPollRecord)
    ? `the record of a group's decision. ${run === undefined ? 'Leave' : advice} it out.`
    : `a record whose "${field}" is another person. ${advice} "${field}" out.`;
  throw new ParleyError(
    'WRONG_ANSWERER',
    `expected only the word of ${describeParty(by)}, but found ${found}`,
  );
}

/** Adds the records of earlier questions to an input. They come from the store, so nobody can make one up. */
export async function withRecordsOf(
  { parley, bundles }: Engine,
  runs: readonly string[],
  input: JsonObject = {},
): Promise<JsonObject> {
  const bundle = askingBundle(bundles);
  const records: Json[] = [];
  for (const id of runs) {
    const { process, status, output } = await parley.get(id);
    if (process !== bundle.process || output === undefined) {
      const message = `decided: expected ${show(id)} to be a question that has ended, but it is ${process}, ${status}.`;
      throw new ParleyError('INVALID_INPUT', message);
    }
    records.push(output);
  }
  return bundle.asking.after(input, records);
}
