import { Client, type ElicitResult } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { bin } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';

export const revisions = ['2026-07-28', '2025-11-25'] as const;

interface Setup {
  cwd: string;
  revision?: (typeof revisions)[number];
  args?: string[];
  /** Stands for the person. Left out, the client cannot elicit. */
  pick?: (params: any, signal: AbortSignal) => ElicitResult | Promise<ElicitResult>;
}

/** The official client, on a `parley mcp` of its own. */
export async function connect({ cwd, revision = revisions[0], args = [], pick }: Setup) {
  const client = new Client(
    { name: 'test-agent', version: '1' },
    {
      capabilities: pick ? { elicitation: {} } : {},
      versionNegotiation: { mode: revision === revisions[0] ? { pin: revision } : 'legacy' },
    },
  );
  if (pick)
    client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) => pick(params, mcpReq.signal));
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [bin, 'mcp', '--cwd', cwd, '--store', 'runs.db', ...args],
    stderr: 'pipe',
  });
  const seen = { stderr: '', faults: [] as string[] };
  transport.stderr!.on('data', (text) => (seen.stderr += text));
  client.onerror = (error) => void seen.faults.push(error.message);
  await client.connect(transport);
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);

  const attempt = (name: string, given: object = {}) => client.callTool({ name, arguments: { ...given } });
  const expecting =
    (isError: boolean) =>
    async (name: string, given?: object): Promise<any> => {
      const result = await attempt(name, given);
      expect(result.isError === true, JSON.stringify(result.content)).toBe(isError);
      return result.structuredContent ?? result.content[0];
    };
  return { client, transport, seen, call: expecting(false), refused: expecting(true) };
}

export const storeIn = (cwd: string) => parleyWith({ store: `${cwd}/runs.db` });

export const nodesOf = ({ open }: any) => open.map(({ node }: any) => node);

export const question = {
  question: 'Which region?',
  options: [
    { id: 'eu', label: 'Europe', cost: 'slower' },
    { id: 'us', label: 'America' },
  ],
};

export const withDefault = { ...question, default: { option: 'eu', statedIn: 'the runbook' } };
