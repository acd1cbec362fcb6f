import { beforeFiring, keepingPayload } from '../activations.ts';
import type { ElementBehaviour } from '../execution-context.ts';
import { depart, departFromEvent } from '../lifecycle/flow.ts';
import { mapsPayload } from '../mappings.ts';
import { rearmAndFire } from '../triggers.ts';
import { write } from '../variables.ts';

/**
 * It waits while its activity runs, separately for each token there, and may interrupt it or not. One on a
 * compensation activity is refused, so put both inside a sub-process.
 *
 * Its activity arms it, and the token there holds its request. It gets a token of its own when it fires.
 */
export const boundaryEvent: ElementBehaviour = {
  begin: depart,

  complete: rearmAndFire,

  fire(execution, boundary, { flowScope, host, payload }) {
    // Added before the host's is removed, so that the scope is never empty in between.
    const token = execution.addToken(boundary, flowScope);
    token.isOnSidePath = !boundary.interrupting || host!.isOnSidePath;
    token.variables = beforeFiring(host!.variables, boundary);
    if (boundary.interrupting) {
      // The activity's pass ends here, and has given nothing.
      write(host!.variables, undefined, host!.node);
      execution.removeToken(host!);
    }
    departFromEvent(execution, token, payload);
  },

  proceed(execution, token, payload) {
    if (mapsPayload(token.node)) write(token.variables, payload);
    token.variables = keepingPayload(execution.plan.rules, token.variables, token.node, payload);
    execution.agenda.push({ step: 'depart', token });
  },
};
