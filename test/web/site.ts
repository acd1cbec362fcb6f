import type { Parley, ParleyOptions, Party } from 'parley-bpmn';
import { onTestFinished } from 'vitest';
import type { ProviderOptions } from '../../engine/api/web.ts';
import { web } from '../../engine/channels/web/index.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';

export const discussion = 'Process_HumanAgentDiscussion';
export const manager: Party = { kind: 'person', id: 'release-manager' };

export const secret = 'a-secret-that-only-these-tests-use';

export const question = {
  question: 'When should I run the migration?',
  askedOf: { kind: 'person' },
  why: 'Building the index blocks writes.',
  known: [{ fact: 'It took 4 minutes on a copy', source: 'staging log' }],
  options: [
    { id: 'now', label: 'Right now', cost: 'checkout is down', hardToUndo: true },
    { id: 'tonight', label: 'Tonight', cost: 'the release slips' },
  ],
  recommend: { option: 'tonight', why: 'nobody orders then' },
};

export const ask = (parley: Parley, input: object = {}) =>
  parley.start(discussion, { input: { ...question, ...input } });

/** A process `P` of one task, `work`. */
export const oneTask = definitions(
  process('P', nodes('startEvent', 's'), nodes('task', 'work'), nodes('endEvent', 'e'), flows('s>work>e')),
);

/** Calls the API with a credential. A body makes it a POST. */
export const caller = (origin: string, token: string) => async (path: string, body?: unknown) => {
  const response = await fetch(`${origin}/api${path}`, {
    headers: { authorization: `Bearer ${token}` },
    ...(body !== undefined && {
      method: 'POST',
      body: typeof body === 'string' ? body : JSON.stringify(body),
    }),
  });
  return { status: response.status, body: (await response.json()) as any };
};

/** A server in this process, on a free loopback port, with the release manager's token. */
export async function site({
  xml,
  origin,
  provider,
  ...options
}: ParleyOptions & { xml?: string; origin?: string; provider?: ProviderOptions } = {}) {
  const engine = await engineWith({ ...(xml && { diagrams: [scratch({ 'test.bpmn': xml })] }), ...options });
  const errors: unknown[] = [];
  const server = await web.startServer(engine, {
    host: '127.0.0.1',
    port: 0,
    origin,
    provider,
    secret: () => secret,
    now: () => (options.clock ?? Date).now(),
    version: '0.0.0',
    stop: new AbortController().signal,
    onError: (error) => errors.push(error),
  });
  onTestFinished(() => server.close(0));
  const { url, token } = web.signInLink(server.site, manager);
  return {
    parley: engine.parley,
    store: engine.services.store,
    server,
    errors,
    token,
    address: server.address,
    api: caller(server.address, token),
    /** The address of a page, signed in. */
    signedIn: (path = '/') => url.replace('/#', `${path}#`),
    linkTo: (run: Awaited<ReturnType<Parley['get']>>, expires?: string) =>
      web.questionLink(server.site, run.id, run.open[0]!, { by: manager, expires }),
  };
}
