import type { Caller } from '../api/run.ts';

const mostCallers = 5;

/** A message about a step, and under it the nearest of the calls that led there. `callers` has the outermost first. */
export function withCallChain(
  message: string,
  callers: readonly Pick<Caller, 'process' | 'element'>[],
): string {
  const nearest = callers.slice(-mostCallers).toReversed();
  return [message, ...nearest.map(({ process, element }) => `called from ${process} ${element}`)].join(
    '\n  ',
  );
}
