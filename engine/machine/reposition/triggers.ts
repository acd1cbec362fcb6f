// The events that a token or a scope waits for may have been added, removed or changed by an edit.

import { isDeepStrictEqual } from 'node:util';
import type { Purpose } from '../../api/entry.ts';
import { eventStartsOf, targetsOf } from '../../model/graph.ts';
import type { Node } from '../../model/model.ts';
import { catchesMessage } from '../../model/traits.ts';
import type { ExecutionContext } from '../execution-context.ts';
import type { Holder, Token } from '../state.ts';
import { scopesOf, tokensOf } from '../walk.ts';
import type { Counterparts } from './counterparts.ts';

/** A token with such a request of its own has not armed its events yet, or has disarmed them. */
const beforeOrAfter: ReadonlySet<Purpose> = new Set([
  'resume',
  'check',
  'recall',
  'input',
  'output',
  'choice',
]);

export interface Arming {
  readonly holder: Holder;
  /** Of the edited model. */
  readonly node: Node;
}

/**
 * On the old model: withdraws the requests of events that are gone or changed, and lists those to be armed on the
 * edited one. An event that is as it was keeps its request, so a timer keeps its time, and one that has had its
 * turn does not get another.
 */
export function withdrawOutdated(execution: ExecutionContext, counterparts: Counterparts): Arming[] {
  const armings: Arming[] = [];
  function compare(holder: Holder, events: readonly Node[], edited: readonly Node[]): void {
    const kept = events.filter((node) => edited.some((each) => isSameEvent(node, each, counterparts)));
    const isOutdated = (node: Node): boolean =>
      events.includes(node.partOf ?? node) && !kept.includes(node.partOf ?? node);
    const outdated = holder.requests.filter(({ node }) => isOutdated(node));
    holder.occurred &&= holder.occurred.filter(({ part }) => !isOutdated(part));
    holder.requests.splice(0, Infinity, ...holder.requests.filter((request) => !outdated.includes(request)));
    execution.withdraw(outdated);
    for (const node of edited)
      if (!kept.some((old) => counterparts.of(old) === node)) armings.push({ holder, node });
  }

  for (const flowScope of scopesOf(execution.state)) {
    const { scope, isInterrupted } = flowScope;
    if (!isInterrupted) compare(flowScope, eventStartsOf(scope), eventStartsOf(counterparts.of(scope)!));
    for (const token of tokensOf(flowScope)) {
      const { node, requests, parent } = token;
      const isAtJoin = [...(flowScope.joins?.get(node)?.held.values() ?? [])].some((held) =>
        held.includes(token),
      );
      const isArmed =
        !isAtJoin &&
        !isHeldByAdHoc(token) &&
        !requests.some((request) => request.node === node && beforeOrAfter.has(request.purpose));
      const eventsAt = (at: Node): Node[] => [
        ...ownEventsOf(at, token.loop !== undefined),
        ...(parent ? [] : at.boundaries),
      ];
      const edited = eventsAt(counterparts.of(node)!);
      compare(token, eventsAt(node), isArmed ? edited : []);
    }
  }
  return armings;
}

/** It has yet to enter its node, or is done there and has its output collected. */
function isHeldByAdHoc(token: Token): boolean {
  const { adHoc } = token.flowScope;
  if (adHoc === undefined) return false;
  return (
    adHoc.queued.has(token) || adHoc.held.includes(token) || token.requests.some(({ node }) => node.adHoc)
  );
}

function isSameEvent(node: Node, edited: Node, counterparts: Counterparts): boolean {
  return counterparts.of(node) === edited && isDeepStrictEqual(definitionOf(node), definitionOf(edited));
}

function definitionOf({ event }: Node): unknown {
  return event?.type === 'multiple' ? { ...event, parts: undefined } : event;
}

/** At a receive task that loops, it is each turn that waits. */
function ownEventsOf(node: Node, isLooping: boolean): Node[] {
  if (node.type === 'eventBasedGateway') return targetsOf(node);
  return node.type === 'catch' || (node.type === 'task' && catchesMessage(node) && !isLooping) ? [node] : [];
}
