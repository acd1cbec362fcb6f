import { needsSender, post } from '../events/message.ts';
import { ExecutionContext, type ElementBehaviour } from '../execution-context.ts';
import type { Token } from '../state.ts';

/** The behaviour of a throw or end event: it sends its message, if it has one, and goes on with `next`. */
export function sendingThen(next: (execution: ExecutionContext, token: Token) => void): ElementBehaviour {
  return {
    begin(execution, token) {
      const { node } = token;
      if (needsSender(execution, node)) return execution.open('task', node, token);
      if (node.recipients.length > 0) post(execution, token, undefined);
      next(execution, token);
    },

    complete(execution, { token, flowScope }, output) {
      post(execution, token!, output);
      execution.write(flowScope.variables, output);
      next(execution, token!);
    },
  };
}

export function throwEvent(execution: ExecutionContext, token: Token): void {
  const { event } = token.node;
  const behaviour = event && execution.behaviours.events[event.type];
  if (behaviour?.throw) behaviour.throw(execution, token, event!);
  else execution.agenda.push({ step: 'depart', token });
}
