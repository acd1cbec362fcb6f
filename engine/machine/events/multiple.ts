import { isParallelPart, partsOf } from '../../model/event-parts.ts';
import type { Event, Node } from '../../model/model.ts';
import { merged, noData, type JsonObject } from '../../values/json.ts';
import type { EventBehaviour, ExecutionContext } from '../execution-context.ts';
import { holderOf, type Holder, type Occurrence, type Request, type Token } from '../state.ts';
import { arm, completeElement, rearm } from '../triggers.ts';

/**
 * An event with several definitions is fired by the first trigger, or by each if it does not interrupt. With
 * `parallelMultiple`, which takes no error or escalation, it fires when all have come, with all their payloads. A
 * throw sends its messages, signals, compensation and escalations in that order, and then its error or terminate.
 *
 * It waits with a request for each of its parts (model/event-parts.ts). lifecycle/throwing.ts throws them.
 */
export const multipleEvent: EventBehaviour<Event & { type: 'multiple' }> = {
  arm(execution, _, holder, { parts }) {
    for (const part of parts) arm(execution, part, holder);
  },

  completePart(execution, request, payload) {
    if (isParallelPart(request.node)) return completeParallel(execution, request, payload);
    const { node, token } = request;
    if (node.type === 'catch') execution.withdraw(takeRequests(token!, node));
    completeElement(execution, request, payload);
  },
};

/** One trigger has started the process, whose start event has to wait for the others. */
export function awaitOtherParts(execution: ExecutionContext, token: Token): void {
  const { node, local } = token;
  token.occurred = [{ part: node, payload: local?.output, request: undefined }];
  for (const part of partsOf(node.partOf!)) if (part !== node) arm(execution, part, token);
}

/** A trigger that has come waits no longer. The event happens with the last, and has all their payloads. */
function completeParallel(
  execution: ExecutionContext,
  request: Request,
  payload: JsonObject | undefined,
): void {
  const { node } = request;
  const holder = holderOf(request);
  const isOwn = ({ part }: Occurrence): boolean => part.partOf === node.partOf;
  holder.occurred = [...(holder.occurred ?? []), { part: node, payload, request }];
  const occurred = holder.occurred.filter(isOwn);
  const { length } = partsOf(node.partOf!);
  if (occurred.length < length) return;
  holder.occurred = holder.occurred.filter((occurrence) => !isOwn(occurrence));

  let payloads: JsonObject | undefined;
  for (const each of occurred) if (each.payload) payloads = merged(payloads ?? noData, each.payload);
  completeElement(execution, request, payloads);
  if (node.interrupting || (node.type !== 'boundary' && request.token)) return;
  for (const earlier of occurred.slice(0, -1)) rearm(execution, earlier.request!, undefined);
  // With a timer that has run out, the event cannot happen again, and must not take any more messages.
  const waiting = holder.requests.filter((each) => each.node.partOf === node.partOf);
  if (waiting.length < length) execution.withdraw(takeRequests(holder, node));
}

/** Removes from a holder the requests of all parts of the same event, and returns them. */
function takeRequests({ requests }: Holder, { partOf }: Node): Request[] {
  const all = requests.splice(0);
  requests.push(...all.filter(({ node }) => node.partOf !== partOf));
  return all.filter(({ node }) => node.partOf === partOf);
}
