import type { Node } from '../../model/model.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { listOf } from '../../values/wording.ts';
import type { PathRunner } from './path-runner.ts';

/** Which steps really ran, and what was made up or assumed. */
export function assumptionsOf(
  deployment: Deployment,
  { checks, generator }: PathRunner,
  leavesOut: boolean,
): string[] {
  const isComputed = (node: Node): boolean =>
    (node.script ?? deployment.decision(node)) !== undefined ||
    (node.type !== 'task' && node.outgoing.some(({ condition }) => condition));
  const having = (isBound: boolean): string[] =>
    deployment.processes
      .filter(({ nodes }) =>
        [...nodes.values()].some(
          (node) =>
            !generator.stoodIn.has(node.id) &&
            (isBound || !isComputed(node)) &&
            ['task', 'exclusive', 'inclusive'].includes(node.type) &&
            node.outgoing.length > Number(node.type !== 'task') &&
            (deployment.isBound(node, 'handler') || deployment.isBound(node, 'judge')) === isBound,
        ),
      )
      .map(({ id }) => id);
  const files = [...checks].flatMap((node) =>
    [...node.process.preconditions, ...node.preconditions].flatMap(({ file }) => file ?? []),
  );
  const notes: [readonly string[], string][] = [
    [having(true), 'The real handlers and judges ran in'],
    [having(false), 'Steps with no code were given every outcome that is drawn, in'],
    [[...generator.fed], 'Example input was made up for'],
    [[...generator.stoodIn], 'Example results stood in for'],
    [[...generator.names], 'Values were made up for'],
    [[...new Set(files)], 'These files were taken to exist, and a moves file needs them:'],
  ];
  return [
    ...notes.flatMap(([names, sentence]) =>
      names.length > 0 ? [`${sentence} ${listOf(names, 'and')}.`] : [],
    ),
    ...(leavesOut ? ['Handlers and judges that are not marked pure did not run.'] : []),
  ];
}
