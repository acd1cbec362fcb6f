// What the store is told of the requests that a published message or signal can reach.

import { createHash } from 'node:crypto';
import type { Request, State } from '../../machine/state.ts';
import type { SubscriptionChanges } from '../../store/contract/messages.ts';
import { foldName } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { namesAt, type Incoming } from './address.ts';

/** 132 bits, so that no two texts share one, and any text fits in an index. */
export function digest(...parts: readonly (string | undefined)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 22);
}

export function topicOf({
  type,
  name,
  correlationKey,
}: Pick<Incoming, 'type' | 'name' | 'correlationKey'>): string {
  return digest(type, foldName(name), correlationKey);
}

/** See `RunRow.correlation`. */
export function correlationOf(process: string, correlationKey: string): string {
  return digest(process, correlationKey);
}

export function correlationIn(
  { pinned }: Deployment,
  { correlationKey, outcome }: State,
): string | undefined {
  return correlationKey === undefined || outcome ? undefined : correlationOf(pinned.process, correlationKey);
}

const topics = new WeakMap<Request, string>();

export function topicAt(request: Request): string {
  let topic = topics.get(request);
  if (topic === undefined) {
    const type = request.purpose === 'signal' ? 'signal' : 'message';
    topic = topicOf({ type, name: namesAt(request)[0]!, correlationKey: request.address?.correlationKey });
    topics.set(request, topic);
  }
  return topic;
}

const none: readonly Request[] = [];

/** Oldest first. */
export function subscribedIn({
  state,
  deployment,
}: {
  state: State;
  deployment: Deployment;
}): readonly Request[] {
  if (state.listening.size === 0 || !deployment.rules.correlatesMessages) return none;
  return [...state.listening].filter(({ purpose }) => purpose !== 'task');
}

/** `before` is what was subscribed at the last commit. Where that is not known, the store's are all replaced. */
export function subscriptionChanges(
  before: readonly Request[] | undefined,
  after: readonly Request[],
): SubscriptionChanges | undefined {
  if (before?.length === 0 && after.length === 0) return undefined;
  const closed = before?.filter(({ isOpen }) => !isOpen) ?? [];
  // Those that are still open are older than the new ones, and so come first.
  const opened = after.slice((before?.length ?? 0) - closed.length);
  if (before && closed.length === 0 && opened.length === 0) return undefined;
  return {
    added: opened.map((request) => ({
      id: digest(request.id),
      topic: topicAt(request),
      since: request.openedAt,
    })),
    removed: before ? closed.map(({ id }) => digest(id)) : 'all',
  };
}
