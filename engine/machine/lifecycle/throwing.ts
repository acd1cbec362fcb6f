import type { Resolved } from '../../api/entry.ts';
import { codeExpressionOf } from '../../model/mappings.ts';
import type { Event } from '../../model/model.ts';
import type { JsonObject } from '../../values/json.ts';
import { needsSender, post } from '../events/message.ts';
import type { ElementBehaviour, ExecutionContext } from '../execution-context.ts';
import type { Request, Token } from '../state.ts';
import { writeOutput } from '../mappings.ts';
import { beginPart, receive } from './flow.ts';

/** The behaviour of a throw or end event: it sends its message, if it has one, and goes on with `next`. */
export function sendingThen(next: (execution: ExecutionContext, token: Token) => void): ElementBehaviour {
  return {
    begin(execution, token) {
      const { node } = token;
      if (node.event?.type === 'multiple') return beginPart(execution, token, node.event.parts[0]!);
      if (needsSender(execution, node)) return execution.open('task', node, token);
      if (node.recipients.length > 0) post(execution, token, undefined);
      receive(execution, token, undefined);
    },

    complete(execution, { token }, output) {
      post(execution, token!, output);
      receive(execution, token!, output);
    },

    proceed(execution, token, output) {
      writeOutput(token, output);
      next(execution, token);
    },
  };
}

export function throwEvent(execution: ExecutionContext, token: Token): void {
  const { event } = token.node;
  if (codeExpressionOf(token.node)) execution.open('code', token.node, token);
  else if (event && execution.behaviours.events[event.type].throw) throwNow(execution, token, event);
  else execution.agenda.push({ step: 'depart', token });
}

/** The FEEL of an error or escalation has given its code. */
export function resolveCode(
  execution: ExecutionContext,
  { node, token }: Request,
  { output }: Resolved,
): void {
  const event = { ...node.event!, code: (output as JsonObject).code as string };
  throwNow(execution, token!, event);
}

function throwNow(execution: ExecutionContext, token: Token, event: Event): void {
  // An error or a termination takes its own token away, which so never leaves. A compensation still has work to do.
  if (event.type !== 'compensate') execution.observer?.(token.flowScope.instance, token.node, 'passed');
  execution.behaviours.events[event.type].throw!(execution, token, event);
}
