import type { Flow, Node } from '../../model/model.ts';
import { passesThrough } from '../../model/traits.ts';

/** All of the graph that bpmn-engine can come across in one move. */
export interface Surroundings {
  /** Equal for two moves if they differ only in their ids. */
  readonly shape: string;
  /** In an order that depends only on the shape. */
  readonly flows: readonly Flow[];
}

/** Past this many nodes in one move, tokens rest. Changing it changes the order in which requests open. */
export const mostNodesPassed = 200;

/** Larger surroundings are seldom drawn twice, and describing them could cost more than the move. */
const mostFlows = 1_000;

/** For a token that leaves `start`, along `chosen` if that is given. None if they are too large. */
export function surroundingsOf(start: Node, chosen: readonly Flow[] | undefined): Surroundings | undefined {
  const flows: Flow[] = [];
  const numbers = new Map([[start, 0]]);
  const depths = new Map([[start, 0]]);
  let shape = '';
  for (const [node, depth] of depths) {
    if (flows.length + node.outgoing.length > mostFlows) return undefined;
    shape += `;${numbers.get(node)} ${engineType(node)}`;
    for (const flow of node.outgoing) {
      const { target } = flow;
      if (!numbers.has(target)) {
        numbers.set(target, numbers.size);
        if (passesThrough(target) && depth < mostNodesPassed) depths.set(target, depth + 1);
      }
      shape += ` ${numbers.get(target)}`;
      flows.push(flow);
    }
  }
  const isChosen = new Set(chosen);
  if (chosen) shape += `:${start.outgoing.map((flow) => Number(isChosen.has(flow))).join('')}`;
  return { shape, flows };
}

/** What tokens pass straight through keeps bpmn-engine's own behaviour; every place of rest is a `Task`. */
export function engineType(node: Node): string {
  if (!passesThrough(node)) return 'bpmn:Task';
  if (node.type === 'parallel' || node.type === 'inclusive') return 'bpmn:ParallelGateway';
  return node.type === 'exclusive' ? 'bpmn:ExclusiveGateway' : 'bpmn:IntermediateThrowEvent';
}
