import { PassThrough } from 'node:stream';
import { Client, type ElicitResult, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { ParleyOptions } from 'parley-bpmn';
import { expect, onTestFinished } from 'vitest';
import { serveStreams } from '../../engine/channels/mcp/serve-streams.ts';
import { bin } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';

export const revisions = ['2026-07-28', '2025-11-25'] as const;

interface Setup {
  revision?: (typeof revisions)[number] | '2025-06-18';
  /** Stands for the person. Left out, the client cannot elicit. */
  pick?: (params: any, signal: AbortSignal) => ElicitResult | Promise<ElicitResult>;
}

/** The official client, on a `parley mcp` of its own. With `env`, that has to name the store. */
export async function connect({
  cwd,
  args = [],
  env,
  ...setup
}: Setup & { cwd: string; args?: string[]; env?: Record<string, string> }) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [bin, 'mcp', '--cwd', cwd, ...(env ? [] : ['--store', 'runs.db']), ...args],
    env,
    stderr: 'pipe',
  });
  const seen = { stderr: '', faults: [] as string[] };
  transport.stderr!.on('data', (text) => (seen.stderr += text));
  return { transport, seen, ...(await clientOn(transport, setup, seen.faults)) };
}

/** The same on a server in this process, which starts at once. It does no worker's job. */
export async function connectHere({
  diagrams,
  roles,
  patience = 45_000,
  picker,
  ...setup
}: Setup &
  Pick<ParleyOptions, 'diagrams' | 'roles'> & { patience?: number; picker?: 'trusted' | 'off' } = {}) {
  const engine = await engineWith({ diagrams, roles });
  const [input, output, stop] = [new PassThrough(), new PassThrough(), new AbortController()];
  const errors: unknown[] = [];
  const serving = serveStreams(engine, {
    version: '0.0.0',
    input,
    output,
    patience,
    picker: picker === 'off' ? undefined : { isTrusted: picker === 'trusted', secret: () => 's'.repeat(32) },
    stop: stop.signal,
    waysToAnswer: () => ({ command: 'parley answer', page: 'the inbox' }),
    onError: (error) => errors.push(error),
  });
  onTestFinished(async () => {
    stop.abort();
    await serving;
    expect(errors).toEqual([]);
  });
  // Lines of JSON are the same in both directions, so the server's transport does for a client too.
  return { parley: engine.parley, ...(await clientOn(new StdioServerTransport(output, input), setup, [])) };
}

export async function clientOn(
  transport: Transport,
  { revision = revisions[0], pick }: Setup,
  faults: string[],
) {
  const client = new Client(
    { name: 'test-agent', version: '1' },
    {
      capabilities: pick ? { elicitation: {} } : {},
      ...(revision === '2025-06-18' && { supportedProtocolVersions: [revision] }),
      versionNegotiation: { mode: revision === revisions[0] ? { pin: revision } : 'legacy' },
    },
  );
  if (pick)
    client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) => pick(params, mcpReq.signal));
  client.onerror = (error) => void faults.push(error.message);
  await client.connect(transport);
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  // The client checks each result against the output schema of a tool that it has listed.
  await client.listTools();

  const attempt = (name: string, given: object = {}) => client.callTool({ name, arguments: { ...given } });
  const expecting =
    (isError: boolean) =>
    async (name: string, given?: object): Promise<any> => {
      const result = await attempt(name, given);
      expect(result.isError === true, JSON.stringify(result.content)).toBe(isError);
      return result.structuredContent ?? result.content[0];
    };
  return { client, call: expecting(false), refused: expecting(true) };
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
