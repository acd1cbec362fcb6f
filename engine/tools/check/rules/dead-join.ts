import { beginningsOf } from '../../../model/graph.ts';
import type { Flow, Node, Scope } from '../../../model/model.ts';
import { isJoin } from '../../../model/traits.ts';
import { flood } from '../../../values/flood.ts';
import { listOf } from '../../../values/wording.ts';
import { climb, dominatorTree, type Dominated } from '../analysis/dominators.ts';
import { scopesOf, type Rule } from '../analysis/rule.ts';

const isParallelJoin = ({ type, incoming }: Node): boolean => type === 'parallel' && incoming.length > 1;

/**
 * A parallel join or a `startQuantity` that waits for a token that cannot come. A join that hangs on only some runs
 * is left to `parley explore`.
 *
 * An inclusive join never waits for such a token.
 */
export const deadJoin: Rule = ({ diagram, report }) => {
  for (const [scope] of scopesOf(diagram)) {
    for (const node of withLoneToken(scope)) {
      const problem = `its startQuantity is ${node.startQuantity}, but no more than one token can reach it`;
      report(node, 'error', `${problem}. Set it to 1, or split the flow before it.`);
    }
    const joins = scope.nodes.filter(isParallelJoin);
    if (joins.length === 0) continue;
    const fed = flowsThatGetTokens(scope);
    const tree = dominatorTree<Vertex>(scope, successors, multipliesTokens);
    for (const join of joins) {
      const starved = join.incoming.filter((flow) => !fed.has(flow));
      if (starved.length === join.incoming.length) continue;
      const problem =
        starved.length > 0
          ? `none can come along ${listOf(starved.map(({ id }) => id))} before it has fired`
          : exclusion(tree.get(join)!.before);
      if (problem === undefined) continue;
      const advice = 'Merge with an exclusive or inclusive gateway instead.';
      report(join, 'error', `it waits for a token on each flow, but ${problem}. ${advice}`);
    }
  }
};

/** The activities with a start quantity before which nothing makes more tokens of one. */
function withLoneToken(scope: Scope): Node[] {
  const counting = scope.nodes.filter((node) => node.startQuantity > 1 && isJoin(node));
  if (counting.length === 0) return [];
  const multiplying = [scope, ...scope.nodes].filter(multipliesTokens);
  const fed = new Set(flood<Vertex>(multiplying.flatMap(successors), successors));
  return counting.filter((node) => !fed.has(node));
}

/** The flows that some choice of branches brings a token to. A parallel join lets none on until all its flows have one. */
function flowsThatGetTokens(scope: Scope): Set<Flow> {
  const fed = new Set<Flow>();
  const arrivals = new Map<Node, number>();
  const opens = (flow: Flow): boolean => {
    const { target } = flow;
    fed.add(flow);
    arrivals.set(target, (arrivals.get(target) ?? 0) + 1);
    return !isParallelJoin(target) || arrivals.get(target) === target.incoming.length;
  };
  flood(beginningsOf(scope), ({ outgoing, boundaries }) => [
    ...outgoing.filter(opens).map(({ target }) => target),
    ...boundaries,
  ]);
  return fed;
}

type Vertex = Scope | Node | Flow;

function successors(vertex: Vertex): readonly Vertex[] {
  if ('starts' in vertex) return beginningsOf(vertex);
  return 'target' in vertex ? [vertex.target] : [...vertex.outgoing, ...vertex.boundaries];
}

function multipliesTokens(vertex: Vertex): boolean {
  if ('starts' in vertex) return vertex.starts.length === 0;
  if ('target' in vertex || vertex.type === 'exclusive' || vertex.type === 'eventBasedGateway') return false;
  if (vertex.completionQuantity > 1) return true;
  return vertex.outgoing.length > 1 || vertex.boundaries.some(({ interrupting }) => !interrupting);
}

/** Names two of a join's flows that never both get a token: their paths part at a choice, and no split lies on either. */
function exclusion(flows: readonly Dominated<Vertex>[]): string | undefined {
  for (let index = 1; index < flows.length; index++) {
    const pair = [flows[index]!, flows[index - 1]!] as const;
    const passed: Dominated<Vertex>[] = [];
    const parting = climb(...pair, (place) => passed.push(place));
    const ways = passed.filter(({ dominator }) => dominator === parting);
    if (ways.length < 2 || multipliesTokens(parting.vertex) || ways.some((way) => way.isPastMark)) continue;
    const ids = listOf(pair.map(({ vertex }) => (vertex as Flow).id).sort());
    return 'id' in parting.vertex
      ? `a token at ${parting.vertex.id} reaches ${ids}, never both`
      : `a run begins at one start event, and reaches ${ids}, never both`;
  }
  return undefined;
}
