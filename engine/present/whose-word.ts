// A channel knows who is calling. These keep what that caller sends from passing for another person's word.

import { isDeepStrictEqual } from 'node:util';
import { askingBundle } from '../api/bundle.ts';
import type { Engine } from '../api/engine.ts';
import { ParleyError } from '../values/errors.ts';
import type { Json, JsonObject } from '../values/json.ts';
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
  let claims = claimsIn(sent, field).filter(({ person }) => by.kind !== 'person' || person !== by.id);
  if (claims.length === 0) return;
  for await (const page of run === undefined ? [] : engine.pages(run)) {
    const genuine = page.flatMap((entry) => (entry.type === 'resolved' ? claimsIn(entry.output, field) : []));
    claims = claims.filter((claim) => !genuine.some((each) => isDeepStrictEqual(each, claim)));
    if (claims.length === 0) return;
  }
  let advice = 'Leave';
  if (takesDecided) advice = 'Name the runs of earlier discussions in "decided", or leave';
  if (run !== undefined) advice = 'Send a record of this run unchanged, or leave';
  throw new ParleyError(
    'WRONG_ANSWERER',
    `expected only the word of ${describeParty(by)}, but found a record whose "${field}" is another person. ${advice} "${field}" out.`,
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
