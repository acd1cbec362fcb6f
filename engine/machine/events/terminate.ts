import type { EventBehaviour } from '../execution-context.ts';

/** It ends the scope that it is in, which then completes as usual. */
export const terminateEvent: EventBehaviour = {
  /** Writing the record can take long, or fail; nothing else may go on meanwhile. */
  beforeRecord: (execution, token) => execution.clearScope(token.flowScope, token),

  throw: (execution, token) => execution.clearScope(token.flowScope),
};
