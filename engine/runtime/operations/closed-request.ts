import type { Entry } from '../../api/entry.ts';
import { isClosing } from '../../journal/request-history.ts';
import { elementIn, sidePurposeIn } from '../../journal/request-id.ts';
import { currentId } from '../../machine/state.ts';
import { branchesOf, yesOrNo } from '../../model/branches.ts';
import { findBranch } from '../../values/branch.ts';
import { ParleyError } from '../../values/errors.ts';
import { isObject, noData, type JsonObject } from '../../values/json.ts';
import { didYouMean, show } from '../../values/wording.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Services } from '../actor/services.ts';
import { locate } from '../deployment/locate.ts';
import type { Signature } from './call-options.ts';
import { isSame, refusal, whatIsOpen, wholeJournal, whyClosed } from './refusal.ts';

/** Refuses an answer to a request that is not open, unless it is the winning answer again. */
export async function explainClosed(
  services: Services,
  run: LiveRun,
  target: string | undefined,
  sent: JsonObject,
  signature: Signature,
): Promise<void> {
  const { state } = run;
  const journal = await wholeJournal(services, run);
  const lastAsked = currentId(state, journal.findLast((entry) => entry.type === 'asked')?.request);
  const isMeant = (id: string): boolean =>
    target === undefined ? id === lastAsked : id === target || elementIn(id) === target;
  const closings = journal.filter(isClosing);
  const keyed = closings.find(
    (entry) => signature.key !== undefined && entry.type === 'resolved' && entry.key === signature.key,
  );
  if (keyed) {
    if ((target === undefined || isMeant(keyed.request)) && isSameAnswer(run, keyed, sent)) return;
    const message = `run ${state.id}: the key ${show(signature.key)} was used for another answer, to ${keyed.request}.`;
    throw refusal(run, keyed.request, new ParleyError('KEY_REUSED', message), sent, signature);
  }
  const closing = closings.findLast(({ request }) => isMeant(request));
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
    isSame(closing.by, signature.by) &&
    (closing.key === undefined || signature.key === undefined);
  if (!isOwn || !isSameAnswer(run, closing, sent))
    throw refusal(run, closing.request, whyClosed(run, closing, journal), sent, signature);
}

function isSameAnswer(
  { deployment, state }: LiveRun,
  won: Entry,
  { output, choice, error }: JsonObject,
): boolean {
  if (won.type !== 'resolved' || won.resolver !== 'outside') return false;
  if (won.facts) return isSame(won.facts, output ?? noData);
  const { node } = locate(deployment, currentId(state, won.request));
  const names = choice === undefined ? [] : [choice].flat();
  const isYesOrNo = ['repeat', 'enough'].includes(sidePurposeIn(won.request)!);
  const branches = node === undefined ? [] : isYesOrNo ? yesOrNo(node) : branchesOf(node);
  const chosen = names.map((name) => (typeof name === 'string' ? findBranch(branches, name)?.id : undefined));
  const isSameChoice = node !== undefined && isSame(new Set(chosen), new Set(won.choice));
  const code = isObject(error) ? error.code : undefined;
  return isSameChoice && isSame(won.output, output) && won.error?.code === code;
}
