import type { Flow, Node } from '../../model/model.ts';
import { ExecutionContext, type ElementBehaviour } from '../execution-context.ts';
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
  return reachableInflows(join, node);
}

const known = new WeakMap<Node, Map<Node, readonly Flow[]>>();

function reachableInflows(join: Node, from: Node): readonly Flow[] {
  let byOrigin = known.get(join);
  if (byOrigin === undefined) known.set(join, (byOrigin = new Map()));
  let flows = byOrigin.get(from);
  if (flows === undefined) byOrigin.set(from, (flows = search(join, from, from.boundaries)));
  return flows;
}

/** Breadth first, and never through the join. A set's iterator also visits what is added on the way. */
function search(join: Node, from: Node, boundaries: readonly Node[]): Flow[] {
  const found = new Set<Flow>();
  const reached = new Set(boundaries);
  const follow = ({ outgoing }: Node): void => {
    for (const flow of outgoing) {
      if (flow.target === join) found.add(flow);
      else reached.add(flow.target);
    }
  };
  follow(from);
  for (const node of reached) {
    follow(node);
    for (const boundary of node.boundaries) reached.add(boundary);
  }
  return [...found];
}
