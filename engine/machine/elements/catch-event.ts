import type { ElementBehaviour } from '../execution-context.ts';
import { depart, receive, writeAndDepart } from '../lifecycle/flow.ts';
import { arm } from '../triggers.ts';

/** It holds the token until its trigger comes. One with no trigger, or a link, lets the token straight through. */
export const intermediateCatchEvent: ElementBehaviour = {
  begin(execution, token) {
    if (arm(execution, token.node, token)) return;
    if (token.node.mappings) receive(execution, token, undefined);
    else depart(execution, token);
  },

  complete: (execution, { token }, payload) => receive(execution, token!, payload),

  proceed: writeAndDepart,
};
