import { wait } from 'parley-bpmn';
import { expect, test, vi } from 'vitest';
import { watchRun } from '../../engine/present/watch-run.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';

const xml = definitions(process('P', nodes('startEvent', 's'), nodes('task', 'a b'), flows('s>a>b')));

/** A run that asks, with a watch until it is at `b`. Its clock starts in 1970, so a deadline is long past for the watch. */
async function watched(deadline?: string, now = () => 0) {
  const handlers = { P: { a: () => wait({ prompt: 'Go on?', deadline }) } };
  const parley = await parleyOn(xml, { handlers, clock: { now } });
  const { id } = await parley.start('P');
  const stop = new AbortController();
  const until = vi.fn(({ open }) => open[0]?.element === 'b');
  const watch = () =>
    watchRun(parley, id, {
      until,
      signal: stop.signal,
      onError: (error) => expect.unreachable(String(error)),
    });
  return { parley, id, stop, until, watch };
}

test('a watch ends at the change that it waits for', async () => {
  const { parley, id, until, watch } = await watched();
  const watching = watch();
  await vi.waitFor(() => expect(until).toHaveReturnedWith(false), 30_000);
  await parley.answer(id, 'yes');
  await watching;
  expect(until).toHaveLastReturnedWith(true);
});

test('a watch fires a deadline, though no worker runs', async () => {
  let time = 0;
  const { parley, id, watch } = await watched('PT1H', () => time);
  time = 3_600_000;
  await watch();
  expect(await parley.journal(id)).toContainEqual(expect.objectContaining({ resolver: 'clock' }));
});

test('a watch goes on past a time that moves nothing, until its signal', async () => {
  const { parley, stop, until, watch } = await watched('PT1H');
  const next = vi.spyOn(parley, 'next');
  const watching = watch();
  await vi.waitFor(() => expect(next).toHaveResolved(), 30_000);
  stop.abort();
  await watching;
  expect(next).toHaveBeenCalledOnce();
  expect(until).not.toHaveReturnedWith(true);
});

test('a watch tries a deadline again if the store was away', async () => {
  let time = 0;
  const { parley, id, stop, until } = await watched('PT1H', () => time);
  time = 3_600_000;
  vi.spyOn(parley, 'next').mockRejectedValueOnce(new Error('away'));
  const onError = vi.fn();
  await watchRun(parley, id, { until, signal: stop.signal, onError });
  expect(onError).toHaveBeenCalledOnce();
});
