import {
  fromJsonSchema,
  McpServer,
  type jsonSchemaValidator,
  type ToolAnnotations,
} from '@modelcontextprotocol/server';
import type { Engine } from '../../api/engine.ts';
import type { McpOptions } from '../../api/mcp.ts';
import type { JsonSchema } from '../../values/json.ts';
import { schemaProblems } from '../../values/schema.ts';
import { askTool } from './ask-tool.ts';
import { OpenPickers } from './open-pickers.ts';
import { runResult } from './result-schemas.ts';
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

interface Client extends Pick<Connection, 'news' | 'agent'> {
  /** It speaks a revision before 2026-07-28, on a connection that lasts. */
  readonly isLegacy?: boolean;
}

export function serverFor(engine: Engine, options: McpOptions, { news, agent, isLegacy }: Client): McpServer {
  const { version, store } = options;
  const mcp = new McpServer(
    { name: 'parley', title: 'Parley', version },
    {
      instructions: store === undefined ? instructions : `${instructions} The store in use is ${store}.`,
      capabilities: { tools: { listChanged: false } },
    },
  );
  const { server } = mcp;
  const pickers = isLegacy ? new OpenPickers(server, engine, options) : undefined;
  const connection: Connection = { engine, options, news, agent, server, pickers };
  const tools: readonly Tool[] = [...workflowTools, askTool(engine)];
  for (const tool of tools) {
    const { name, title, description, properties, required = [], result = runResult } = tool;
    const schema = { type: 'object', properties, required, additionalProperties: false };
    mcp.registerTool(
      name,
      {
        title,
        description,
        inputSchema: fromJsonSchema<Arguments>(schema as object, validator),
        outputSchema: fromJsonSchema(result as object, validator),
        annotations: annotationsOf(tool),
      },
      (given, context) => callTool(connection, tool, given, context),
    );
  }
  return mcp;
}

/** A tool that moves a run sets off its handlers and notices, which may reach anything. */
function annotationsOf({ title, isReadOnly = false, isIdempotent, isAdditive }: Tool): ToolAnnotations {
  return {
    title,
    readOnlyHint: isReadOnly,
    destructiveHint: !isReadOnly && !isAdditive,
    idempotentHint: isReadOnly || isIdempotent === true,
    openWorldHint: !isReadOnly,
  };
}
