import { wait, type Party } from 'parley-bpmn';
import { expect, test, vi } from 'vitest';
import { web } from '../../engine/channels/web/index.ts';
import { ship } from '../group-decision/group.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { ask, manager, oneTask, site } from './site.ts';

/** Polls as a page does. It gives the body, or nothing where that has not changed. */
function poller(address: string, token: string) {
  const tags = new Map<string, string>();
  async function poll(path: string, as = token) {
    const headers = { authorization: `Bearer ${as}`, 'if-none-match': tags.get(path) ?? '' };
    const response = await fetch(`${address}/api${path}`, { headers });
    tags.set(path, response.headers.get('etag') ?? tags.get(path)!);
    return response.status === 304 ? undefined : ((await response.json()) as Record<string, unknown>);
  }
  return poll;
}

function withClock() {
  const clock = { at: Date.parse('2031-01-01T00:00:00Z'), now: () => clock.at };
  return clock;
}

const many = (count: number) =>
  definitions(
    process(
      'P',
      nodes('startEvent', 's'),
      `<task id="work"><multiInstanceLoopCharacteristics><loopCardinality>=${count}</loopCardinality></multiInstanceLoopCharacteristics></task>`,
      flows('s>work'),
    ),
  );

test('a poll that finds nothing new reads no journal, and any entry is news', async () => {
  const { parley, store, address, token } = await site();
  const { id, open } = await ask(parley);
  const paths = ['/runs', `/runs/${id}`, `/runs/${id}/story`, `/runs/${id}/request?id=${open[0]!.id}`];
  const poll = poller(address, token);
  const areNew = () => Promise.all(paths.map(async (path) => (await poll(path)) !== undefined));
  expect(await areNew()).toEqual([true, true, true, true]);
  const reads = [vi.spyOn(store, 'page'), vi.spyOn(store, 'load')];
  expect(await areNew()).toEqual([false, false, false, false]);
  for (const read of reads) expect(read).not.toHaveBeenCalled();
  await parley.answer(id, 'hm');
  expect(await areNew()).toEqual([true, true, true, true]);
});

test("a voter's link reads no journal until the run moves, and its tag is nothing to another link", async () => {
  const { parley, store, address, linkTo } = await site();
  const askedOf = [manager, ...ship.askedOf];
  const run = await parley.start('Process_GroupDecision', { input: { ...ship, askedOf, needs: 2 } });
  await parley.answer(run.id, 'ship', { by: manager });
  const poll = poller(address, linkTo(run).token);
  expect(await poll('/link')).toMatchObject({ busy: true });
  const reads = [vi.spyOn(store, 'page'), vi.spyOn(store, 'load')];
  expect(await poll('/link')).toBeUndefined();
  for (const read of reads) expect(read).not.toHaveBeenCalled();
  await parley.answer(run.id, 'ship', { by: askedOf[1] });
  expect(await poll('/link')).toMatchObject({ sequel: { kind: 'settled' } });
  expect(await poll('/link', linkTo(run, 'PT1H').token)).toBeDefined();
});

test("a story's path is never older than its last line, after which a page asks for news", async () => {
  const { parley, api } = await site({ xml: oneTask });
  const { id } = await parley.start('P');
  const { length } = await parley.journal(id);
  const trace = parley.trace.bind(parley);
  vi.spyOn(parley, 'trace').mockImplementationOnce(async () => {
    const traces = await trace(id);
    await parley.complete(id, 'work');
    return traces;
  });
  const { instances, lines } = (await api(`/runs/${id}/story`)).body;
  expect([instances[0].reached, lines.length]).toEqual([['work'], length]);
});

test("one caller's tag is nothing to another", async () => {
  const { parley, server, address, token } = await site({ roles: { admin: [manager.id!] } });
  const { id } = await ask(parley, { askedOf: manager });
  const other = web.signInLink(server.site, { kind: 'person', id: 'other' }).token;
  const poll = poller(address, token);
  expect(await poll('/runs')).toMatchObject({ runs: [{ id }] });
  expect(await poll('/runs', other)).toEqual({ runs: [] });
  await poll(`/runs/${id}`);
  expect(await poll(`/runs/${id}`, other)).toMatchObject({ error: { code: 'FORBIDDEN' } });
});

test('what time or authorize changes is news, though no run has moved', async () => {
  const clock = withClock();
  const timed = await site({ xml: oneTask, clock });
  const { id } = await timed.parley.start('P');
  const poll = poller(timed.address, timed.token);
  expect(await poll('/runs?olderThan=PT1H')).toEqual({ runs: [] });
  clock.at += 3_600_000;
  expect(await poll('/runs?olderThan=PT1H')).toMatchObject({ runs: [{ id }] });

  let denied = '';
  const ruled = await site({ xml: oneTask, authorize: ({ action }) => action !== denied });
  const story = `/runs/${(await ruled.parley.start('P')).id}/story`;
  const pollRuled = poller(ruled.address, ruled.token);
  expect(await pollRuled(story)).toMatchObject({ allowed: ['cancel'] });
  await pollRuled('/runs');
  denied = 'cancel';
  expect(await pollRuled(story)).toMatchObject({ allowed: [] });
  denied = 'read';
  expect(await pollRuled('/runs')).toEqual({ runs: [] });
});

test("a run behind others' large ones is watched too", async () => {
  const clock = withClock();
  const member = (index = 0): Party => ({ kind: 'person', id: `member-${index}` });
  const work = {
    pure: true,
    handler: ({ index }: { index?: number }) => wait({ prompt: 'Go?', askedOf: member(index) }),
  };
  const { parley, address, token } = await site({ xml: many(101), clock, handlers: { P: { work } } });
  const { id } = await ask(parley, { askedOf: manager });
  clock.at++;
  for (let count = 0; count < 5; count++) await parley.start('P');
  const poll = poller(address, token);
  expect(await poll('/runs?openTo=me&limit=1')).toMatchObject({ runs: [{ id }] });
  await parley.answer(id, 'tonight');
  expect(await poll('/runs?openTo=me&limit=1')).toEqual({ runs: [] });
});

test('a listing and a story give less only where that is asked for', async () => {
  const { parley, api } = await site({ xml: many(5) });
  const { id } = await parley.start('P');
  const openWith = async (query: string) => (await api(`/runs${query}`)).body.runs[0].open.length;
  expect([await openWith(''), await openWith('?mostOpen=2')]).toEqual([5, 2]);
  const [whole, part] = [
    (await api(`/runs/${id}/story`)).body,
    (await api(`/runs/${id}/story?latest=3`)).body,
  ];
  expect(whole.earlier).toBeUndefined();
  expect(part).toEqual({
    ...whole,
    lines: whole.lines.slice(-3),
    earlier: { lines: whole.lines.length - 3, turns: 0 },
  });
});
