import { fromJsonSchema, McpServer, type jsonSchemaValidator } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Engine } from '../../api/engine.ts';
import type { McpOptions, ServeMcp } from '../../api/mcp.ts';
import type { JsonSchema } from '../../values/json.ts';
import { schemaProblems } from '../../values/schema.ts';
import { askTool } from './ask-tool.ts';
import { NewsReader } from './news.ts';
import { OpenPickers } from './open-pickers.ts';
import type { Arguments, Tool } from './tool.ts';
import { callTool, type Connection } from './tool-call.ts';
import { workflowTools } from './workflow-tools.ts';

const instructions =
  'Parley runs BPMN processes. Start or resume one with workflow_start, do an open step, and report it with workflow_complete until the status is "ended". When you need a decision from the person, use ask. Tell the person what `receipts` says of their reply. You cannot answer for a person: all that you send is recorded as an agent\'s word.';

/** Parley's own wording, which names a misspelt argument and the near one. */
const validator: jsonSchemaValidator = {
  getValidator:
    <T>(schema: object) =>
    (input: unknown) => {
      const problems = schemaProblems(schema as JsonSchema, input);
      return problems.length === 0
        ? { valid: true, data: input as T, errorMessage: undefined }
        : { valid: false, data: undefined, errorMessage: problems.join('; ') };
    },
};

function serverFor(engine: Engine, options: McpOptions, isLegacy: boolean): McpServer {
  const { parley } = engine;
  const mcp = new McpServer({ name: 'parley', version: options.version }, { instructions });
  const { server } = mcp;
  const pickers = isLegacy ? new OpenPickers(server, engine, options) : undefined;
  const connection: Connection = { engine, parley, options, news: new NewsReader(engine), server, pickers };
  const tools: readonly Tool[] = [...workflowTools, askTool(engine)];
  for (const tool of tools) {
    const { name, description, properties, required = [], isReadOnly = false } = tool;
    const schema = { type: 'object', properties, required, additionalProperties: false };
    mcp.registerTool(
      name,
      {
        description,
        inputSchema: fromJsonSchema<Arguments>(schema as object, validator),
        annotations: { readOnlyHint: isReadOnly },
      },
      (given, context) => callTool(connection, tool, given, context),
    );
  }
  return mcp;
}

/** `serveStdio` keeps the transport's `onclose` for itself. */
class WatchedTransport extends StdioServerTransport {
  onGone?: () => void;

  override async close(): Promise<void> {
    await super.close();
    this.onGone?.();
  }
}

export const serveMcp: ServeMcp = async (engine, options) => {
  const { input, output, stop, onError } = options;
  const transport = new WatchedTransport(input, output);
  const handle = serveStdio(({ era }) => serverFor(engine, options, era === 'legacy'), {
    transport,
    onerror: onError,
  });
  await new Promise<void>((resolve) => {
    transport.onGone = resolve;
    if (stop.aborted) resolve();
    stop.addEventListener('abort', () => resolve());
  });
  await handle.close();
};
