// What the store is told of the requests that a published message or signal can reach.

import type { Entry } from '../../api/entry.ts';
import { isClosing } from '../../journal/request-history.ts';
import type { Request, State } from '../../machine/state.ts';
import type { SubscriptionChanges } from '../../store/contract/messages.ts';
import { memoized } from '../../values/collections.ts';
import { digest } from '../../values/digest.ts';
import { foldName } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { namesAt, type Incoming } from './address.ts';
import type { GroupedRun, RunState } from './request-groups.ts';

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

export const topicAt = memoized((request: Request): string => {
  const type = request.purpose === 'signal' ? 'signal' : 'message';
  return topicOf({ type, name: namesAt(request)[0]!, correlationKey: request.address?.correlationKey });
});

function isSubscribed({ state, deployment }: RunState, request: Request): boolean {
  return request.purpose !== 'task' && state.listening.has(request) && deployment.rules.correlatesMessages;
}

/** Oldest first. */
export function subscribedIn(run: RunState): readonly Request[] {
  return [...run.state.listening].filter((request) => isSubscribed(run, request));
}

/** Oldest first. */
export function subscribedTo(run: GroupedRun, topics: ReadonlySet<string>): Request[] {
  const near = run.groups.candidates(topicsOf, (known) => sharesAny(known, topics));
  return [...near].filter((request) => isSubscribed(run, request) && topics.has(topicAt(request)));
}

function topicsOf(requests: Iterable<Request>, run: RunState): Set<string> {
  return new Set([...requests].filter((request) => isSubscribed(run, request)).map(topicAt));
}

function sharesAny(one: ReadonlySet<string>, other: ReadonlySet<string>): boolean {
  return one.size > other.size ? sharesAny(other, one) : [...one].some((each) => other.has(each));
}

/**
 * What the run's latest entries have changed. `subscribed` has the ids from before them, and is brought up to date.
 * Where those are not known, the store's are all replaced.
 */
export function subscriptionChanges(
  run: RunState,
  subscribed: Set<string> | undefined,
  entries: readonly Entry[],
): SubscriptionChanges | undefined {
  if (subscribed === undefined) {
    const added = subscribedIn(run).map(subscriptionAt);
    if (entries[0]!.seq > 1) return { added, removed: 'all' };
    return added.length > 0 ? { added, removed: [] } : undefined;
  }
  if (subscribed.size === 0 && run.state.listening.size === 0) return undefined;
  const [added, removed]: [Subscription[], string[]] = [[], []];
  for (const entry of entries) {
    if (isClosing(entry) && subscribed.delete(entry.request)) removed.push(digest(entry.request));
    const request = entry.type === 'opened' ? run.state.requests.get(entry.request) : undefined;
    if (request === undefined || !isSubscribed(run, request)) continue;
    subscribed.add(request.id);
    added.push(subscriptionAt(request));
  }
  return added.length > 0 || removed.length > 0 ? { added, removed } : undefined;
}

type Subscription = SubscriptionChanges['added'][number];

function subscriptionAt(request: Request): Subscription {
  return { id: digest(request.id), topic: topicAt(request), since: request.openedAt };
}
