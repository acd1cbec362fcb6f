import { faultAt, type Fault } from '../../model/faults.ts';
import type { Node, Process } from '../../model/model.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';

/** A copy of the discussion may have been edited. The adapter follows one token through tasks and gateways. */
export function unsupportedIn(process: Process, deployment: Deployment): Fault[] {
  return [...process.nodes.values()].flatMap((node) => {
    const found = unsupportedAt(node, deployment);
    if (found === undefined) return [];
    const message = `engineOptions cannot run ${found} in the discussion. Use createParley for this diagram.`;
    return faultAt(node, 'UNSUPPORTED_ELEMENT', message);
  });
}

function unsupportedAt(node: Node, deployment: Deployment): string | undefined {
  const { type, tag, incoming, outgoing } = node;
  if (!['start', 'task', 'exclusive', 'end'].includes(type)) return `this ${tag}`;
  if (node.event) return `a ${node.event.type} event`;
  if (node.loop) return 'a loop marker';
  if (node.startQuantity !== 1 || node.completionQuantity !== 1) return 'a quantity of tokens';
  if (type === 'start' && node.scope.starts.length > 1) return 'several start events';
  // bpmn-engine begins at every such node.
  if (type !== 'start' && incoming.length === 0) return 'a step that nothing leads to';
  if (type === 'start' && incoming.length > 0) return 'a flow into the start event';
  if (type !== 'end' && outgoing.length === 0) return 'a step that leads nowhere';
  if (type !== 'exclusive' && outgoing.length > 1) return 'several flows out of one step';
  if (node.decision) return undefined;
  if (type === 'task' && !node.script && !deployment.isBound(node, 'handler'))
    return 'a task with no handler';
  const isDecided = deployment.isBound(node, 'judge') || outgoing.some(({ condition }) => condition?.isFeel);
  return outgoing.length > 1 && !isDecided ? 'a gateway with no judge' : undefined;
}
