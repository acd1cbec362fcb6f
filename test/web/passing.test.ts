import { expect, test } from 'vitest';
import { web } from '../../engine/channels/web/index.ts';
import { ask, caller, manager, site } from './site.ts';

const deputy = { kind: 'person', id: 'deputy' } as const;

test("a token's holder passes on their own question, and nobody else's", async () => {
  const { parley, api } = await site();
  const { id } = await ask(parley, { askedOf: manager });
  const { body } = await api(`/runs/${id}/pass`, { to: deputy, reason: 'I am away' });
  expect(body.open).toMatchObject([{ askedOf: deputy, passed: { by: manager, reason: 'I am away' } }]);
  expect((await api(`/runs/${id}/pass`, { to: manager })).status).toBe(403);
  expect((await api(`/runs/${id}/pass`, { to: 'deputy' })).status).toBe(400);
  expect((await api(`/runs/${id}/story`)).body.exchange.at(-1)).toMatchObject({
    heading: 'Passed to the person "deputy" by the person "release-manager"',
    text: 'I am away',
  });
});

test('a link passes its question on, and from then on says only that', async () => {
  const { parley, address, server, linkTo } = await site();
  const run = await ask(parley, { askedOf: manager });
  const old = caller(address, linkTo(run).token);
  const gone = {
    by: manager,
    expires: expect.any(String),
    passed: { to: deputy, by: manager, at: expect.any(String) },
  };
  expect((await old('/link/pass', { to: deputy, request: 'A_Answer:2' })).status).toBe(403);
  expect((await old('/link/pass', { to: { kind: 'agent', id: 'bot' } })).status).toBe(403);
  expect((await old('/link/pass', { to: deputy })).body).toEqual(gone);
  expect((await old('/link', { output: { text: 'now' } })).body.error.code).toBe('WRONG_ANSWERER');
  expect((await old('/link/pass', { to: manager })).status).toBe(403);

  const { open } = await parley.get(run.id);
  const theirs = caller(address, web.questionLink(server.site, run.id, open[0]!).token);
  const { request } = (await theirs('/link', { output: { text: 'hm' } })).body;
  expect((await old('/link')).body).toEqual(gone);
  await theirs('/link', { request: request.id, output: { text: 'tonight' } });
  expect((await parley.get(run.id)).output).toMatchObject({ answer: 'tonight', answeredBy: deputy });
  expect((await old('/link')).body).toEqual(gone);
});
