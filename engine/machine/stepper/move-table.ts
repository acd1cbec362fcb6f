import type { Flow, Node, Process } from '../../model/model.ts';
import type { Passage, TokenEngine } from './token-engine.ts';

/** Every move of a process. A node's list has one for each subset of its flows, and last the one with no choice. */
export type MoveTable = ReadonlyMap<Node, readonly Passage[]>;

/** The tables that the build has had bpmn-engine compute. */
export const moveTables = new WeakMap<Process, MoveTable>();

type Mover = Pick<TokenEngine, 'move'>;

/** The table doubles with each flow that leaves a node, so this is only for the bundled diagrams. */
export function tabulate(process: Process, engine: Mover): MoveTable {
  const movesFrom = (node: Node): Passage[] => {
    const subsets = Array.from({ length: 2 ** node.outgoing.length }, (_, bits) =>
      node.outgoing.filter((_flow, at) => (bits >> at) & 1),
    );
    return [...subsets, undefined].map((flows) => engine.move(node, flows));
  };
  const left = [...process.nodes.values()].filter(({ outgoing }) => outgoing.length > 0);
  return new Map(left.map((node) => [node, movesFrom(node)]));
}

export function lookingUp(table: MoveTable): Mover {
  const indexOf = ({ outgoing }: Node, flows: readonly Flow[]): number =>
    outgoing.reduce((bits, flow, at) => (flows.includes(flow) ? bits | (1 << at) : bits), 0);
  return { move: (node, flows) => table.get(node)!.at(flows ? indexOf(node, flows) : -1)! };
}
