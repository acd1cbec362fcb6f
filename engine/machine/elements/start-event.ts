import type { ElementBehaviour } from '../execution-context.ts';
import { depart } from '../lifecycle/flow.ts';
import { startSubProcess } from '../scopes.ts';
import { rearmAndFire } from '../triggers.ts';

/** Only the start of an event sub-process waits for its trigger. It is armed when the scope around it starts. */
export const startEvent: ElementBehaviour = {
  begin: depart,

  complete: rearmAndFire,

  fire(execution, start, flowScope) {
    const eventSubProcess = start.parent!;
    if (start.interrupting) execution.clearScope(flowScope);
    execution.observer?.(start.process, eventSubProcess);
    const token = execution.addToken(eventSubProcess, flowScope);
    token.isOnSidePath = !start.interrupting;
    startSubProcess(execution, token);
  },
};
