import { request as send } from 'node:http';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, test, vi } from 'vitest';
import { oneTask } from '../cli/samples.ts';
import { command } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { clientOn, connect, question, revisions, storeIn } from './client.ts';

const accept = { action: 'accept', content: { option: 'eu' } } as const;

async function served() {
  const cwd = scratch({ 'main.bpmn': oneTask });
  const server = await serve(['--store', 'runs.db', '--diagrams', 'main.bpmn'], { cwd });
  const url = new URL('/mcp', server.origin);
  const tokenOf = async (by: string, ...more: string[]): Promise<string> =>
    JSON.parse((await command(['link', ...more, '--by', by, '--store', 'runs.db', '--json'], { cwd })).stdout)
      .token;
  const token = await tokenOf('agent:builder');
  const faults: string[] = [];
  const pick = vi.fn(() => accept);
  function agentOn(revision: (typeof revisions)[number]) {
    const requestInit = { headers: { Authorization: `Bearer ${token}` } };
    return clientOn(new StreamableHTTPClientTransport(url, { requestInit }), { revision, pick }, faults);
  }
  return { ...server, cwd, url, token, tokenOf, agentOn, pick, faults, parley: await storeIn(cwd) };
}

test.for(revisions)('on revision %s, an agent acts as its token says, and only asks', async (revision) => {
  const { agentOn, parley, origin, pick, faults, child, ended } = await served();
  const { client, call, refused } = await agentOn(revision);
  const { instance } = await call('workflow_start', { process: 'main', subject: 's', actor: 'somebody' });
  expect(await call('workflow_complete', { instance, node: 'a' })).toMatchObject({ status: 'ended' });
  const asToken = { by: { kind: 'agent', id: 'builder' }, remote: true };
  expect((await parley.journal(instance)).filter((entry) => 'by' in entry)).toMatchObject([asToken, asToken]);

  const input = { task_id: 'build-42', ledger: '../ledger.jsonl' };
  const outside = await refused('workflow_start', { process: 'Process_NextAction', subject: 's', input });
  expect(outside.error.message).toContain('--allow-path');

  const asked = await call('ask', question);
  expect(asked.open[0].answerWith).toEqual({ page: `${origin}/runs/${asked.instance}?request=A_Answer%3A1` });
  const own = await refused('ask', { instance: asked.instance, reply: { text: 'eu' } });
  expect(own.error.code).toBe('WRONG_ANSWERER');

  async function waitingFor(id: string) {
    const onprogress = vi.fn();
    const result = client.callTool(
      { name: 'workflow_next', arguments: { instance: id, wait: true } },
      { onprogress },
    );
    await vi.waitFor(() => expect(onprogress).toHaveBeenCalled(), 30_000);
    return { result };
  }
  const first = await waitingFor(asked.instance);
  await parley.answer(asked.instance, 'us', { by: { kind: 'person', id: 'release-manager' } });
  expect((await first.result).structuredContent).toMatchObject({ output: { answer: 'us' } });
  expect([pick.mock.calls, faults]).toEqual([[], []]);

  const second = await waitingFor((await call('ask', question)).instance);
  child.kill('SIGTERM');
  expect((await second.result).structuredContent).toMatchObject({ status: 'waiting' });
  expect((await ended).status).toBe(0);
});

test("it takes only an agent's token, from its own site, and no picker's result", async () => {
  const { url, cwd, token, tokenOf, agentOn, parley } = await served();
  const local = await connect({ cwd, pick: () => accept });
  const params = { name: 'ask', arguments: question };
  const { requestState }: any = await local.client.callTool(params, { allowInputRequired: true });
  const { client } = await agentOn('2026-07-28');
  const result = await client.callTool({ ...params, requestState, inputResponses: { reply: accept } } as any);
  expect(result.structuredContent).toMatchObject({ error: { code: 'INVALID_INPUT' } });
  const { runs } = await parley.runs();
  expect(runs).toMatchObject([{ status: 'waiting' }]);

  const ping = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' });
  const statusWith = (credential: string, more = {}, to = url, body = ping) =>
    new Promise((resolve, reject) => {
      const headers = {
        Authorization: `Bearer ${credential}`,
        Accept: 'application/json, text/event-stream',
        'Content-Type': 'application/json',
        ...more,
      };
      send(to, { method: 'POST', headers, agent: false }, (response) => resolve(response.resume().statusCode))
        .on('error', reject)
        .end(body);
    });
  expect({
    agent: await statusWith(token),
    inChunks: await statusWith(token, { 'Transfer-Encoding': 'chunked' }),
    apiInChunks: await statusWith(
      token,
      { 'Transfer-Encoding': 'chunked' },
      new URL('/api/runs', url),
      '{"process":"main"}',
    ),
    none: await statusWith(''),
    person: await statusWith(await tokenOf('person:release-manager')),
    link: await statusWith(await tokenOf('person:release-manager', runs[0]!.id)),
    origin: await statusWith(token, { Origin: 'https://example.org' }),
    host: await statusWith(token, { Host: 'example.org' }),
    large: await statusWith(token, { 'Content-Length': 3 * 2 ** 20 }),
  }).toEqual({
    agent: 200,
    inChunks: 200,
    apiInChunks: 200,
    none: 401,
    person: 403,
    link: 403,
    origin: 403,
    host: 403,
    large: 413,
  });
});
