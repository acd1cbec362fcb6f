import { wait } from 'parley-bpmn';
import { expect, test, vi } from 'vitest';
import { web } from '../../engine/channels/web/index.ts';
import { manualClock } from '../support/clock.ts';
import { scratch } from '../support/scratch.ts';
import { ask, caller, manager, oneTask, site } from './site.ts';

const onCall = { kind: 'person', id: 'on-call' } as const;
const mine = '/inbox?mine=true&count=true&limit=2';

test.each(['memory', 'SQLite'])('a poll reads no run until one in that inbox moves (%s)', async (kind) => {
  const clock = manualClock();
  const { parley, api, store } = await site({
    clock,
    ...(kind === 'SQLite' && { store: `${scratch({})}/runs.db` }),
  });
  const others = await ask(parley, { askedOf: onCall });
  const own = [];
  for (let n = 0; n < 4; n++) {
    clock.advance(1);
    own.push(await ask(parley, { askedOf: manager }));
  }
  const { body } = await api(mine);
  expect(body).toMatchObject({ total: 4, items: [{ run: own[0]!.id }, { run: own[1]!.id }] });
  await parley.answer(others.id, 'now');
  const reads = [vi.spyOn(store, 'load'), vi.spyOn(store, 'page')];
  expect((await api(mine)).body).toEqual(body);
  for (const read of reads) expect(read).not.toHaveBeenCalled();
  // The same runs are listed in the same order, and only their journals have grown.
  await parley.answer(own[0]!.id, 'hm');
  expect((await api(mine)).body.items[0].request.card.isFollowUp).toBe(true);
  await parley.answer(own[3]!.id, 'now');
  expect((await api(mine)).body.total).toBe(3);
});

test("one caller's inbox is never served to another, and follows what `authorize` allows", async () => {
  const clock = manualClock();
  let isAllowed = true;
  const { parley, api, server } = await site({
    clock,
    authorize: ({ by }) => isAllowed && by.id === manager.id,
  });
  await ask(parley);
  const asOnCall = caller(server.address, web.signInLink(server.site, onCall).token);
  expect((await api('/inbox')).body.items).toHaveLength(1);
  expect((await asOnCall('/inbox')).body.items).toEqual([]);
  isAllowed = false;
  clock.advance(30_000);
  expect((await api('/inbox')).body.items).toEqual([]);
});

test('a count says where it stops', async () => {
  const { parley, api } = await site({
    xml: oneTask,
    handlers: { P: { work: () => wait({ prompt: 'Go?' }) } },
  });
  for (let n = 0; n < 503; n++) await parley.start('P');
  expect((await api(mine)).body).toMatchObject({ total: 502, isTotalPartial: true });
  expect((await api('/inbox?count=true')).body).not.toHaveProperty('isTotalPartial');
});
