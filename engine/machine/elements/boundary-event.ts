import type { ElementBehaviour } from '../execution-context.ts';
import { depart, departFromEvent } from '../lifecycle/flow.ts';
import { rearmAndFire } from '../triggers.ts';

/** Its activity arms it, and the token there holds its request. It gets a token of its own when it fires. */
export const boundaryEvent: ElementBehaviour = {
  begin: depart,

  complete: rearmAndFire,

  fire(execution, boundary, flowScope, host) {
    // Added before the host's is removed, so that the scope is never empty in between.
    const token = execution.addToken(boundary, flowScope);
    token.isOnSidePath = !boundary.interrupting || host!.isOnSidePath;
    if (boundary.interrupting) execution.removeToken(host!);
    departFromEvent(execution, token);
  },
};
