import { counted } from '../../values/wording.ts';
import type { Exploration, PathFinding } from './exploration.ts';

const headings: Readonly<Record<PathFinding['kind'], string>> = {
  stuck: 'The run gets stuck',
  endless: 'The run cannot end',
  incident: 'A step goes wrong',
  record: 'A record does not conform',
  invariant: 'An invariant is broken',
  unreached: 'A step is never reached',
};

/** `way` says how to get there. */
export function describeFinding({ kind, message, moves }: PathFinding, way: string | undefined): string {
  const after = moves ? `, after ${counted(moves.length, 'move')}` : '';
  return [`${headings[kind]}${after}:`, ...message.split('\n'), ...(moves && way ? [way] : [])].join('\n  ');
}

export function summarizeExploration({
  process,
  states,
  isComplete,
  ends,
  findings,
  gaps,
  notes,
  coverage,
}: Exploration): string {
  const missed = coverage.processes.flatMap(({ process: id, steps, flows }) => {
    const { reached = [] } = steps;
    const unreached = steps.missed.filter((step) => !reached.includes(step));
    const ids = unreached.length > 0 ? unreached : flows.missed;
    return [
      ...(ids.length > 0 ? [`Never reached in ${id}: ${ids.join(', ')}`] : []),
      ...(reached.length > 0 ? [`Reached in ${id}, but never passed: ${reached.join(', ')}`] : []),
    ];
  });
  const reached = ends.map(({ end, error }) =>
    error === undefined ? (end ?? 'an end with no event') : `the uncaught error ${error}`,
  );
  const count = findings.length === 0 ? 'no findings' : counted(findings.length, 'finding');
  return [
    ...notes,
    `Ends reached: ${reached.join(', ') || 'none'}`,
    ...(missed.length > 0 ? missed : ['Every step and flow was reached.']),
    ...gaps.map((gap) => `Cut short: ${gap}`),
    `${process}: ${counted(states, 'state')}, ${isComplete ? 'explored to the bottom' : 'not explored to the bottom'}, ${count}.`,
  ].join('\n');
}
