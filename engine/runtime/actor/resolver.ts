import { visibleTo } from '../../machine/loop-names.ts';
import type { Request } from '../../machine/state.ts';
import { flowsInQuestion } from '../../model/branches.ts';
import type { Expression, Node } from '../../model/model.ts';
import { own } from '../../values/json.ts';
import type { Binding, Deployment } from '../deployment/deployment.ts';

/** Who resolves a request. `watch` is the engine too, once the data is right. */
export type Resolver = Binding | 'engine' | 'watch' | 'clock' | 'outside';

export function resolverOf(deployment: Deployment, request: Request): Resolver {
  const { node } = request;
  if (request.question) return 'outside';
  switch (request.purpose) {
    case 'task':
      return deployment.binding(node, 'handler') ?? (deployment.decision(node) ? 'engine' : 'outside');
    case 'record':
      return deployment.binding(node, 'handler') ?? 'engine';
    case 'call':
      return deployment.binding(node, 'input') ?? 'engine';
    case 'choice':
      return deployment.binding(node, 'judge') ?? (isComputed(deployment, request) ? 'engine' : 'outside');
    case 'items':
      return deployment.binding(node, 'items') ?? (expressionOf(request)?.isFeel ? 'engine' : 'outside');
    case 'repeat':
    case 'enough':
      return deployment.binding(node, 'judge') ?? (expressionOf(request)?.isFeel ? 'engine' : 'outside');
    case 'condition':
      return deployment.binding(node, 'judge') ?? (expressionOf(request)?.isFeel ? 'watch' : 'outside');
    case 'rearm':
      return 'watch';
    case 'timer':
      return request.due === undefined ? 'outside' : 'clock';
    case 'message':
    case 'signal':
      return 'outside';
    case 'schedule':
    case 'check':
    case 'resume':
      return 'engine';
  }
}

/** Whether a handler, a judge or the engine is to act on it. */
export function isWork(resolver: Resolver): resolver is Binding | 'engine' {
  return resolver === 'engine' || typeof resolver === 'object';
}

/** The diagram's own text for what a request asks. */
export function expressionOf({ purpose, node: { loop, event } }: Request): Expression | undefined {
  if (loop?.type === 'standard') return loop.condition;
  if (loop) return purpose === 'items' ? loop.items : loop.completion;
  return event?.type === 'conditional' ? event.condition : event?.type === 'timer' ? event.time : undefined;
}

/** What a gateway's decision table reads, if it has one. */
export function factsOf(deployment: Deployment, { node, purpose }: Request): readonly string[] | undefined {
  return purpose === 'choice' && node.type !== 'task' ? deployment.decision(node)?.facts : undefined;
}

function isComputed(deployment: Deployment, request: Request): boolean {
  const facts = factsOf(deployment, request);
  if (facts === undefined) return hasOnlyFeel(request.node);
  const data = visibleTo(request);
  return facts.every((name) => own(data, name) !== undefined);
}

/** An exclusive gateway can have one flow for "otherwise"; between two, nothing in the diagram chooses. */
export function hasOnlyFeel(node: Node): boolean {
  const flows = flowsInQuestion(node);
  const conditions = flows.flatMap(({ condition }) => condition ?? []);
  const isDecidable = node.type !== 'exclusive' || flows.length - conditions.length <= 1;
  return conditions.length > 0 && isDecidable && conditions.every(({ isFeel }) => isFeel);
}
