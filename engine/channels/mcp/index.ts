import type { McpChannel } from '../../api/mcp.ts';
import { endpoint } from './endpoint.ts';
import { serveStreams } from './serve-streams.ts';

export const mcp: McpChannel = { serveStreams, endpoint };
