import type { Flow, Node } from '../model/model.ts';
import type { ExecutionContext } from './execution-context.ts';
import type { Join, Token } from './state.ts';

export function arriveAtJoin(execution: ExecutionContext, token: Token): void {
  const { node, flowScope, via } = token;
  const joins = (flowScope.joins ??= new Map<Node, Join>());
  let join = joins.get(node);
  if (join === undefined) joins.set(node, (join = { node, flowScope, held: new Map() }));
  const queue = join.held.get(via);
  if (queue) queue.push(token);
  else join.held.set(via, [token]);
  if (join.held.size === node.incoming.length) fire(execution, join);
  else if (node.type === 'inclusive') execution.state.undecided.add(join);
}

/** Fires one inclusive join that has nothing left to wait for. Call it when all tokens are at rest. */
export function fireInclusiveJoin(execution: ExecutionContext): boolean {
  for (const join of execution.state.undecided) {
    if (awaitsToken(join)) continue;
    fire(execution, join);
    return true;
  }
  return false;
}

/** One token from each flow that has any becomes one token; the surplus stays. */
function fire(execution: ExecutionContext, join: Join): void {
  execution.agenda.push({ step: 'activate', token: execution.addToken(join.node, join.flowScope) });
  for (const [flow, queue] of join.held) {
    execution.removeToken(queue.shift()!);
    if (queue.length === 0) join.held.delete(flow);
  }
  if (join.held.size > 0) return;
  join.flowScope.joins!.delete(join.node);
  execution.state.undecided.delete(join);
}

/** BPMN 2.0.2, 13.4.3: it waits while some token can reach an empty incoming flow but no filled one. */
function awaitsToken({ node, flowScope, held }: Join): boolean {
  for (const token of flowScope.tokens) {
    const open = inflowsAhead(node, token);
    if (open.length > 0 && !open.some((flow) => held.has(flow))) return true;
  }
  return false;
}

function inflowsAhead(join: Node, { node, via, requests, isDetached }: Token): readonly Flow[] {
  if (isDetached) return [];
  if (node === join && via) return [via];
  // A token that waits for its flows to be chosen is past its activity's boundary events.
  if (node.boundaries.length > 0 && requests[0]?.purpose === 'choice') return search(join, node, []);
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
