import type { ElementBehaviour } from '../execution-context.ts';
import { depart } from '../lifecycle/flow.ts';
import { arm } from '../triggers.ts';

/** An intermediate catch event. One with no trigger, or a link, lets the token straight through. */
export const intermediateCatchEvent: ElementBehaviour = {
  begin(execution, token) {
    if (!arm(execution, token.node, token)) depart(execution, token);
  },

  complete(execution, { token, flowScope }, payload) {
    execution.write(flowScope.variables, payload);
    execution.agenda.push({ step: 'depart', token: token! });
  },
};
