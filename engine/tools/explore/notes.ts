import type { Program } from '../../runtime/deployment/deployment.ts';
import type { Node } from '../../model/model.ts';
import { listOf } from '../../values/wording.ts';
import type { Guesser } from './input-generator.ts';
import type { Walker } from './walker.ts';

/** Which steps really ran, and what was made up or assumed. */
export function notesOn(
  program: Program,
  guesser: Guesser,
  { checks }: Walker,
  leavesOut: boolean,
): string[] {
  const isComputed = (node: Node): boolean =>
    program.decision(node) !== undefined ||
    (node.type !== 'task' && node.outgoing.some(({ condition }) => condition));
  const having = (isBound: boolean): string[] =>
    program.processes
      .filter(({ nodes }) =>
        [...nodes.values()].some(
          (node) =>
            !guesser.stoodIn.has(node.id) &&
            (isBound || !isComputed(node)) &&
            ['task', 'exclusive', 'inclusive'].includes(node.type) &&
            node.outgoing.length > Number(node.type !== 'task') &&
            (program.isBound(node, 'handler') || program.isBound(node, 'judge')) === isBound,
        ),
      )
      .map(({ id }) => id);
  const files = [...checks].flatMap((node) =>
    [...node.process.preconditions, ...node.preconditions].flatMap(({ file }) => file ?? []),
  );
  const notes: [readonly string[], string][] = [
    [having(true), 'The real handlers and judges ran in'],
    [having(false), 'Steps with no code were given every outcome that is drawn, in'],
    [[...guesser.fed], 'Example input was made up for'],
    [[...guesser.stoodIn], 'Example results stood in for'],
    [[...guesser.names], 'Values were made up for'],
    [[...new Set(files)], 'These files were taken to exist, and a moves file needs them:'],
  ];
  return [
    ...notes.flatMap(([names, sentence]) =>
      names.length > 0 ? [`${sentence} ${listOf(names, 'and')}.`] : [],
    ),
    ...(leavesOut ? ['Handlers and judges that are not marked pure did not run.'] : []),
  ];
}
