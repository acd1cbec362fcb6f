import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { Parley } from 'parley-bpmn';
import { onTestFinished } from 'vitest';

export const apiKey = 'sk-stand-in-4f9a';

export interface Call {
  body: any;
  system: string;
  /** The first user message, parsed. */
  material: any;
  request: IncomingMessage;
  response: ServerResponse;
}

/** A verdict, or the model's text. A function gives one of these, or nothing if it sees to the response. */
export type Turn = object | string | ((call: Call) => unknown);

export const never: Turn = () => {};
export const hangUp: Turn = ({ request }: Call) => void request.socket.destroy();
/** As real servers do, it quotes the key in its error. */
export const httpError =
  (status: number): Turn =>
  ({ request, response }: Call) =>
    void response
      .writeHead(status)
      .end(JSON.stringify({ error: { message: `Refused ${request.headers.authorization}` } }));

/** A chat completions server on loopback, and the real provider for it. The last turn repeats. */
export async function standIn(...turns: Turn[]) {
  const calls: Call[] = [];
  async function serve(request: IncomingMessage, response: ServerResponse) {
    const body: any = await json(request);
    const [system, user] = body.messages;
    const call = { body, system: system.content, material: JSON.parse(user.content), request, response };
    const turn = turns[Math.min(calls.push(call), turns.length) - 1];
    const verdict = typeof turn === 'function' ? await turn(call) : turn;
    if (verdict === undefined) return;
    const content = typeof verdict === 'string' ? verdict : JSON.stringify(verdict);
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({ choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }] }),
    );
  }
  const server = createServer((request, response) => void serve(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const provider = createOpenAICompatible({
    name: 'local',
    baseURL,
    apiKey,
    supportsStructuredOutputs: true,
  });
  return { calls, baseURL, provider, model: provider('stand-in') };
}

/** What the judges of a run ruled at an element, oldest first. */
export async function rulingsAt(parley: Parley, run: string, element: string): Promise<any[]> {
  const journal = await parley.journal(run);
  return journal.filter((entry) => entry.type === 'resolved' && entry.request.includes(element));
}
