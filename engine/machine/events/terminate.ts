import type { EventBehaviour } from '../execution-context.ts';

/**
 * It ends the sub-process or process that it is in, with all that this has called. That scope then completes as
 * usual.
 */
export const terminateEvent: EventBehaviour = {
  beforeRecord(execution, token) {
    const { flowScope } = token;
    // A side path that cuts the main path short takes its place, so this end is the one that counts.
    token.isOnSidePath &&= [...flowScope.tokens].every((each) => each.isOnSidePath || each.isDetached);
    // Writing the record can take long, or fail; nothing else may go on meanwhile.
    execution.clearScope(flowScope, token);
  },

  throw: (execution, token) => execution.clearScope(token.flowScope),
};
