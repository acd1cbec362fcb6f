import { placeOf } from '../../model/faults.ts';
import type { Event } from '../../model/model.ts';
import { show } from '../../values/wording.ts';
import type { EventBehaviour, ExecutionContext } from '../execution-context.ts';
import type { Token } from '../state.ts';
import { propagate, thrownAt, type Thrown } from './propagation.ts';

/**
 * It travels outwards through sub-processes and calls to the nearest event that catches it. There, one that names
 * its code comes before one that catches all. An error without a code goes by its name. If nothing catches it, the
 * run fails.
 *
 * There is no `arm`: what catches an error is looked for when one is thrown.
 */
export const errorEvent: EventBehaviour<Event & { type: 'error' | 'escalation' }> = {
  throw: (execution, token, event) => throwError(execution, token, thrownAt(token, event)),
};

/** An error that nothing catches fails the run. Caught or not, the token that threw it is taken away. */
export function throwError(execution: ExecutionContext, from: Token, error: Thrown): void {
  if (propagate(execution, from, error)) return;
  const { code, message } = error;
  const { node } = from;
  const what = `the error ${code === undefined ? '' : `${show(code)} `}was thrown, and no event catches it`;
  execution.finish('failed', {
    code: code ?? 'ERROR',
    message: `${placeOf(node)}: ${what}${message && message !== code ? `: ${message}` : '.'}`,
    process: node.process.id,
    element: node.id,
  });
}
