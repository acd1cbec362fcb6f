import type { Move } from '../../api/entry.ts';
import { withCallChain } from '../../journal/call-chain.ts';
import type { Request } from '../../machine/state.ts';
import { placeOf } from '../../model/faults.ts';
import { messageOf, ParleyError } from '../../values/errors.ts';
import { clipped } from '../../values/wording.ts';

/** The element's place, and after the sentence the chain of calls that led there. */
export function aboutRequest({ node, flowScope }: Request, sentence: string): string {
  return withCallChain(`${placeOf(node)}: ${sentence}`, flowScope.instance.callers);
}

/** `who` introduces anything that is not one of Parley's own errors, as in "the handler threw". */
export function faultOf(
  request: Request,
  attempt: number,
  thrown: unknown,
  who: string,
): Move & { type: 'faulted' } {
  const { node } = request;
  const isOurs = thrown instanceof ParleyError;
  const sentence = isOurs
    ? thrown.message
    : `${who}${thrown instanceof Error ? ` ${thrown.name}` : ''}: ${messageOf(thrown).slice(0, 4000)}`;
  const error = {
    code: isOurs ? thrown.code : 'HANDLER_FAILED',
    message: aboutRequest(request, clipped(sentence)),
    process: node.process.id,
    element: node.id,
  };
  return { type: 'faulted', request: request.id, attempt, error };
}

/** The machine threw `cause` as it went on from a request's result. That is a fault of Parley's own. */
export class BrokenMove extends Error {
  readonly request: string;

  constructor(request: string, cause: unknown) {
    super(`Parley could not go on from ${request}: ${messageOf(cause)}`, { cause });
    this.request = request;
  }
}

export function engineFault(request: Request, cause: unknown): Move {
  const message = `Parley could not go on from this step's result (${messageOf(cause)}). The fault is Parley's own: please report it.`;
  return faultOf(request, request.attempts, new ParleyError('ENGINE_FAILED', message), '');
}
