import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { McpChannel } from '../../api/mcp.ts';
import { NewsReader } from './news.ts';
import { serverFor } from './server.ts';

/** `serveStdio` keeps the transport's `onclose` for itself. */
class WatchedTransport extends StdioServerTransport {
  onGone?: () => void;

  override async close(): Promise<void> {
    await super.close();
    this.onGone?.();
  }
}

export const serveStreams: McpChannel['serveStreams'] = async (engine, options) => {
  const { input, output, agent, stop, onError } = options;
  const transport = new WatchedTransport(input, output);
  const handle = serveStdio(
    ({ era }) =>
      serverFor(engine, options, { news: new NewsReader(engine), agent, isLegacy: era === 'legacy' }),
    {
      transport,
      onerror: onError,
    },
  );
  await new Promise<void>((resolve) => {
    transport.onGone = resolve;
    if (stop.aborted) resolve();
    stop.addEventListener('abort', () => resolve());
  });
  await handle.close();
};
