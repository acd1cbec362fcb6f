import { catchesMessage } from '../../model/traits.ts';
import type { ElementBehaviour } from '../execution-context.ts';
import { beginActivity, completeActivity, performed } from '../lifecycle/activity.ts';
import { awaitQuantity } from '../lifecycle/join.ts';
import { arm } from '../triggers.ts';

/**
 * A task of any type is done by its handler, or waits if it has none. A receive task that names a message waits for
 * it, and a business rule task that names a decision evaluates it. A `zeebe:script` is computed as FEEL, and no
 * other script is run.
 */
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
