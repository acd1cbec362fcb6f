import { isDeepStrictEqual } from 'node:util';
import type { Entry, Resolution } from '../../api/entry.ts';
import { RequestHistory } from '../../journal/request-history.ts';
import type { Request } from '../../machine/state.ts';
import { ParleyError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { describeParty } from '../../values/party.ts';
import { clipped, listOf } from '../../values/wording.ts';
import { checkAnsweredPaths } from '../actor/confinement.ts';
import { aboutRequest } from '../actor/incident.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { joined, type RunState } from '../actor/request-groups.ts';
import { resolverOf } from '../actor/resolver.ts';
import type { Signature } from './call-options.ts';

/** Journals what was sent, so that not even a refused answer is lost, and gives the error to throw. */
export function refusal(
  run: LiveRun,
  request: string,
  error: ParleyError,
  sent: JsonObject,
  { by }: Signature,
): ParleyError {
  const { code, message } = error;
  run.append(
    { type: 'refused', request, code, message: clipped(message), ...(by && { by }), sent },
    run.deployment.settings.clock.now(),
  );
  return new ParleyError(code, message, { run: run.state.id, request, ...error.details });
}

/** What `accept` makes of an answer. If it objects, the answer is journalled, and the error says where. */
export function acceptOrRefuse(
  run: LiveRun,
  request: Request,
  sent: JsonObject,
  signature: Signature,
  accept: () => Resolution,
): Resolution {
  try {
    const resolution = accept();
    // A call's input also has the run's own data, whose paths this caller did not choose.
    const answered = request.purpose === 'call' ? sent.output : resolution.output;
    if (signature.remote) checkAnsweredPaths(run.deployment, request, answered);
    return resolution;
  } catch (thrown) {
    if (!(thrown instanceof ParleyError)) throw thrown;
    const { id: element, process } = request.node;
    const place = { process: process.id, element };
    const placed = new ParleyError(thrown.code, aboutRequest(request, thrown.message), place);
    throw refusal(run, request.id, placed, sent, signature);
  }
}

/** A sentence that says what can be done instead. */
export function whatIsOpen({ state, groups }: LiveRun): string {
  if (state.outcome) return `The run has finished: it is ${state.outcome.status}.`;
  const open = joined(groups.summaries(idsOpenToOutside));
  return open.length === 0 ? 'Nothing is open to answer.' : `Open now: ${listOf(open, 'and')}.`;
}

function idsOpenToOutside(requests: Iterable<Request>, { deployment }: RunState): string[] {
  return [...requests].filter((request) => resolverOf(deployment, request) === 'outside').map(({ id }) => id);
}

/** Why a request that the journal knows can no longer be answered. */
export function whyClosed(
  run: LiveRun,
  closing: Entry & { readonly request: string },
  journal: readonly Entry[],
): ParleyError {
  const { request } = closing;
  const history = new RequestHistory(journal);
  // An excerpt may lack the entry that opened it, and a task's output must not be read as a reply for that.
  history.add({ seq: 0, at: closing.at, type: 'opened', request, kind: 'task' });
  const { how, at, by } = history.closingOf(closing)!;
  const about = `run ${run.state.id}: ${request}`;
  if (closing.type === 'resolved' && closing.resolver === 'outside') {
    const verb = how === 'failed' ? 'ended with an error' : how;
    const what = how === 'silent' ? 'closed without an answer' : `${verb} by ${describeParty(by)}`;
    return new ParleyError('ALREADY_ANSWERED', `${about} was already ${what} at ${at}.`, { by, at });
  }
  const what =
    closing.type === 'withdrawn'
      ? 'was withdrawn'
      : how === 'deadline'
        ? 'was closed by its deadline'
        : 'was resolved inside the run';
  return new ParleyError(
    'TOO_LATE',
    `${about} ${what} at ${at}, so this answer came too late. ${whatIsOpen(run)}`,
    { at },
  );
}

export function isSame(one: unknown, other: unknown): boolean {
  return isDeepStrictEqual(one ?? undefined, other ?? undefined);
}
