import type { Node, Process, Scope } from './model.ts';
import { entriesOf } from './traits.ts';

/** With those inside sub-processes. */
export function nodesIn(processes: Iterable<Process>): Node[] {
  return [...processes].flatMap(({ nodes }) => [...nodes.values()]);
}

/** Where a scope's first tokens can be put: its start events, or else the nodes that nothing leads to. */
export function beginningsOf(scope: Scope): readonly Node[] {
  return scope.starts.length > 0 ? scope.starts : entriesOf(scope);
}

/** The start event of each of a scope's event sub-processes. */
export function eventStartsOf({ eventSubProcesses }: Scope): Node[] {
  return eventSubProcesses.map(({ body }) => body!.starts[0]!);
}

export function targetsOf({ outgoing }: Node): Node[] {
  return outgoing.map(({ target }) => target);
}

/** Where a token at this node can be next: along a flow, or at a boundary event. */
export function successorsOf(node: Node): Node[] {
  return [...targetsOf(node), ...node.boundaries];
}
