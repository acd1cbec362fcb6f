import type { Resolution } from '../../api/entry.ts';
import type { Request } from '../../machine/state.ts';
import { drawnNode } from '../../model/event-parts.ts';
import type { Binding, Deployment } from '../deployment/deployment.ts';
import { purposes, type Unbound } from './purposes.ts';

/** Who resolves a request: a function that the user has bound, or else whoever its purpose falls to. */
export type Resolver = Binding | Unbound;

export function resolverOf(deployment: Deployment, request: Request): Resolver {
  if (request.question) return 'outside';
  const { slot, unbound } = purposes[request.purpose];
  const binding = slot && deployment.binding(request.node, slot);
  if (binding === undefined) return unbound(deployment, request);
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
