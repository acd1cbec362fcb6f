import { createMcpHandler, type McpHttpHandler } from '@modelcontextprotocol/server';
import type { McpChannel } from '../../api/mcp.ts';
import type { Party } from '../../values/party.ts';
import { NewsReader } from './news.ts';
import { serverFor } from './server.ts';

/** There are no sessions, so any server on the store can take any request. An agent counts as one client. */
export const endpoint: McpChannel['endpoint'] = (engine, options) => {
  const handlers = new Map<string | undefined, McpHttpHandler>();
  function handlerFor(agent: Party): McpHttpHandler {
    const news = new NewsReader(engine);
    return createMcpHandler(() => serverFor(engine, options, { news, agent }), { onerror: options.onError });
  }
  return (request, agent) => {
    if (!handlers.has(agent.id)) handlers.set(agent.id, handlerFor(agent));
    return handlers.get(agent.id)!.fetch(request);
  };
};
