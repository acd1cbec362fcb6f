import type { Event } from '../../model/model.ts';
import { ExecutionContext, type EventBehaviour } from '../execution-context.ts';
import type { CompensationSubscription, Token } from '../state.ts';

/** There is no `arm`: model/connect.ts turns a compensation boundary event into its activity's `compensation`. */
export const compensationEvent: EventBehaviour<Event & { type: 'compensate' }> = {
  throw(execution, token, { activity, waits }) {
    const { node, flowScope } = token;
    // From inside an event sub-process, it also reaches the activities of the scope around that.
    const scopes = node.parent?.isEventSubProcess ? [flowScope.owner!.flowScope, flowScope] : [flowScope];
    const isMeant = (subscription: CompensationSubscription): boolean =>
      activity === undefined || subscription.activity.id === activity;
    // A throw that does not wait leaves a second token behind to run the handlers.
    const compensator = waits ? token : execution.addToken(node, flowScope);
    compensator.compensating = scopes.flatMap(({ compensations }) =>
      compensations.filter(isMeant).flatMap(({ handlers }) => handlers),
    );
    for (const each of scopes)
      each.compensations = each.compensations.filter((subscription) => !isMeant(subscription));
    if (!waits) {
      compensator.isDetached = true;
      execution.agenda.push({ step: 'depart', token });
    }
    compensateNext(execution, compensator);
  },
};

/** Notes an activity that has completed. A sub-process with no handler of its own is compensated by those of its parts. */
export function subscribeToCompensation(
  { node, flowScope }: Token,
  parts: readonly CompensationSubscription[] = [],
): void {
  const handler = node.compensation;
  const handlers = handler ? [{ handler, flowScope }] : parts.flatMap((part) => part.handlers);
  if (handlers.length > 0) flowScope.compensations.push({ activity: node, handlers });
}

/** One at a time, in the reverse of the order in which the activities completed. */
export function compensateNext(execution: ExecutionContext, token: Token): void {
  const compensation = token.compensating!.pop();
  if (compensation)
    execution.agenda.push({
      step: 'enter',
      token: execution.addToken(compensation.handler, compensation.flowScope, undefined, token),
    });
  else if (token.isDetached) execution.removeToken(token);
  else execution.agenda.push({ step: 'depart', token });
}
