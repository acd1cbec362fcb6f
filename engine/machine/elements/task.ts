import { catchesMessage } from '../../model/traits.ts';
import type { ElementBehaviour } from '../execution-context.ts';
import { beginActivity, completeActivity, performed } from '../lifecycle/activity.ts';
import { awaitQuantity } from '../lifecycle/join.ts';
import { arm } from '../triggers.ts';

/** A task of any type. A receive task waits for its message, as a catch event does. */
export const task: ElementBehaviour = {
  join: awaitQuantity,

  begin: beginActivity,

  perform(execution, token) {
    const { node } = token;
    if (catchesMessage(node)) arm(execution, node, token);
    else execution.open('task', node, token);
  },

  complete: (execution, { token }, output) => performed(execution, token!, output),

  proceed: completeActivity,
};
