import type { Flow, Node } from '../model/model.ts';
import type { Board } from './execution-context.ts';
import type { Join, Token } from './state.ts';

export function arriveAtJoin(board: Board, token: Token): void {
  const { node, region, via } = token;
  const joins = (region.joins ??= new Map<Node, Join>());
  let join = joins.get(node);
  if (join === undefined) joins.set(node, (join = { node, region, held: new Map() }));
  const queue = join.held.get(via);
  if (queue) queue.push(token);
  else join.held.set(via, [token]);
  if (join.held.size === node.incoming.length) fire(board, join);
  else if (node.type === 'inclusive') board.state.undecided.add(join);
}

/** Fires one inclusive join that has nothing left to wait for. Call it when all tokens are at rest. */
export function fireInclusiveJoin(board: Board): boolean {
  for (const join of board.state.undecided) {
    if (awaitsToken(join)) continue;
    fire(board, join);
    return true;
  }
  return false;
}

/** One token from each flow that has any becomes one token; the surplus stays. */
function fire(board: Board, join: Join): void {
  board.chores.push({ step: 'activate', token: board.addToken(join.node, join.region) });
  for (const [flow, queue] of join.held) {
    board.removeToken(queue.shift()!);
    if (queue.length === 0) join.held.delete(flow);
  }
  if (join.held.size > 0) return;
  join.region.joins!.delete(join.node);
  board.state.undecided.delete(join);
}

/** BPMN 2.0.2, 13.4.3: it waits while some token can reach an empty incoming flow but no filled one. */
function awaitsToken({ node, region, held }: Join): boolean {
  for (const token of region.tokens) {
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
