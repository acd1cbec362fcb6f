import type { Parley, ParleyOptions } from 'parley-bpmn';
import { expect, onTestFinished, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { parleyOn } from '../support/diagram.ts';
import { day, hour, scheduled } from './drawing.ts';

/** The times for which runs were started, in order. */
export async function dueTimes(parley: Parley) {
  const { runs } = await parley.runs();
  const headers = await Promise.all(runs.map(async ({ id }) => (await parley.journal(id))[0]!));
  return headers
    .flatMap((header) => (header.type === 'started' ? (header.due?.slice(5, 16) ?? []) : []))
    .sort();
}

export const daily = scheduled('Cycle', '0 0 9 * * *');

/** `newStore` gives the target of an empty store that several programs can share. */
export function scheduleSuite(newStore: () => string) {
  function site() {
    const [store, clock] = [newStore(), manualClock()];
    const open = (xml: string, options: ParleyOptions = {}) =>
      parleyOn(xml, { store, clock, schedules: true, ...options });
    return { clock, open };
  }

  test('each time starts one run, however many programs keep the schedule', async () => {
    const { clock, open } = site();
    const all = await Promise.all([open(daily), open(daily), open(daily)]);
    const moved: number[] = [];
    for (let round = 0; round < 6; round++) {
      moved.push((await Promise.all(all.map((parley) => parley.tick()))).flat().length);
      clock.advance(day / 2);
    }
    expect(moved).toEqual([0, 1, 0, 1, 0, 1]);
    expect(await dueTimes(all[0])).toEqual(['01-01T09:00', '01-02T09:00', '01-03T09:00']);
  });

  test('a cycle counts from when the store first had it, and all that downtime missed starts one run', async () => {
    const { clock, open } = site();
    const hourly = scheduled('Cycle', 'R/PT1H');
    await (await open(hourly)).close();
    clock.advance(5.5 * hour);
    const parley = await open(hourly);
    for (const wait of [0, 0, hour / 2]) {
      clock.advance(wait);
      await parley.tick();
    }
    expect(await dueTimes(parley)).toEqual(['01-01T01:00', '01-01T06:00']);
  });

  test('pruning a run, or editing the rest of the diagram, does not bring its time back', async () => {
    const { clock, open } = site();
    const once = scheduled('Date', '2030-01-01T05:00:00Z');
    const first = await open(once);
    clock.advance(day);
    const [run] = await first.tick();
    await first.cancel(run!.id);
    expect(await first.prune({ olderThan: 'PT0S' })).toBe(1);
    expect(await (await open(once.replaceAll('P_do', 'P_other'))).tick()).toEqual([]);
  });

  test('an edited timer counts from the edit, and a time that both versions have starts one run', async () => {
    const { clock, open } = site();
    const old = await open(daily);
    clock.advance(8 * hour);
    const edited = await open(scheduled('Cycle', '0 7,9,11 * * *'));
    for (let round = 0; round < 5; round++) {
      for (const parley of [edited, old]) await parley.tick();
      clock.advance(hour);
    }
    expect(await dueTimes(old)).toEqual(['01-01T09:00', '01-01T11:00']);
  });

  test('a worker starts the run, and does its steps', async () => {
    const { clock, open } = site();
    const parley = await open(daily, { handlers: { P: { P_do: () => ({}) } } });
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    void parley.work({ signal: stop.signal });
    clock.advance(day);
    await expect
      .poll(async () => (await parley.runs()).runs, { timeout: 20_000 })
      .toMatchObject([{ status: 'ended' }]);
  });
}
