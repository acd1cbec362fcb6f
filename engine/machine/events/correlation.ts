// A catch may wait only for the message that has its correlation key. The machine evaluates no text, so keys come
// from requests: `subscribe` gives the address at which a catch waits, and `correlate` the address of a message that
// was thrown within the run, which is what the catch's own expressions give on the sender's data.

import type { Resolved } from '../../api/entry.ts';
import { foldName } from '../../values/wording.ts';
import type { ExecutionContext } from '../execution-context.ts';
import { holderOf, type Address, type BufferedMessage, type Request } from '../state.ts';

/**
 * The catch that has waited longest for a thrown message. `unknown` if the message's address has to be computed
 * first. That is done for one message at a time, as the catch that holds the request may take another and close.
 */
export function catchOfThrown(
  execution: ExecutionContext,
  message: BufferedMessage,
): Request | 'unknown' | undefined {
  const { state } = execution;
  for (const request of state.listening) {
    // A receive task whose handler has begun is left to that handler.
    if (request.attempts > 0 || !message.to.includes(request.node)) continue;
    if (request.address === undefined) return request;
    const address = message.addresses?.get(request.node);
    if (address && isSameAddress(address, request.address)) return request;
    if (address) continue;
    if (state.correlating === undefined) {
      const holder = holderOf(request);
      execution.open('correlate', request.node, holder, message.visible);
      state.correlating = { message, request: holder.requests.at(-1)! };
    }
    return 'unknown';
  }
  return undefined;
}

export function resolveCorrelate(execution: ExecutionContext, { node }: Request, { output }: Resolved): void {
  const { message } = execution.state.correlating!;
  (message.addresses ??= new Map()).set(node, output as Address);
}

/** Once the `correlate` request has closed, in whichever way, all buffered messages are tried again. */
export function resumeCorrelating(execution: ExecutionContext): void {
  if (execution.state.correlating?.request.isOpen !== false) return;
  execution.state.correlating = undefined;
  execution.messagesTried = 0;
}

function isSameAddress(one: Address, other: Address): boolean {
  return (
    one.correlationKey === other.correlationKey &&
    foldName(one.message ?? '') === foldName(other.message ?? '')
  );
}
