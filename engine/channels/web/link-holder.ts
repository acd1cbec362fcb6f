import { isDeepStrictEqual } from 'node:util';
import { isoTime, ParleyError, type CompleteOptions, type Entry, type Parley } from '../../index.ts';
import type { Grant } from './credentials.ts';
import { reasonIn, Rejection } from './failures.ts';
import { closes, journalUnlessOpen, standingOf, stepOf } from './standing.ts';
import type { LinkView } from './views.ts';

/** The link's question, or its follow-up once there is one, and nothing else of the run. */
export async function viewLink(parley: Parley, grant: Grant): Promise<LinkView> {
  const { by, expires, only } = grant;
  // The run is read first. If the follow-up comes between the two, it still says that it is busy.
  const run = await parley.get(only!.run);
  const journal = await journalUnlessOpen(parley, run, only!.request);
  const reach = reachOf(grant, journal);
  const known = reach.find((id) => run.open.some((request) => request.id === id));
  const closed = reach.findLast((id) => journal.some((entry) => closes(entry, id)));
  const { followUp, ...standing } = standingOf(run, journal, known ?? closed ?? only!.request);
  return { by, expires: isoTime(expires!), ...standing, ...(followUp && { hasFurtherQuestion: true }) };
}

/** A follow-up has to be named, so that a first reply that is sent twice cannot use it up. */
export async function answerByLink(
  parley: Parley,
  grant: Grant,
  {
    request = grant.only!.request,
    ...answer
  }: Pick<CompleteOptions, 'output' | 'choice'> & { request?: string },
): Promise<LinkView> {
  const { run, request: first } = grant.only!;
  if (request !== first && !reachOf(grant, await parley.journal(run)).includes(request))
    throw new Rejection('FORBIDDEN', 'a link opens its one question, and nothing else.');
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

/**
 * The requests that a link opens: its own, and each that its step put next as a follow-up to the holder's
 * reply. Where the step had two questions open at once, it is not certain which one is followed up.
 */
function reachOf({ by, only }: Grant, journal: readonly Entry[]): string[] {
  const reach = [only!.request];
  const open = new Set<string>();
  let isHolders = false;
  for (const entry of journal) {
    if (!('request' in entry) || stepOf(entry.request) !== stepOf(only!.request)) continue;
    if (entry.type === 'asked') {
      open.add(entry.request);
      if (open.size > 1 || (isHolders && entry.card?.isFollowUp !== true)) break;
      if (isHolders) reach.push(entry.request);
      isHolders = false;
    } else if (closes(entry, entry.request)) {
      open.delete(entry.request);
      isHolders = entry.request === reach.at(-1) && 'by' in entry && isDeepStrictEqual(entry.by, by);
    }
  }
  return reach;
}
