import { subscribeToCompensation } from '../events/compensation.ts';
import type { ElementBehaviour } from '../execution-context.ts';
import { beginActivity, completeActivity, performed } from '../lifecycle/activity.ts';
import { localDataOf } from '../mappings.ts';
import { startSubProcess } from '../scopes.ts';

/** An event sub-process is never begun: its start event starts it (start-event.ts). It completes like any other. */
export const subProcess: ElementBehaviour = {
  begin: beginActivity,

  perform: startSubProcess,

  completeBody(execution, token, { compensations, variables }) {
    const { compensation, isEventSubProcess, mappings } = token.node;
    if (!compensation && !isEventSubProcess) subscribeToCompensation(execution, token, compensations);
    // Its output mappings and its output element read the variables as its last step left them.
    if (mappings || token.iteration) localDataOf(token).variables = variables;
    const written = variables.parent ? variables.values : variables.written;
    performed(execution, token, undefined, token.iteration && written);
  },

  proceed: completeActivity,
};
