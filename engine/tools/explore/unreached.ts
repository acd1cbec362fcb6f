import { placeOf } from '../../model/faults.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import type { LoadedDefinitions } from '../../runtime/deployment/loaded-definitions.ts';
import type { PathFinding } from './exploration.ts';
import type { PathRunner } from './path-runner.ts';

/** The first step of each stretch that no path reaches. A bundled process need not be used in full. */
export function unreachedIn(
  { processes }: Deployment,
  { supplied, bundles }: LoadedDefinitions,
  { coverageTracker }: PathRunner,
): PathFinding[] {
  return processes
    .filter(({ id }, at) => supplied.has(id) && (at === 0 || !bundles.has(id)))
    .flatMap(({ nodes }, at) => {
      const missed = [...nodes.values()].filter(
        (node) => !coverageTracker.hasReached(node) && (at === 0 || node.type !== 'start' || node.parent),
      );
      const firsts = missed.filter(
        ({ incoming, parent }) =>
          !missed.includes(parent!) &&
          (incoming.length === 0 || incoming.some(({ source }) => !missed.includes(source))),
      );
      return firsts.length > 0 ? firsts : missed.slice(0, 1);
    })
    .map((node) => ({
      kind: 'unreached',
      process: node.process.id,
      element: node.id,
      message: `${placeOf(node)}: no path reaches it.`,
    }));
}
