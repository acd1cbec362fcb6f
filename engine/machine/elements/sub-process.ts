import { subscribeToCompensation } from '../events/compensation.ts';
import type { ElementBehaviour } from '../execution-context.ts';
import { beginActivity, performed } from '../lifecycle/activity.ts';
import { startSubProcess } from '../scopes.ts';

/** An event sub-process is never begun: its start event starts it (start-event.ts). It completes like any other. */
export const subProcess: ElementBehaviour = {
  begin: beginActivity,

  perform: startSubProcess,

  completeBody(execution, token, { compensations, variables }) {
    const { compensation, isEventSubProcess } = token.node;
    if (!compensation && !isEventSubProcess) subscribeToCompensation(token, compensations);
    performed(execution, token, undefined, variables.written);
  },
};
