import type { Entry, Kept } from '../../api/entry.ts';
import { isShortened } from '../../journal/outline.ts';
import { partsOf } from '../../model/event-parts.ts';
import { ParleyError } from '../../values/errors.ts';
import { foldName, show } from '../../values/wording.ts';
import type { Incoming } from '../actor/address.ts';
import { mayHear } from '../actor/catches.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { asSent } from '../actor/receive.ts';
import type { Services } from '../actor/services.ts';
import { excerptForKey } from './journal-excerpt.ts';
import { isSame, refusal } from './refusal.ts';
import { keyedIn, versionsOf } from './repeated-call.ts';

/** Refuses a message or signal whose key the run has already, unless it is the same again. */
export async function checkRepeat(services: Services, run: LiveRun, incoming: Incoming): Promise<void> {
  const { correlationKey, payload, signature } = incoming;
  const refuse = (where: string, request = ''): never => {
    const problem = `run ${run.state.id}: the key ${show(signature.key)} was used for something else, ${where}.`;
    throw refusal(run, request, new ParleyError('KEY_REUSED', problem), asSent(incoming), signature);
  };
  const journal = await excerptForKey(services, run, signature.key!);
  const resolved = keyedIn(journal, signature.key!);
  if (resolved === undefined) {
    const kept = journal.find((entry) => entry.type === 'kept' && entry.key === signature.key)!;
    const whole = isShortened(kept) ? await services.runs.entry(run.state.id, kept.seq) : kept;
    if (!wasKeptAs(whole as Entry & Kept, incoming)) refuse(`a message that was kept at ${kept.at}`);
    return;
  }
  const isRepeat = (await versionsOf(services, run, journal, resolved)).some(
    ({ node, entry }) =>
      partsOf(node).some((part) => mayHear(part, incoming)) &&
      entry.correlationKey === correlationKey &&
      isSame(entry.output, payload),
  );
  if (!isRepeat) refuse(`at ${resolved.request}`, resolved.request);
}

function wasKeptAs(kept: Kept, { type, name, correlationKey, payload }: Incoming): boolean {
  return (
    type === 'message' &&
    foldName(name) === foldName(kept.message) &&
    correlationKey === kept.correlationKey &&
    isSame(payload, kept.payload)
  );
}
