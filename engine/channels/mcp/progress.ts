import type { ServerContext } from '@modelcontextprotocol/server';

/**
 * If the client asked for progress, tells it each second how long the call has waited, until the function that
 * this gives is called. A client may restart its time limit at each.
 */
export function reportProgress({ mcpReq }: ServerContext): () => void {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return () => {};
  let seconds = 0;
  const timer = setInterval(() => {
    const params = {
      progressToken,
      progress: ++seconds,
      message: 'Waiting for a person, a timer or a handler',
    };
    // It fails only if the client has gone, which ends the call too.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  }, 1000);
  return () => clearInterval(timer);
}
