import { ParleyError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { isSameParty } from '../../values/same-party.ts';
import { didYouMean, show } from '../../values/wording.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';
import type { Signature } from './call-options.ts';
import { closingIn, excerptForKey, excerptForTarget, meantBy } from './journal-excerpt.ts';
import { lastQuestionOf } from './own-question.ts';
import { refusal, whatIsOpen, whyClosed } from './refusal.ts';
import { isSameAnswer, keyedIn, versionsOf } from './repeated-call.ts';

/** Refuses an answer to a request that is not open, unless it is the winning answer again. */
export async function explainClosed(
  services: Services,
  run: LiveRun,
  named: string | undefined,
  sent: JsonObject,
  signature: Signature,
): Promise<void> {
  const { state } = run;
  const { key } = signature;
  const isRepeat = key !== undefined && state.keys.has(key);
  const target = named ?? (isRepeat ? undefined : await lastQuestionOf(services, run, signature.by));
  const withKey = isRepeat ? await excerptForKey(services, run, key) : [];
  const keyed = isRepeat ? keyedIn(withKey, key) : undefined;
  const journal = keyed ? withKey : await excerptForTarget(services, run, target);
  const isMeant = meantBy(target, run, journal);
  if (keyed) {
    const versions = await versionsOf(services, run, journal, keyed);
    const isSameRequest = target === undefined || versions.some(({ entry }) => isMeant(entry.request));
    if (isSameRequest && versions.some((call) => isSameAnswer(call, sent))) return;
    const message = `run ${state.id}: the key ${show(signature.key)} was used for another answer, to ${keyed.request}.`;
    throw refusal(run, keyed.request, new ParleyError('KEY_REUSED', message), sent, signature);
  }
  const closing = closingIn(journal, isMeant);
  if (closing === undefined) {
    const hint = didYouMean(
      String(target),
      [...state.requests.values()].flatMap(({ id, node }) => [id, node.id]),
    );
    const missing = target === undefined ? 'no question has been put' : `there is no request ${show(target)}`;
    throw new ParleyError('UNKNOWN_REQUEST', `run ${state.id}: ${missing}.${hint} ${whatIsOpen(run)}`, {
      run: state.id,
    });
  }
  // The same answer from the same party is a harmless repeat, unless the two calls have different keys.
  const isOwn =
    closing.type === 'resolved' &&
    isSameParty(closing.by, signature.by) &&
    (closing.key === undefined || signature.key === undefined);
  const versions = isOwn ? await versionsOf(services, run, journal, closing) : [];
  if (!versions.some((call) => isSameAnswer(call, sent)))
    throw refusal(run, closing.request, whyClosed(run, closing, journal), sent, signature);
}
