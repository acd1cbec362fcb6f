import { successorsOf, targetsOf } from '../../model/graph.ts';
import type { Flow, Node } from '../../model/model.ts';
import { memoized } from '../../values/collections.ts';
import { flood } from '../../values/flood.ts';
import type { ElementBehaviour, ExecutionContext } from '../execution-context.ts';
import { depart } from '../lifecycle/flow.ts';
import { arriveAtJoin, fireJoin } from '../lifecycle/join.ts';
import type { Join, Token } from '../state.ts';

/**
 * It chooses as an exclusive gateway does, but may take several flows. As a join, it waits while some token can
 * still reach an empty incoming flow but no filled one.
 *
 * If there are flows to choose among, `depart` opens the `choice`.
 */
export const inclusiveGateway: ElementBehaviour = {
  join(execution, token) {
    const waiting = arriveAtJoin(execution, token);
    if (waiting) execution.state.undecided.add(waiting);
  },

  begin: depart,
};

/** Fires one inclusive join that has nothing left to wait for. Call it when all tokens are at rest. */
export function fireInclusiveJoin(execution: ExecutionContext): boolean {
  for (const join of execution.state.undecided) {
    if (awaitsToken(join)) continue;
    fireJoin(execution, join);
    return true;
  }
  return false;
}

/** BPMN 2.0.2, 13.4.3: it waits while some token can reach an empty incoming flow but no filled one. */
function awaitsToken({ node, flowScope, held }: Join): boolean {
  for (const token of flowScope.tokens) {
    const open = inflowsAhead(node, token);
    if (open.length > 0 && !open.some((flow) => held.has(flow))) return true;
  }
  return false;
}

/** The incoming flows of the join that this token can still reach. */
function inflowsAhead(join: Node, { node, via, requests, isDetached }: Token): readonly Flow[] {
  if (isDetached) return [];
  if (node === join && via) return [via];
  // A token that waits for its outputs to be mapped, or its flows to be chosen, is past its boundary events.
  const purpose = requests[0]?.purpose;
  if (node.boundaries.length > 0 && (purpose === 'choice' || purpose === 'output'))
    return search(join, node, []);
  return inflowsByOrigin(join)(node);
}

const inflowsByOrigin = memoized((join: Node) =>
  memoized((from: Node) => search(join, from, from.boundaries)),
);

/** The incoming flows that can be reached along the flows of `from`, or from `boundaries`, and not through the join. */
function search(join: Node, from: Node, boundaries: readonly Node[]): Flow[] {
  const before = flood([...targetsOf(from), ...boundaries], successorsOf, new Set([join]));
  return [from, ...before].flatMap(({ outgoing }) => outgoing.filter(({ target }) => target === join));
}
