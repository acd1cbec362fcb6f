import { isoTime, ParleyError, type CompleteOptions, type Parley } from '../../index.ts';
import type { Grant } from './credentials.ts';
import { reasonIn, Rejection } from './failures.ts';
import { standingOf } from './inbox.ts';
import type { LinkView } from './views.ts';

/** The one request, and nothing else of its run. */
export async function viewLink(parley: Parley, { by, expires, only }: Grant): Promise<LinkView> {
  const { followUp, ...standing } = await standingOf(parley, only!.run, only!.request);
  return { by, expires: isoTime(expires!), ...standing, ...(followUp && { hasFollowUp: true }) };
}

export async function answerByLink(
  parley: Parley,
  grant: Grant,
  answer: Pick<CompleteOptions, 'output' | 'choice'>,
): Promise<LinkView> {
  const { run, request } = grant.only!;
  try {
    await parley.complete(run, request, { ...answer, by: grant.by, wait: false });
  } catch (thrown) {
    // The engine's message for these goes on to list what else is open.
    if (thrown instanceof ParleyError && (thrown.code === 'TOO_LATE' || thrown.code === 'UNKNOWN_REQUEST')) {
      throw new Rejection('TOO_LATE', 'this question is closed, so the answer came too late.');
    }
    const reason = thrown instanceof ParleyError && reasonIn(thrown);
    throw reason ? new Rejection(thrown.code, reason) : thrown;
  }
  return viewLink(parley, grant);
}
