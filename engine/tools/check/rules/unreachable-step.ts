import { beginningsOf, nodesIn, successorsOf } from '../../../model/graph.ts';
import type { Node, Process } from '../../../model/model.ts';
import { compensationIn } from '../../../model/traits.ts';
import type { Definitions } from '../../../runtime/deployment/definitions.ts';
import { flood } from '../../../values/flood.ts';
import { listOf } from '../../../values/wording.ts';
import { scopesOf, type Rule } from '../analysis/rule.ts';

function after(node: Node): Node[] {
  return [...successorsOf(node), ...(node.compensation ? [node.compensation] : [])];
}

function canBeCompensated(owner: Process | Node, { processes }: Definitions): boolean {
  if ('type' in owner) return !owner.isEventSubProcess && !owner.isForCompensation;
  const mayCall = ({ callee, call }: Node): boolean => callee === owner.id || call?.callee !== undefined;
  return nodesIn(processes.values()).some(mayCall);
}

/**
 * Steps that no path from a start reaches, or a compensation event sub-process that no throw reaches.
 *
 * It reports only the first step of each part that is cut off, so that one missing flow is one finding.
 */
export const unreachableStep: Rule = ({ diagram, loaded, report }) => {
  for (const [scope, owner] of scopesOf(diagram)) {
    const compensation = compensationIn(scope);
    if (compensation && !canBeCompensated(owner, loaded.definitions)) {
      const problem = `it compensates ${owner.id} once that has completed, and no throw can reach that`;
      report(compensation, 'warning', `${problem}. Move it into a sub-process, and throw from outside that.`);
    }
    const seen = new Set<Node>();
    flood([...beginningsOf(scope), ...scope.eventSubProcesses], after, seen);
    // A compensation boundary event is never reached by a token. Its handler is reached from its host.
    const steps = scope.nodes.filter(({ type }) => type !== 'boundary');
    const heads = steps.filter((node) => node.incoming.length === 0 && !node.isForCompensation);
    for (const head of [...heads, ...steps]) {
      const [first, ...behind] = flood([head], after, seen);
      if (first === undefined) continue;
      const others = behind.length === 0 ? '' : `, or ${listOf(behind.map(({ id }) => id))} after it`;
      const link = head.isForCompensation ? 'an association from a compensation event' : 'a flow';
      report(head, 'warning', `no path from a start reaches it${others}. Draw ${link} to it, or remove it.`);
    }
  }
};
