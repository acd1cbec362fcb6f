import type { SendOptions } from '../../api/parley.ts';
import { waitsForMessage } from '../../machine/events/message.ts';
import type { Request } from '../../machine/state.ts';
import { partsOf } from '../../model/event-parts.ts';
import type { Node } from '../../model/model.ts';
import { addressOf } from '../../model/traits.ts';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { didYouMean, listOf } from '../../values/wording.ts';
import { namesAt, type Incoming } from '../actor/address.ts';
import { catchAmong, exactCatch, keysOf, mayHear, waitingFor, whichKey } from '../actor/catches.ts';
import type { Command } from '../actor/command.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { asSent } from '../actor/receive.ts';
import type { Services } from '../actor/services.ts';
import { acceptAnswer } from './complete.ts';
import { acceptIncoming, describeIncoming } from './incoming.ts';
import { closedByTime, whatWasDue } from './overdue.ts';
import { acceptOrRefuse, refusal } from './refusal.ts';
import { checkRepeat } from './repeated-send.ts';

/** A message goes to the request that has waited longest for it; a signal goes to all. */
export function sending(services: Services, options: SendOptions): Command {
  const { incoming, until } = acceptIncoming(services.settings, options, 'send');
  const { type, name, correlationKey, payload, signature } = incoming;
  const keyed = correlationKey !== undefined && { correlationKey };

  return (run) => {
    const { state, deployment } = run;
    if (signature.key !== undefined && state.keys.has(signature.key))
      return checkRepeat(services, run, incoming);
    const now = services.settings.clock.now();
    const overdue = closedByTime(run, now);
    const exact = type === 'message' && overdue.size === 0 ? exactCatch(run, incoming) : undefined;
    const waiting = exact ? [exact] : waitingFor(run, type, name);
    const inTime = waiting.filter(({ id }) => !overdue.has(id));
    const hearers = hearersAmong(run, inTime, incoming);
    if (hearers.length === 0 && until !== undefined && mayComeToWait(run, incoming)) {
      const kept = {
        number: (state.lastKept ?? 0) + 1,
        message: name,
        ...keyed,
        ...(payload && { payload }),
      };
      return run.append({ type: 'kept', ...kept, until: isoTime(until), ...signature }, now);
    }
    if (hearers.length === 0) {
      const timer = waiting.map(({ id }) => overdue.get(id)).find((each) => each);
      const hint = timer ? ` It came too late: ${whatWasDue(timer)}.` : whatWaits(run, waiting, incoming);
      const problem = `nothing waits for ${describeIncoming(incoming)}.${hint}`;
      throw refused(run, 'NOTHING_WAITS', problem, incoming);
    }
    for (const request of hearers) {
      const resolution = acceptOrRefuse(run, request, asSent(incoming), signature, () =>
        acceptAnswer(deployment, request, { output: payload }, signature.by, now),
      );
      const fields = { ...resolution, ...keyed, ...signature };
      if (request.isOpen)
        run.append({ type: 'resolved', request: request.id, resolver: 'outside', ...fields }, now);
    }
    return undefined;
  };
}

function hearersAmong(run: LiveRun, waiting: readonly Request[], incoming: Incoming): readonly Request[] {
  if (incoming.type === 'signal') return waiting;
  const request = catchAmong(waiting, incoming);
  if (request === 'several') throw refused(run, 'UNKNOWN_REQUEST', whichKey(waiting, incoming), incoming);
  return request ? [request] : [];
}

/** Keeping a message that no catch of the run's diagrams could take would only hide a mistake. */
function mayComeToWait({ state, deployment }: LiveRun, incoming: Incoming): boolean {
  const fits = (node: Node): boolean =>
    waitsForMessage(deployment, node) &&
    mayHear(node, incoming) &&
    (incoming.correlationKey === undefined || addressOf(node)?.correlationKey !== undefined);
  return (
    state.outcome === undefined &&
    deployment.processes.some(({ nodes }) => [...nodes.values()].flatMap(partsOf).some(fits))
  );
}

function refused(run: LiveRun, code: ErrorCode, problem: string, incoming: Incoming): ParleyError {
  const error = new ParleyError(code, `run ${run.state.id}: ${problem}`);
  return refusal(run, '', error, asSent(incoming), incoming.signature);
}

/** A sentence to follow the refusal, or nothing. `waiting` have the right name. */
function whatWaits(run: LiveRun, waiting: readonly Request[], { type, name }: Incoming): string {
  const { outcome } = run.state;
  if (outcome) return ` The run is ${outcome.status}.`;
  const keys = keysOf(waiting);
  if (keys.length > 0) return ` It waits for the key ${listOf(keys)}.`;
  if (waiting.length > 0) return ' It waits for that message without a key.';
  const names = [...new Set(waitingFor(run, type).map((request) => namesAt(request)[0]!))];
  return didYouMean(name, names) || (names.length > 0 ? ` It waits for ${listOf(names)}.` : '');
}
