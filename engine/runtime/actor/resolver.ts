import type { Resolution } from '../../api/entry.ts';
import type { Request } from '../../machine/state.ts';
import { drawnNode } from '../../model/event-parts.ts';
import type { Binding, Deployment } from '../deployment/deployment.ts';
import { awaitsSchemaCode } from './acceptance.ts';
import { purposes, type Unbound } from './purposes.ts';

/** Who resolves a request: a function that the user has bound, or else whoever its purpose falls to. */
export type Resolver = Binding | Unbound;

/** Leaves a step of the engine's to a worker that has its schema's code, as one is left to a worker with its handler. */
const anotherWorker: Binding = { slot: 'handler', call: undefined, guards: [], isBundled: false };

export function resolverOf(deployment: Deployment, request: Request): Resolver {
  if (request.question) return 'outside';
  const { slot, unbound } = purposes[request.purpose];
  const binding = slot && deployment.binding(request.node, slot);
  if (binding === undefined) {
    const resolver = unbound(deployment, request);
    const isLeft = resolver === 'engine' && !request.incident && awaitsSchemaCode(deployment, request);
    return isLeft ? anotherWorker : resolver;
  }
  // The judge of an ad-hoc sub-process is there to choose its steps, and does not displace its FEEL.
  const yields = slot === 'judge' && drawnNode(request.node).body?.chooser !== undefined;
  return yields && unbound(deployment, request) === 'engine' ? 'engine' : binding;
}

/** Whether a handler, a judge or the engine is to act on it. */
export function isWork(resolver: Resolver): resolver is Binding | 'engine' {
  return resolver === 'engine' || typeof resolver === 'object';
}

/** Resolves a request that falls to the engine, or throws the reason why it cannot. */
export function compute(deployment: Deployment, request: Request, now: number): Resolution {
  return purposes[request.purpose].compute?.(deployment, request, now) ?? {};
}
