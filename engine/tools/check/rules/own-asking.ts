import { nodesIn } from '../../../model/graph.ts';
import type { Rule } from '../analysis/rule.ts';

/**
 * A task that asks somebody instead of calling the discussion. It goes by names in English, such as "Ask …" or
 * "Confirm with …".
 *
 * Such a task has none of the rules of the bundled process: no follow-up, no record.
 */
export const ownAsking: Rule = ({ diagram, loaded: { bundles }, report }) => {
  for (const node of nodesIn(diagram.processes)) {
    if (node.type !== 'task' || bundles.has(node.process.id)) continue;
    for (const { process, usage } of bundles.values()) {
      if (!usage?.isRedrawnBy(node)) continue;
      report(node, 'warning', `it draws its own asking. Make it a call activity that calls ${process}.`);
    }
  }
};
