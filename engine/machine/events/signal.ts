import type { Node } from '../../model/model.ts';
import { foldName } from '../../values/wording.ts';
import type { EventBehaviour, ExecutionContext } from '../execution-context.ts';
import { catchFrom } from '../triggers.ts';

/**
 * It is caught from `publish` or `send`, or from a throw in the same run. A thrown one reaches every catch in its
 * run once the other branches have come to rest, but no other run, and it starts no process.
 */
export const signalEvent: EventBehaviour = {
  arm: (execution, node, holder) => execution.open('signal', node, holder),

  /** The token departs in `broadcastSignal`, once all other tokens are at rest. */
  throw(execution, token) {
    execution.signalling.push(token);
  },
};

/** Sends the next signal that is ready to everything in the run that waits for it. */
export function broadcastSignal(execution: ExecutionContext): boolean {
  const token = execution.signalling.shift();
  if (token === undefined) return false;
  if (token.isGone) return true;
  const signal = signalOf(token.node);
  const listeners = [...execution.state.listening].filter(({ node }) => signalOf(node) === signal);
  for (const request of listeners)
    if (request.isOpen) catchFrom(execution, token.node, request, token.local?.inputs);
  execution.agenda.push({ step: 'depart', token });
  return true;
}

/** Signals are matched by name, since ids differ between files. An event with no signal goes by its own name. */
function signalOf({ event, name }: Node): string | undefined {
  return event?.type === 'signal' ? foldName(event.name ?? event.id ?? name) : undefined;
}
