import type { ExecutionContext } from './execution-context.ts';
import type { Holder, Request } from './state.ts';

/**
 * An activity or a scope is done, so its events stop waiting. False if it cannot complete yet: an event that holds
 * an incident might have fired, and stays open until that is known.
 */
export function disarm(execution: ExecutionContext, { requests }: Holder): boolean {
  if (requests.length === 0) return true;
  const all = requests.splice(0);
  for (const request of all) {
    request.blocksCompletion ||= execution.plan.rules.waitsForIncidents && isEventInDoubt(request);
    if (request.blocksCompletion) requests.push(request);
  }
  execution.withdraw(all.filter(({ blocksCompletion }) => !blocksCompletion));
  return requests.length === 0;
}

function isEventInDoubt({ incident, purpose, node, token }: Request): boolean {
  if (incident === undefined || node === token?.node) return false;
  const { event, interrupting } = node;
  // Only the limit on steps can hold a timer. If it stopped a cycle's repetitions, that loop is over now.
  const isRepeating =
    purpose === 'timer' && event?.type === 'timer' && event.form === 'cycle' && !interrupting;
  return !isRepeating;
}

/** An event that blocked completion has been resolved, so its activity or scope tries again. */
export function completeAgain(execution: ExecutionContext, { token, flowScope }: Request): void {
  // Its output mappings are still open, and it departs after those.
  if (token?.requests.some(({ purpose }) => purpose === 'output')) return;
  execution.agenda.push(token ? { step: 'depart', token } : { step: 'close', flowScope });
}
