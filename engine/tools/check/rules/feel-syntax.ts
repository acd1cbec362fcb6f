import { partsOf } from '../../../model/event-parts.ts';
import { feelSyntaxProblem } from '../../../model/feel/feel.ts';
import { nodesIn } from '../../../model/graph.ts';
import { dataExpressionsOf } from '../../../model/mappings.ts';
import type { Expression, Flow, Node } from '../../../model/model.ts';
import { addressExpressionsOf } from '../../../model/traits.ts';
import { slotsOf, type Rule } from '../analysis/rule.ts';

/**
 * FEEL that does not parse, or that calls an unknown function.
 *
 * Text that a handler, a judge or a binding of items stands in for is never evaluated, and may be prose.
 */
export const feelSyntax: Rule = ({ diagram, loaded, report }) => {
  const parse = (place: Node | Flow, expression: Expression | undefined): void => {
    const problem = expression?.isFeel ? feelSyntaxProblem(expression.text) : undefined;
    if (problem !== undefined) report(place, 'error', problem);
  };
  for (const node of nodesIn(diagram.processes)) {
    const { loop } = node;
    const events = partsOf(node).map(({ event }) => event);
    const { handler, judge, items } = slotsOf(loaded, node);
    const replaced = handler ? (node.script?.expression ?? node.call?.callee) : undefined;
    for (const expression of dataExpressionsOf(node)) if (expression !== replaced) parse(node, expression);
    for (const expression of addressExpressionsOf(node)) parse(node, expression);
    for (const event of events) if (event?.type === 'timer') parse(node, event.time);
    if (loop?.type === 'multi' && !items) parse(node, loop.items);
    if (judge && !node.body?.chooser) continue;
    if (loop) parse(node, loop.type === 'multi' ? loop.completion : loop.condition);
    for (const event of events) if (event?.type === 'conditional') parse(node, event.condition);
    for (const flow of node.outgoing) parse(flow, flow.condition);
  }
};
