// Which of a run's open requests a message or signal from outside is for.

import type { Request } from '../../machine/state.ts';
import type { Node } from '../../model/model.ts';
import { addressOf } from '../../model/traits.ts';
import { foldName, listOf, show } from '../../values/wording.ts';
import { namesAt, type EventType, type Incoming } from './address.ts';
import type { GroupedRun, RunState } from './request-groups.ts';
import { resolverOf } from './resolver.ts';

function hears(request: Pick<Request, 'node' | 'address'>, type: EventType, name: string): boolean {
  return (
    request.node.event?.type === type && namesAt(request).some((each) => foldName(each) === foldName(name))
  );
}

/** A name that is computed may be any. */
export function mayHear(node: Node, { type, name }: Incoming): boolean {
  return hears({ node }, type, name) || (type === 'message' && addressOf(node)?.message !== undefined);
}

/** The requests that wait for this message or signal from outside, or without `name` for any, oldest first. */
export function waitingFor({ state, deployment }: RunState, type: EventType, name?: string): Request[] {
  return [...state.listening].filter(
    (request) =>
      (name === undefined ? request.node.event?.type === type : hears(request, type, name)) &&
      resolverOf(deployment, request) === 'outside',
  );
}

/** The oldest that waits for a message with just its key, or like it with none. It does not go through them all. */
export function exactCatch(run: GroupedRun, { type, name, correlationKey }: Incoming): Request | undefined {
  for (const request of run.groups.candidates(keysAwaited, (keys) => keys.has(correlationKey))) {
    const fits = run.state.listening.has(request) && request.address?.correlationKey === correlationKey;
    if (fits && hears(request, type, name) && resolverOf(run.deployment, request) === 'outside')
      return request;
  }
  return undefined;
}

function keysAwaited(requests: Iterable<Request>, { state }: RunState): Set<string | undefined> {
  const listening = [...requests].filter((request) => state.listening.has(request));
  return new Set(listening.map(({ address }) => address?.correlationKey));
}

/**
 * Among those that wait for a message that was sent to their run, the oldest that has its key. A message without a
 * key may also be for keyed catches, but only if they all have the same.
 */
export function catchAmong(
  waiting: readonly Request[],
  { correlationKey }: Incoming,
): Request | 'several' | undefined {
  const exact = waiting.find(({ address }) => address?.correlationKey === correlationKey);
  if (exact || correlationKey !== undefined) return exact;
  return keysOf(waiting).length > 1 ? 'several' : waiting[0];
}

export function whichKey(waiting: readonly Request[], { name }: Incoming): string {
  return `several requests wait for the message ${show(name)}. Give its correlation key: ${listOf(keysOf(waiting))}.`;
}

export function keysOf(waiting: readonly Request[]): string[] {
  return [...new Set(waiting.flatMap(({ address }) => address?.correlationKey ?? []))];
}
