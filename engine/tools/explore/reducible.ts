import { partsOf } from '../../model/event-parts.ts';
import { eventStartsOf, nodesIn, targetsOf } from '../../model/graph.ts';
import { assignmentExpressionsOf } from '../../model/mappings.ts';
import type { Flow, Node, Process } from '../../model/model.ts';
import { catchesMessage, choosesFlows, isJoin } from '../../model/traits.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { flood } from '../../values/flood.ts';

/**
 * Whether a timer that does not interrupt multiplies the states, and no diagram can tell the time: no date, no cron,
 * no computed timer and no FEEL that reads the clock.
 */
export function mayIgnoreTimes({ processes, definitions }: Deployment): boolean {
  const timers = nodesIn(processes).flatMap((node) =>
    partsOf(node).flatMap(({ event }) => (event?.type === 'timer' ? [{ node, ...event }] : [])),
  );
  return (
    timers.some(
      ({ node }) => !node.interrupting && (node.type === 'boundary' || node.parent?.isEventSubProcess),
    ) &&
    timers.every(
      ({ time }) => time === undefined || (!time.isFeel && /^\s*(R\d*\/)?P[^/]*$/i.test(time.text)),
    ) &&
    ![...definitions.sources.values()].some(({ text }) => /\b(now|today)\s*\(/.test(text))
  );
}

/**
 * The nodes and flows of each idle reminder: a boundary timer at the top level of the explored process that does not
 * interrupt, and whose path has only plain ends and tasks without code or schema.
 */
export function idleReminders(deployment: Deployment): (Node | Flow)[][] {
  const process = deployment.processes[0]!;
  if (canNoticeDelay(process)) return [];
  return process.scope.nodes
    .filter(
      ({ type, event, interrupting }) => type === 'boundary' && event?.type === 'timer' && !interrupting,
    )
    .flatMap((timer) => {
      const nodes = flood([timer], targetsOf);
      const isIdle = nodes.every(
        (node) =>
          node.incoming.length === Number(node !== timer) &&
          (node === timer || ((node.type === 'task' || node.type === 'end') && !node.event)) &&
          doesNothing(deployment, node),
      );
      return isIdle ? [nodes.flatMap((node) => [node, ...node.outgoing])] : [];
    });
}

/** Whether something could happen because the process is still running, or because a task has brought data. */
function canNoticeDelay({ scope, nodes }: Process): boolean {
  return (
    eventStartsOf(scope).some(({ event }) => event?.type !== 'error') ||
    [...nodes.values()].some(
      (node) =>
        node.recipients.length > 0 || partsOf(node).some(({ event }) => event?.type === 'conditional'),
    )
  );
}

function doesNothing(deployment: Deployment, node: Node): boolean {
  const { loop, mappings, script, decision, outcomes, boundaries, preconditions } = node;
  return (
    !(loop ?? mappings ?? script ?? decision ?? outcomes) &&
    assignmentExpressionsOf(node).length === 0 &&
    boundaries.length + preconditions.length === 0 &&
    node.completionQuantity === 1 &&
    !isJoin(node) &&
    !choosesFlows(node) &&
    !catchesMessage(node) &&
    (['handler', 'judge', 'input'] as const).every((slot) => !deployment.isBound(node, slot)) &&
    (['outputs', 'records'] as const).every((group) => deployment.schemaOf(node, group) === undefined)
  );
}
