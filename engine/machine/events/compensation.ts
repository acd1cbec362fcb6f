import { isDeepStrictEqual } from 'node:util';
import type { Event } from '../../model/model.ts';
import { compensationIn } from '../../model/traits.ts';
import { own } from '../../values/json.ts';
import type { EventBehaviour, ExecutionContext } from '../execution-context.ts';
import type { CompensationHandler, CompensationSubscription, ScopeInstance, Token } from '../state.ts';
import { dataOf, innerVariables, pick } from '../variables.ts';

/**
 * It runs the handlers of completed activities one at a time, in reverse. It reaches into sub-processes, but not
 * into handlers. A loop is compensated once, but the steps inside a looped sub-process once for each pass. A
 * compensation event sub-process compensates the sub-process or called process that holds it, and the handlers
 * beside it run only if it throws compensation itself. A call without one is not entered.
 *
 * There is no `arm`: model/connect.ts turns a compensation boundary event into its activity's `compensation`.
 */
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
      compensations.filter(isMeant).flatMap(({ handlers }) => handlers.map(withDataToShow)),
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

/** Notes an activity that has completed, and has a handler on its boundary. */
export function subscribeToCompensation(
  { plan }: ExecutionContext,
  { node, flowScope, variables, local }: Token,
): void {
  const data = plan.rules.keepsOwnData ? dataOf(variables) : undefined;
  const handler = { handler: node.compensation!, flowScope, data, output: local?.output };
  flowScope.compensations.push({ activity: node, handlers: [handler] });
}

/**
 * Notes one pass through a sub-process or a called process that has no handler on its boundary. Its compensation
 * event sub-process undoes that pass, and reaches the steps' own handlers only by throwing. Without one, a
 * sub-process is compensated by those.
 */
export function subscribeToBody(
  { plan }: ExecutionContext,
  { node, flowScope }: Token,
  body: ScopeInstance,
): void {
  if (node.compensation || node.isEventSubProcess) return;
  if (node.isForCompensation && plan.rules.compensationIsFinal) return;
  const handler = compensationIn(body.scope);
  if (handler === undefined && node.type === 'call') return;
  const handlers = handler
    ? [{ handler, flowScope: body, data: dataOf(body.variables), output: undefined }]
    : body.compensations.flatMap((step) => step.handlers);
  if (handlers.length > 0) flowScope.compensations.push({ activity: node, handlers });
}

/**
 * A handler sees what its activity wrote, and whatever else has changed since, as that was when the activity
 * completed. The rest stays in step with the data, so that each handler sees what those before it wrote.
 */
function withDataToShow(compensation: CompensationHandler): CompensationHandler {
  const { data, output, flowScope } = compensation;
  if (data === undefined) return compensation;
  const latest = dataOf(flowScope.variables);
  const isShown = (name: string): boolean =>
    own(output, name) !== undefined || !isDeepStrictEqual(data[name], own(latest, name));
  return { ...compensation, data: pick(data, isShown) };
}

/** One at a time, in the reverse of the order in which the activities completed. */
export function compensateNext(execution: ExecutionContext, token: Token): void {
  const compensation = token.compensating!.pop();
  if (compensation) {
    const { handler, flowScope, data } = compensation;
    const handling = execution.addToken(handler, flowScope, undefined, token);
    handling.variables = data ? innerVariables(flowScope.variables, 'kept', data) : flowScope.variables;
    execution.agenda.push({ step: 'enter', token: handling });
  } else if (token.isDetached) execution.removeToken(token);
  else execution.agenda.push({ step: 'depart', token });
}
