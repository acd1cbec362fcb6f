import { plainData } from '../../values/layered-data.ts';
import { subscribeToBody } from '../events/compensation.ts';
import type { ElementBehaviour } from '../execution-context.ts';
import { beginActivity, completeActivity, performed } from '../lifecycle/activity.ts';
import { publishCollection } from '../lifecycle/ad-hoc-flow.ts';
import { awaitQuantity } from '../lifecycle/join.ts';
import { localDataOf } from '../mappings.ts';
import { startSubProcess } from '../scopes.ts';

/**
 * It shares its parent's data, and completes when no token is left in it. An empty one is a task. An event
 * sub-process is started by a message, signal, timer, condition, error, escalation or compensation.
 *
 * No flow leads to an event sub-process: its start event (start-event.ts) or a compensation throw begins it.
 */
export const subProcess: ElementBehaviour = {
  join: awaitQuantity,

  begin: beginActivity,

  perform: startSubProcess,

  completeBody(execution, token, body) {
    const { variables } = body;
    publishCollection(body);
    subscribeToBody(execution, token, body);
    // Its output mappings and its output element read the variables as its last step left them.
    if (token.node.mappings || token.iteration) localDataOf(token).variables = variables;
    const written = variables.parent ? variables.values : variables.written;
    performed(execution, token, undefined, token.iteration && written && plainData(written));
  },

  proceed: completeActivity,
};
