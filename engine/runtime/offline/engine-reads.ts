import { isAboutAddress } from '../../journal/request-id.ts';
import { visibleTo } from '../../machine/loop-names.ts';
import { purposeTraits } from '../../machine/purposes.ts';
import type { Request } from '../../machine/state.ts';
import { latestData } from '../../machine/variables.ts';
import type { Decision } from '../../model/dmn/dmn.ts';
import type { Expression, Source } from '../../model/model.ts';
import { addressExpressionsOf } from '../../model/traits.ts';
import type { JsonObject } from '../../values/json.ts';
import { expressionOf } from '../actor/expressions.ts';
import { computesData, dataForMappings, sourcesAt } from '../actor/mapped.ts';
import type { Deployment } from '../deployment/deployment.ts';

/** What the engine evaluates to resolve a request. A mapping that is in FEEL is given as its expression. */
export function evaluatedAt(deployment: Deployment, request: Request): (Expression | Source | Decision)[] {
  const { node, purpose } = request;
  if (computesData(request))
    return sourcesAt(request).map((source) => (source.type === 'feel' ? source.expression : source));
  if (isAboutAddress(purpose)) return addressExpressionsOf(node);
  // A task's decision is its work, and does not choose its flows.
  const decision = purpose === (node.type === 'task' ? 'task' : 'choice') && deployment.decision(node);
  if (decision) return [decision];
  if (purpose === 'choice') return node.outgoing.flatMap(({ condition }) => condition ?? []);
  if (['task', 'call', 'record', 'check', 'recall', 'resume'].includes(purpose)) return [];
  return [expressionOf(request) ?? []].flat();
}

/** The data on which it evaluates that. */
export function dataReadAt(request: Request): JsonObject {
  if (computesData(request)) return dataForMappings(request);
  return visibleTo(request, purposeTraits[request.purpose].watchesData ? latestData(request) : request.data);
}
