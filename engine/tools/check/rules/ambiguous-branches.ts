import { activitiesAt } from '../../../model/activities.ts';
import { flowsInQuestion } from '../../../model/branches.ts';
import { nodesIn } from '../../../model/graph.ts';
import type { Flow } from '../../../model/model.ts';
import { choosesFlows } from '../../../model/traits.ts';
import { hasOnlyFeel } from '../../../runtime/actor/expressions.ts';
import { findBranch } from '../../../values/branch.ts';
import { groupBy } from '../../../values/collections.ts';
import { foldName, listOf, show } from '../../../values/wording.ts';
import { slotsOf, type Rule } from '../analysis/rule.ts';

const idsOf = (parts: readonly { readonly id: string }[]): string =>
  listOf(
    parts.map(({ id }) => id),
    'and',
  );

/** Groups of flows that share a key, other than the empty one. */
function alike(flows: readonly Flow[], keyOf: (flow: Flow) => string): Flow[][] {
  return [...groupBy(flows, keyOf)].flatMap(([key, group]) =>
    key !== '' && group.length > 1 ? [group] : [],
  );
}

/**
 * Branches that cannot be told apart. They have the same name or condition, or neither, or one has another's id for
 * a name.
 */
export const ambiguousBranches: Rule = ({ diagram, loaded, report }) => {
  for (const node of nodesIn(diagram.processes)) {
    const steps = node.body?.chooser ? activitiesAt(node.body.chooser) : [];
    const unclear = steps.filter((step) =>
      [step.name, step.id].some((name) => findBranch(steps, name) !== step),
    );
    if (unclear.length === 0) continue;
    report(
      node,
      'warning',
      `the name or id of ${idsOf(unclear)} also stands for another step. Give each a name of its own.`,
    );
  }
  for (const node of nodesIn(diagram.processes).filter(choosesFlows)) {
    const flows = flowsInQuestion(node);
    const warn = (message: string): void => report(node, 'warning', message);
    const isJudged = slotsOf(loaded, node).judge !== undefined;

    for (const group of alike(flows, ({ name }) => foldName(name))) {
      warn(`the flows ${idsOf(group)} are each named ${show(group[0]!.name)}. Give each a name of its own.`);
    }
    if (node.type === 'exclusive' && !isJudged) {
      for (const group of alike(flows, ({ condition }) => condition?.text.replace(/\s+/g, ' ') ?? '')) {
        warn(`the flows ${idsOf(group)} have the same condition, so only the first can be taken.`);
      }
    }
    // A name wins over an id, so such a choice would quietly take the wrong flow.
    const byId = new Map(flows.flatMap((flow) => [flow.id, flow.target.id].map((id) => [id, flow] as const)));
    for (const { id, name, target } of flows) {
      const other = byId.get(name);
      if (other === undefined || other.target === target) continue;
      warn(
        `the flow ${show(id)} is named ${show(name)}, which also stands for ${show(other.id)}. Rename it.`,
      );
    }
    const blank = flows.filter(({ name, condition, isDefault }) => name === '' && !condition && !isDefault);
    if (blank.length > 1 && !isJudged && !hasOnlyFeel(node)) {
      warn(`the flows ${idsOf(blank)} have no name and no condition. Name each by the answer that takes it.`);
    }
  }
};
