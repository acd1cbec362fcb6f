import { isParallelPart } from '../../model/event-parts.ts';
import { keepingPayload } from '../activations.ts';
import { awaitOtherParts } from '../events/multiple.ts';
import type { ElementBehaviour } from '../execution-context.ts';
import { begin, depart, receive, writeAndDepart } from '../lifecycle/flow.ts';
import { mapsPayload } from '../mappings.ts';
import { armEventSubProcesses } from '../scopes.ts';
import { rearmAndFire } from '../triggers.ts';
import { write } from '../variables.ts';

/**
 * Start events are alternatives, so `start` needs `startAt` unless there is only one, or only one plain one. `start`
 * stands for the trigger, while `publish` and schedules bring the real one. With no start event, every step that
 * nothing leads to begins.
 *
 * The start of an event sub-process is armed when the scope around it starts. That of a process waits only if it is
 * a parallel multiple one, and one of its triggers has started the process.
 */
export const startEvent: ElementBehaviour = {
  begin(execution, token) {
    if (isParallelPart(token.node)) awaitOtherParts(execution, token);
    else if (mapsPayload(token.node)) receive(execution, token, token.local?.output);
    else depart(execution, token);
  },

  complete(execution, request, payload) {
    const { node, token } = request;
    if (token === undefined) rearmAndFire(execution, request, payload);
    else if (mapsPayload(node)) receive(execution, token, payload);
    else writeAndDepart(execution, token, payload);
  },

  fire(execution, start, { flowScope, payload }) {
    const eventSubProcess = start.parent!;
    if (start.interrupting) execution.clearScope(flowScope);
    execution.observer?.(flowScope.instance, eventSubProcess, 'reached');
    const token = execution.addToken(eventSubProcess, flowScope);
    token.isOnSidePath = !start.interrupting;
    if (mapsPayload(start)) token.local = { output: payload };
    else token.variables = keepingPayload(execution.plan.rules, token.variables, start, payload);
    begin(execution, token);
  },

  proceed(execution, token, payload) {
    const { node, flowScope, via } = token;
    write(token.variables, payload);
    // A flow may lead back to a start event, and then the scope is under way already.
    if (via === undefined) {
      if (node.parent?.isEventSubProcess)
        token.variables = flowScope.variables = keepingPayload(
          execution.plan.rules,
          token.variables,
          node,
          payload,
        );
      armEventSubProcesses(execution, flowScope);
    }
    execution.agenda.push({ step: 'depart', token });
  },
};
