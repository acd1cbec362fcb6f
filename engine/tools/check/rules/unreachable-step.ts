import type { Node } from '../../../model/model.ts';
import { listOf } from '../../../values/wording.ts';
import { beginningsOf, flood } from '../analysis/paths.ts';
import { scopesOf, type Rule } from '../analysis/rule.ts';

function after({ outgoing, boundaries, compensation }: Node): Node[] {
  return [...outgoing.map(({ target }) => target), ...boundaries, ...(compensation ? [compensation] : [])];
}

/** Reports only the first step of each part that is cut off, so that one missing flow is one finding. */
export const unreachableStep: Rule = ({ diagram, report }) => {
  for (const [scope] of scopesOf(diagram)) {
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
