import { drawnNode } from '../../model/event-parts.ts';
import type { ElementBehaviour } from '../execution-context.ts';
import { departFromEvent } from '../lifecycle/flow.ts';
import { arm } from '../triggers.ts';

/** The token waits for all the catch events and receive tasks behind the gateway. The first to happen takes it. */
export const eventBasedGateway: ElementBehaviour = {
  begin(execution, token) {
    for (const { target } of token.node.outgoing) arm(execution, target, token);
  },

  complete(execution, { node, token }, payload) {
    const gateway = token!.node;
    const flow = gateway.outgoing.find(({ target }) => target === drawnNode(node))!;
    const [arrival] = execution.plan.stepper(node.process).move(gateway, [flow]).arrivals;
    for (const part of [gateway, flow]) execution.observer?.(token!.flowScope.instance, part, 'passed');
    const next = execution.addSuccessor(token!, arrival!.target, arrival);
    // This withdraws the requests of the other events.
    execution.removeToken(token!);
    departFromEvent(execution, next, payload);
  },
};
