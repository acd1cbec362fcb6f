import type { SendOptions } from '../../api/parley.ts';
import type { Request } from '../../machine/state.ts';
import { partsOf } from '../../model/event-parts.ts';
import type { Node } from '../../model/model.ts';
import { namesOfEvent } from '../../model/traits.ts';
import { ParleyError } from '../../values/errors.ts';
import { toJson, type JsonObject } from '../../values/json.ts';
import { didYouMean, foldName, listOf, show } from '../../values/wording.ts';
import { asObject } from '../actor/acceptance.ts';
import type { Command } from '../actor/command.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { resolverOf } from '../actor/resolver.ts';
import type { Services } from '../actor/services.ts';
import { signatureOf } from './call-options.ts';
import { acceptAnswer } from './complete.ts';
import { closedByTime, whatWasDue } from './overdue.ts';
import { acceptOrRefuse, isSame, journalOutline, refusal } from './refusal.ts';
import { keyedIn, versionsOf } from './repeated-call.ts';

const optionNames = ['message', 'signal', 'payload', 'by', 'key', 'wait'];

type EventType = 'message' | 'signal';

function hears(node: Node, type: EventType, name: string): boolean {
  return node.event?.type === type && namesOfEvent(node).some((each) => foldName(each) === foldName(name));
}

/** The requests that wait for this message or signal from outside, or without `name` for any, oldest first. */
export function waitingFor({ state, deployment }: LiveRun, type: EventType, name?: string): Request[] {
  return [...state.listening].filter(
    (request) =>
      (name === undefined ? request.node.event?.type === type : hears(request.node, type, name)) &&
      resolverOf(deployment, request) === 'outside',
  );
}

/** A message goes to the request that has waited longest for it; a signal goes to all. */
export function sending(services: Services, options: SendOptions): Command {
  const signature = signatureOf(options, optionNames, 'send');
  const { message, signal } = options;
  const [type, name] =
    message === undefined ? (['signal', signal] as const) : (['message', message] as const);
  if (typeof name !== 'string' || (message !== undefined && signal !== undefined)) {
    throw new ParleyError('INVALID_OPTION', 'send: expected the name of either a message or a signal.');
  }
  const { limits, clock } = services.settings;
  const sent = toJson(
    { [type]: name, payload: options.payload },
    `the ${type}`,
    'INVALID_OUTPUT',
    limits.replySize,
  ) as JsonObject;
  const payload = asObject(sent.payload, 'INVALID_OUTPUT', 'the payload');

  async function checkRepeat(run: LiveRun): Promise<void> {
    const journal = await journalOutline(services, run);
    const first = keyedIn(journal, signature.key!)!;
    const versions = await versionsOf(services, run, journal, first);
    const heardIt = (node: Node): boolean => partsOf(node).some((part) => hears(part, type, name!));
    if (versions.some(({ node, entry }) => heardIt(node) && isSame(entry.output, payload))) return;
    const problem = `run ${run.state.id}: the key ${show(signature.key)} was used for something else, at ${first.request}.`;
    throw refusal(run, first.request, new ParleyError('KEY_REUSED', problem), sent, signature);
  }

  return (run) => {
    const { state, deployment } = run;
    if (signature.key !== undefined && state.keys.has(signature.key)) return checkRepeat(run);
    const now = clock.now();
    const waiting = waitingFor(run, type, name);
    const overdue = closedByTime(run, now);
    const hearers = waiting.filter(({ id }) => !overdue.has(id));
    if (hearers.length === 0) {
      const timer = waiting[0] && overdue.get(waiting[0].id);
      const hint = timer ? ` It came too late: ${whatWasDue(timer)}.` : whatWaits(run, type, name);
      const problem = `run ${state.id}: nothing waits for the ${type} ${show(name)}.${hint}`;
      throw refusal(run, '', new ParleyError('NOTHING_WAITS', problem), sent, signature);
    }
    for (const request of type === 'message' ? hearers.slice(0, 1) : hearers) {
      const resolution = acceptOrRefuse(run, request, sent, signature, () =>
        acceptAnswer(deployment, request, { output: payload }, signature.by, now),
      );
      if (request.isOpen)
        run.append(
          { type: 'resolved', request: request.id, resolver: 'outside', ...resolution, ...signature },
          now,
        );
    }
    return undefined;
  };
}

/** A sentence to follow the refusal of `name`, or nothing. */
function whatWaits(run: LiveRun, type: EventType, name: string): string {
  const { outcome } = run.state;
  if (outcome) return ` The run is ${outcome.status}.`;
  const names = [...new Set(waitingFor(run, type).map(({ node }) => namesOfEvent(node)[0]!))];
  return didYouMean(name, names) || (names.length > 0 ? ` It waits for ${listOf(names)}.` : '');
}
