import { expect, test, vi } from 'vitest';
import { aimOf } from '../../engine/channels/github/aim.ts';
import { Client } from '../../engine/channels/github/client.ts';
import { placesDue } from '../../engine/channels/github/poll.ts';
import { standInForGitHub } from '../support/github.ts';
import { setUp } from './setup.ts';

test('a reply costs the threads of its own place, and no others', async () => {
  const { hub, clock, ask, round, engine, repliesOf } = await setUp();
  const places = Array.from({ length: 12 }, (_, at) => `acme/shop#${at + 1}`);
  const runs = await Promise.all(places.map((github) => ask({ postTo: { github } })));
  await round();
  for (const place of places) hub.add('ana-gh', 'now', place);
  clock.advance(60_000);
  const list = vi.spyOn(engine.services.store.values, 'list');
  await round();
  expect((await Promise.all(runs.map(repliesOf))).flat()).toHaveLength(places.length);
  expect(list.mock.calls.filter(([space]) => space === 'github threads')).toHaveLength(2);
});

test('places at which all has closed take turns, behind the open ones', () => {
  const places = ['a', 'b', 'c', 'd', 'open'].map((place) => ({ place, isOpen: place === 'open' }));
  const visits = new Map(['c', 'a', 'b'].map((place, at) => [place, { at, wasRefused: false }]));
  expect(placesDue(places, visits, 10_000)).toEqual(['open', 'd', 'c']);
});

test("it stops short of GitHub's 500 comments an hour, and goes on reading", async () => {
  const { env, calls } = await standInForGitHub();
  let now = 0;
  const stop = new AbortController().signal;
  const client = new Client({ url: env.GITHUB_API_URL, token: env.GITHUB_TOKEN, now: () => now, stop });
  const path = '/repos/acme/shop/issues/7/comments';
  const comment = () => client.call('POST', path, { body: { body: 'text' } });
  for (; calls.length < 450; now += 1_000) await comment();
  await expect(comment()).rejects.toThrow('further comments wait');
  expect((await client.call('GET', path)).status).toBe(200);
  now = 3_600_000;
  expect((await comment()).status).toBe(201);
});

test("a tag that two questions happen to share means the one that is open to the comment's author", () => {
  const comment = {
    id: 3,
    body: '',
    author: 'ana-gh',
    isBot: false,
    isByApp: false,
    createdAt: 9,
    updatedAt: 9,
  };
  const shown = ['ben-gh', 'ana-gh'].map((to) => ({
    comment,
    marker: { kind: 'question', mark: `3fa9c-${to}`, thread: to, to, openUntil: Infinity },
  }));
  const words = { own: 'Q-3FA9C now', quoted: '' };
  const aim = aimOf({ comment, words, shown, isAsked: ({ marker }) => marker.to === 'ana-gh', previous: 0 });
  expect(aim).toEqual({ at: shown[1] });
});
