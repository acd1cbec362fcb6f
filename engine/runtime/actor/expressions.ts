import { visibleTo } from '../../machine/loop-names.ts';
import type { Request } from '../../machine/state.ts';
import { flowsInQuestion } from '../../model/branches.ts';
import type { Expression, Node } from '../../model/model.ts';
import { own } from '../../values/json.ts';
import type { Deployment } from '../deployment/deployment.ts';

/** The diagram's own text for what a request asks. */
export function expressionOf({ purpose, node: { loop, event, adHoc } }: Request): Expression | undefined {
  if (adHoc) return purpose === 'activities' ? adHoc.firstChoice : adHoc.completion;
  if (loop?.type === 'standard') return loop.condition;
  if (loop) return purpose === 'items' ? loop.items : loop.completion;
  return event?.type === 'conditional' ? event.condition : event?.type === 'timer' ? event.time : undefined;
}

/** What a gateway's decision table reads, if it has one. */
export function factsOf(deployment: Deployment, { node, purpose }: Request): readonly string[] | undefined {
  return purpose === 'choice' && node.type !== 'task' ? deployment.decision(node)?.facts : undefined;
}

/** Whether the engine can choose the flows: by FEEL, or by a decision table whose facts are all in the data. */
export function isComputable(deployment: Deployment, request: Request): boolean {
  const facts = factsOf(deployment, request);
  if (facts === undefined) return hasOnlyFeel(request.node);
  const data = visibleTo(request);
  return facts.every((name) => own(data, name) !== undefined);
}

/** Whether FEEL alone chooses its flows. At an exclusive gateway, at most one flow may lack a condition. */
export function hasOnlyFeel(node: Node): boolean {
  // The conditions do not stand in for a gateway's decision that is missing.
  if (node.decision && node.type !== 'task') return false;
  const flows = flowsInQuestion(node);
  const conditions = flows.flatMap(({ condition }) => condition ?? []);
  const isDecidable = node.type !== 'exclusive' || flows.length - conditions.length <= 1;
  return conditions.length > 0 && isDecidable && conditions.every(({ isFeel }) => isFeel);
}
