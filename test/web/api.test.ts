import { request } from 'node:http';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { routes } from '../../engine/channels/web/routes.ts';
import { web } from '../../engine/channels/web/index.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { ask, caller, discussion, manager, oneTask, question, site } from './site.ts';

const codeOf = ({ status, body }: { status: number; body: any }) => [status, body.error?.code];

/** `fetch` does not let its caller set Host. */
const statusWith = (url: string, headers: Record<string, string>) =>
  new Promise((resolve, reject) => {
    request(url, { headers }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end();
  });

test('a discussion is started and answered, as the word of whoever the token stands for', async () => {
  const { api } = await site();
  const { body: run } = await api('/runs', { process: discussion, input: question });
  const forged = await api(`/runs/${run.id}/answer`, { text: 'now', by: { kind: 'person', id: 'other' } });
  expect(codeOf(forged)).toEqual([400, 'INVALID_INPUT']);
  const nested = { request: run.open[0].id, output: { text: 'now', by: { kind: 'person', id: 'other' } } };
  expect(codeOf(await api(`/runs/${run.id}/complete`, nested))).toEqual([400, 'INVALID_OUTPUT']);
  const { body: ended } = await api(`/runs/${run.id}/answer`, { text: 'tonight' });
  expect(ended.output).toMatchObject({ answer: 'tonight', answeredBy: manager });
  expect(codeOf(await api(`/runs/${run.id}/answer`, { text: 'now' }))).toEqual([409, 'ALREADY_ANSWERED']);
});

test("a run's data is given where it is asked for, and its metadata is journalled", async () => {
  const { parley, api } = await site({ xml: oneTask });
  const { body: run } = await api('/runs', { process: 'P', input: { n: 1 }, metadata: { bean: 'b-1' } });
  const dataWith = async (query: string) => (await api(`/runs/${run.id}${query}`)).body.data;
  expect(await Promise.all(['', '?data=false', '?data=true'].map(dataWith))).toEqual([
    undefined,
    undefined,
    { n: 1 },
  ]);
  expect(codeOf(await api(`/runs/${run.id}?data=maybe`))).toEqual([400, 'INVALID_INPUT']);
  expect((await parley.journal(run.id))[0]).toMatchObject({ metadata: { bean: 'b-1' }, remote: true });
});

test("an agent's token cannot give a person's word", async () => {
  const { parley, server, address } = await site();
  const { id } = await ask(parley);
  const agent = caller(address, web.signInLink(server.site, { kind: 'agent', id: 'reviewer' }).token);
  expect(codeOf(await agent(`/runs/${id}/answer`, { text: 'now' }))).toEqual([403, 'WRONG_ANSWERER']);
});

test("nobody can send in a record of another person's word, but earlier runs can be named", async () => {
  const { parley, server, address, api, linkTo } = await site({ xml: oneTask });
  const agent = caller(address, web.signInLink(server.site, { kind: 'agent', id: 'reviewer' }).token);
  const by = { kind: 'person', id: 'on-call' } as const;
  const earlier = await parley.answer((await ask(parley, { id: 'when' })).id, 'tonight', { by });
  const forged = { decided: [{ ...(earlier.output as object), answer: 'now' }] };
  const start = { process: discussion, input: { ...question, id: 'when' } };
  const task = await parley.start('P');
  const refusals = [
    await agent('/runs', { ...start, input: { ...start.input, ...forged } }),
    await api('/runs', { ...start, input: { ...start.input, ...forged } }),
    await agent(`/runs/${task.id}/complete`, { request: 'work', output: forged }),
    await caller(address, linkTo(task).token)('/link', { output: forged }),
    await agent('/publish', { message: 'paid', payload: forged }),
  ];
  for (const refusal of refusals) expect(codeOf(refusal)).toEqual([403, 'WRONG_ANSWERER']);
  const advisesDecided = refusals.map(({ body }) => body.error.message.includes('"decided"'));
  expect(advisesDecided).toEqual([true, true, false, false, false]);
  const { body } = await agent('/runs', { ...start, decided: [earlier.id] });
  expect(body.output).toMatchObject({ answer: 'tonight', answeredBy: by });
});

test('every route needs its own kind of credential, whole and signed here', async () => {
  const { parley, server, address, token, linkTo } = await site();
  const run = await ask(parley);
  const link = linkTo(run).token;
  const elsewhere = web.signInLink({ ...server.site, secret: () => 'another' }, manager).token;
  const spliced = `${token.split('.')[0]}.${link.split('.')[1]}`;
  for (const { method, path, forLink } of [
    ...routes,
    { method: 'get', path: '/api/openapi.json', forLink: false },
  ]) {
    const call = (credential: string) =>
      caller(address, credential)(path.slice(4).replace('{run}', run.id), method === 'post' ? {} : undefined);
    for (const wrong of ['', token.slice(0, -1), `${token}.`, elsewhere, spliced]) {
      expect(codeOf(await call(wrong)), path).toEqual([401, 'UNAUTHORIZED']);
    }
    expect(codeOf(await call(forLink ? token : link)), path).toEqual([403, 'FORBIDDEN']);
  }
  expect(await parley.get(run.id)).toEqual(run);
});

test('a link answers its one request and the follow-up, and expires', async () => {
  const clock = manualClock();
  const { parley, address, linkTo } = await site({ clock });
  const run = await ask(parley);
  const holder = caller(address, linkTo(run, 'PT1H').token);
  expect((await holder('/link')).body).toEqual({
    by: manager,
    expires: '2030-01-01T01:00:00.000Z',
    request: run.open[0],
  });
  expect(codeOf(await holder('/link', { error: { code: 'X' } }))).toEqual([400, 'INVALID_INPUT']);
  expect((await holder('/link', { output: { text: 7 } })).body.error).toEqual({
    code: 'INVALID_OUTPUT',
    message: expect.stringMatching(/^expected the reply/),
  });
  expect((await holder('/link', { output: { text: 'either' } })).status).toBe(200);
  const { open } = await parley.next(run.id);
  expect(open).toHaveLength(1);
  expect((await holder('/link')).body.request).toEqual(open[0]);
  // The first reply, sent again, does not use the follow-up up.
  expect((await holder('/link', { output: { text: 'either' } })).body.request).toEqual(open[0]);
  expect(codeOf(await holder('/link', { output: { text: 'now' } }))).toEqual([409, 'ALREADY_ANSWERED']);
  expect((await holder('/link', { request: open[0]!.id, output: { text: 'now' } })).status).toBe(200);
  expect((await parley.next(run.id)).output).toMatchObject({ answer: 'now', answeredBy: manager });
  expect((await holder('/link')).body).toEqual({
    by: manager,
    sequel: { kind: 'settled', text: expect.stringContaining('Right now') },
    expires: '2030-01-01T01:00:00.000Z',
    closed: { how: 'answered', by: manager, at: '2030-01-01T00:00:00.000Z' },
  });
  clock.advance(3_600_000);
  expect(codeOf(await holder('/link'))).toEqual([401, 'EXPIRED']);
});

test.for([
  ['the next question of the same step', { undetermined: ['role'] }, manager, 'you advise, I decide'],
  ["the follow-up to somebody else's reply", {}, { kind: 'person', id: 'on-call' }, 'either'],
] as const)('a link does not open %s', async ([, input, by, reply]) => {
  const { parley, address, linkTo } = await site();
  const run = await ask(parley, input);
  const holder = caller(address, linkTo(run).token);
  const { open } = await parley.answer(run.id, reply, { by });
  const { body } = await holder('/link');
  expect([body.request, body.closed.by, body.hasFurtherQuestion]).toEqual([undefined, by, true]);
  for (const request of [open[0]!.id, 'A_Answer'])
    expect(codeOf(await holder('/link', { request, output: { text: 'now' } }))).toEqual([403, 'FORBIDDEN']);
  expect((await parley.get(run.id)).open).toEqual(open);
});

test("a link's late answer is refused without a word about what is open", async () => {
  const clock = manualClock();
  const timer =
    '<boundaryEvent id="late" attachedToRef="work"><timerEventDefinition><timeDuration>PT1M</timeDuration></timerEventDefinition></boundaryEvent>';
  const xml = definitions(
    process(
      'P',
      nodes('startEvent', 's'),
      nodes('task', 'work hidden'),
      timer,
      flows('s>work', 'late>hidden'),
    ),
  );
  const { parley, address, linkTo } = await site({ clock, xml });
  const run = await parley.start('P');
  const holder = caller(
    address,
    linkTo({ ...run, open: run.open.filter(({ kind }) => kind === 'task') }).token,
  );
  clock.advance(60_000);
  const refused = await holder('/link', {});
  expect(codeOf(refused)).toEqual([409, 'TOO_LATE']);
  expect(JSON.stringify(refused.body)).not.toContain('hidden');
  expect((await parley.get(run.id)).open).toMatchObject([{ element: 'hidden' }]);
});

test('Host and Origin must be its own, except for a probe', async () => {
  const { address, token } = await site({ origin: 'https://parley.example' });
  const authorization = `Bearer ${token}`;
  const me = (headers: Record<string, string>) =>
    statusWith(`${address}/api/me`, { authorization, ...headers });
  expect(await me({ origin: address })).toBe(200);
  expect(await me({ host: 'Parley.Example', origin: 'https://parley.example' })).toBe(200);
  expect(await me({ host: 'other.example' })).toBe(403);
  for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1'])
    expect(await me({ origin })).toBe(403);
  expect(await statusWith(address, { host: 'other.example' })).toBe(403);
  expect(await statusWith(`${address}/readyz`, { host: 'other.example' })).toBe(200);
});

test('without its store it is alive but not ready, and keeps the reason for its log', async () => {
  const { parley, address, api, errors } = await site();
  await parley.close();
  expect([(await fetch(`${address}/healthz`)).status, (await fetch(`${address}/readyz`)).status]).toEqual([
    200, 503,
  ]);
  expect(await api('/runs')).toMatchObject({
    status: 503,
    body: { error: { message: expect.stringContaining('log says why') } },
  });
  expect(errors).toMatchObject([{ code: 'CLOSED' }]);
});

test('bad input is refused with its cause', async () => {
  const { api, address, token } = await site();
  const messageOf = async (path: string, body?: unknown) => (await api(path, body)).body.error.message;
  expect(await messageOf('/runs', '{"process":')).toContain('expected JSON');
  expect(await messageOf('/runs', [])).toContain('object');
  expect(await messageOf('/runs?status=wating')).toContain('waiting');
  expect(await messageOf('/runs?limit=many')).toContain('limit');
  expect(await messageOf('/inbox?__proto__=1')).toContain('__proto__');
  expect(codeOf(await api('/runs/none'))).toEqual([404, 'UNKNOWN_RUN']);
  expect(codeOf(await api('/nothing'))).toEqual([404, 'NOT_FOUND']);
  const huge = JSON.stringify({ process: 'x'.repeat(2 * 2 ** 20) });
  expect(codeOf(await api('/runs', huge))).toEqual([413, 'LIMIT_EXCEEDED']);
  const unannounced = { method: 'POST', body: new Blob([huge]).stream(), duplex: 'half' as const };
  expect(
    (await fetch(`${address}/api/runs`, { ...unannounced, headers: { authorization: `Bearer ${token}` } }))
      .status,
  ).toBe(413);
});

test('the inbox has the nearest deadline first, then the oldest, in pages', async () => {
  const clock = manualClock();
  const { parley, api } = await site({ clock });
  for (const [name, deadline] of [['old'], ['later', 'P2D'], ['new'], ['soon', 'PT1H']]) {
    await ask(parley, { question: `${name}?`, ...(deadline && { deadline }) });
    clock.advance(1_000);
  }
  const { body: first } = await api('/inbox?limit=3');
  const { body: second } = await api(`/inbox?limit=3&after=${first.next}`);
  const questions = [first, second].map(({ items }) => items.map((item: any) => item.request.card.question));
  expect(questions).toEqual([['soon?', 'later?', 'old?'], ['new?']]);
  expect(second.next).toBeUndefined();
});

test('one run does not flood the inbox', async () => {
  const many =
    '<task id="work"><multiInstanceLoopCharacteristics><loopCardinality>25</loopCardinality></multiInstanceLoopCharacteristics></task>';
  const { parley, api } = await site({ xml: oneTask.replace('<task id="work"/>', many) });
  await parley.start('P');
  const { items } = (await api('/inbox')).body;
  expect([items.length, items.at(-1).more]).toEqual([10, 15]);
});

test('a page that has not changed is not sent again', async () => {
  const { parley, address, token } = await site();
  const poll = (tag = '') =>
    fetch(`${address}/api/inbox`, { headers: { authorization: `Bearer ${token}`, 'if-none-match': tag } });
  const tag = (await poll()).headers.get('etag')!;
  expect((await poll(tag)).status).toBe(304);
  await ask(parley);
  expect((await poll(tag)).status).toBe(200);
});

test('every route answers as the OpenAPI description says', async () => {
  const catching = '<intermediateCatchEvent id="Go"><messageEventDefinition/></intermediateCatchEvent>';
  const xml = definitions(
    process('P', nodes('startEvent', 's'), catching, nodes('task', 'work fail'), flows('s>Go>work>fail')),
  );
  const fail = () => {
    throw new Error('no');
  };
  const { parley, address, api, linkTo } = await site({ xml, handlers: { P: { fail } } });
  const { body: description } = await api('/openapi.json');
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(description, 'api');
  const [asked, linked, { id }] = [
    await ask(parley, { deadline: 'P1D' }),
    await ask(parley),
    await parley.start('P'),
  ];
  const holder = caller(address, linkTo(linked).token);
  await parley.answer((await ask(parley, { id: 'when', remember: { scope: 'shop' } })).id, 'now');
  const { decisions } = await parley.decisions();
  const [toPass, deputy] = [await ask(parley), { kind: 'person', id: 'deputy' }];
  const calls: [string, string, object?][] = [
    ['/me', ''],
    ['/processes', ''],
    ['/inbox', ''],
    ['/runs', ''],
    ['/runs', '', { process: 'P' }],
    ['/runs/{run}', asked.id],
    ['/runs/{run}/check', asked.id, { request: 'A_Answer:1', data: {} }],
    ['/runs/{run}/answer', asked.id, { text: 'now' }],
    ['/runs/{run}/request?id=A_Answer:1', asked.id],
    ['/runs/{run}/journal', asked.id],
    ['/runs/{run}/story', asked.id],
    ['/runs/{run}/pass', toPass.id, { to: deputy, reason: 'away' }],
    ['/runs/{run}/send', id, { message: 'Go' }],
    ['/publish', '', { message: 'Later', keep: 'PT1H' }],
    ['/runs/{run}/complete', id, { request: 'work' }],
    ['/runs/{run}/update', id, { data: { n: 1 } }],
    ['/runs/{run}/migrate', id, { byPosition: true }],
    ['/runs/{run}/retry', id, {}],
    ['/runs/{run}/cancel', id, { reason: 'enough' }],
    ['/decisions', ''],
    ['/decisions/export', ''],
    ['/decisions/withdraw', '', { id: decisions[0]!.id, reason: 'outdated' }],
    ['/link', ''],
    ['/link/check', '', { data: {} }],
    ['/link', '', { output: { text: 'hm' } }],
    ['/link/pass', '', { request: 'A_Answer:2', to: deputy }],
  ];
  expect(calls).toHaveLength(routes.length);
  for (const [path, run, sent] of calls) {
    const { status, body } = await (path.startsWith('/link') ? holder : api)(
      path.replace('{run}', run),
      sent,
    );
    const operation = description.paths[`/api${path.split('?')[0]}`][sent ? 'post' : 'get'];
    const validate = ajv.getSchema(
      `api${Object.values<any>(operation.responses[200].content)[0].schema.$ref}`,
    )!;
    await validate(body);
    expect([status, validate.errors], path).toEqual([200, null]);
  }
});
