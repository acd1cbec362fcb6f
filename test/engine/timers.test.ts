import { join } from 'node:path';
import type { ParleyOptions, Run } from 'parley-bpmn';
import { replay } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { command } from '../support/command.ts';
import { flows, nodes, parleyOn, parleyWith } from '../support/diagram.ts';
import { startInFirstFormat } from '../support/first-format.ts';
import { scratch } from '../support/scratch.ts';
import { boundary, catching, day, P, timer } from './drawing.ts';

const reminding = (form: string, text: string) =>
  P(nodes('task', 'a remind'), boundary('t', 'a', timer(form, text), false), flows('s>a', 't>remind'));
const dueIn = ({ open }: Run) => open.find(({ element }) => element === 't')?.due;
const reminders = ({ open }: Run) => open.filter(({ element }) => element === 'remind').length;

/** The first times at which it fires, in UTC and without the year's century or idle zeros. */
async function firings(xml: string, count: number, { now = '2031-01-01T00:00Z', isOld = false } = {}) {
  const clock = manualClock(now);
  const parley = await parleyOn(xml, { clock });
  const { id } = await (isOld ? startInFirstFormat(parley, 'a') : parley.start('P'));
  const times: string[] = [];
  for (
    let due = dueIn(await parley.get(id));
    due && times.length < count;
    due = dueIn(await parley.get(id))
  ) {
    times.push(due.slice(2).replace(/(:00)?\.000Z$/, ''));
    clock.advance(Date.parse(due) - clock.now());
    await parley.tick();
  }
  return times.join(' ');
}

describe('a cycle', () => {
  const acrossSpring = '31-03-29T08:00 31-03-30T07:00 31-03-31T07:00';

  test.for([
    ['R/2031-03-29T09:00:00+01:00[Europe/Rome]/P1D', acrossSpring],
    ['R/2031-03-29T09:00[Europe/Rome]/P1D', acrossSpring],
    ['R-1/2031-03-29T09:00:00@Europe/Rome/P1D', acrossSpring],
    ['R/2031-03-29T08:00Z[Europe/Rome]/P1D', acrossSpring],
    ['R/20310329T0900@Europe/Rome/P00000001', acrossSpring],
    ['R/2031-03-29T09:00@Europe/Rome/2031-03-30T09:00', acrossSpring],
    ['R3--2031-03-29T09:00@Europe/Rome--P1D', acrossSpring],
    ['R3/P1D/2031-03-31T09:00@Europe/Rome', acrossSpring],
    ['="R/" + string(date and time("2031-03-29T09:00:00@Europe/Rome")) + "/P1D"', acrossSpring],
    ['R/2031-03-29T09:00@Europe/Rome/PT24H', '31-03-29T08:00 31-03-30T08:00 31-03-31T08:00'],
    ['R/2031-03-29T09:00@Pacific/Palau/P1W', '31-03-29T00:00 31-04-05T00:00 31-04-12T00:00'],
    // The clocks skip 2:30 on 30 March, and show it twice on 26 October.
    ['R/2031-03-29T02:30@Europe/Rome/P1D', '31-03-29T01:30 31-03-30T01:30 31-03-31T00:30'],
    ['R/2031-03-30T02:30@Europe/Rome/P1D', '31-03-30T01:30 31-03-31T00:30 31-04-01T00:30'],
    ['R/2031-10-25T02:30@Europe/Rome/P1D', '31-10-25T00:30 31-10-26T00:30 31-10-27T01:30'],
    ['R/2031-10-26T02:30+01:00[Europe/Rome]/PT1H', '31-10-26T01:30 31-10-26T02:30 31-10-26T03:30'],
    ['R/2031-01-31T09:00Z/P1M', '31-01-31T09:00 31-02-28T09:00 31-03-31T09:00'],
    ['R/2031-03-01T00:30+02:00/P1M', '31-02-28T22:30 31-03-31T22:30 31-04-30T22:30'],
    ['R/2031-01-31T22:00-05:00/P1M', '31-02-01T03:00 31-03-01T03:00 31-04-01T03:00'],
    ['R/1900-01-31T09:00@America/New_York/P1M', '31-01-31T14:00 31-02-28T14:00 31-03-31T13:00'],
    ['R2/2031-W02-1T09Z/2031-006T10,5Z', '31-01-06T09:00 31-01-06T10:30'],
    ['R2/2031-02-01T09:00+01:00/17:00', '31-02-01T08:00 31-02-01T16:00'],
    ['R2/2031-02-01/03-01', '31-02-01T00:00 31-03-01T00:00'],
    ['R/P1M/2031-02-28T12:00Z', '31-01-28T12:00 31-02-28T12:00'],
    ['R9/PT12H/2031-01-01T20:00Z', '31-01-01T08:00 31-01-01T20:00'],
    ['R2/P0000-00-01T12:00:00', '31-01-02T12:00 31-01-04T00:00'],
    ['=cycle(2, duration("PT1H"))', '31-01-01T01:00 31-01-01T02:00'],
    ['=cycle(duration("P1M"))', '31-02-01T00:00 31-03-01T00:00 31-04-01T00:00'],
    ['=cycle(repetitions: null, interval: @"P1D")', '31-01-02T00:00 31-01-03T00:00 31-01-04T00:00'],
    ['"R2/PT0,5H"', '31-01-01T00:30 31-01-01T01:00'],
  ])('%s', async ([text, times]) => {
    expect(await firings(reminding('Cycle', text!), 3)).toBe(times);
  });

  // 1 January 2031 is a Wednesday.
  test.for([
    ['30 9 * * *', '31-01-01T09:30 31-01-02T09:30'],
    ['15 30 9 * * *', '31-01-01T09:30:15 31-01-02T09:30:15'],
    ['0 0/20 * * * ?', '31-01-01T00:20 31-01-01T00:40'],
    ['0 0 9 ? feb mon-fri', '31-02-03T09:00 31-02-04T09:00'],
    ['0 0 9 ? * 2', '31-01-07T09:00 31-01-14T09:00'],
    ['0 0 9 ? * 2 2031', '31-01-06T09:00 31-01-13T09:00'],
    ['0 0 9 ? * FRI#3', '31-01-17T09:00 31-02-21T09:00'],
    ['0 0 9 L * ?', '31-01-31T09:00 31-02-28T09:00'],
    ['0 0 9 L-3 * ?', '31-01-28T09:00 31-02-25T09:00'],
    ['0 9 2 * FRI', '31-01-02T09:00 31-01-03T09:00'],
    ['0 0 9 2 * FRI', '31-05-02T09:00 32-01-02T09:00'],
    ['0 0 9 1 1 ? 2032', '32-01-01T09:00'],
    ['0 23-1 * * *', '31-01-01T01:00 31-01-01T23:00'],
    ['0 0 22-4/3 * * *', '31-01-01T01:00 31-01-01T04:00'],
    ['0 9 * * sat-MON', '31-01-04T09:00 31-01-05T09:00'],
    ['0 9 * * 7-0', '31-01-05T09:00 31-01-12T09:00'],
    ['0 0 9 ? * 7-1 *', '31-01-04T09:00 31-01-05T09:00'],
    ['0 9 31-1 DEC-JAN *', '31-01-01T09:00 31-01-31T09:00'],
    ['@daily', '31-01-02T00:00 31-01-03T00:00'],
    ['="@monthly" + " [Asia/Tokyo]"', '31-01-31T15:00 31-02-28T15:00'],
    ['CRON_TZ=Europe/Rome 0 9 29,30 3 *', '31-03-29T08:00 31-03-30T07:00'],
    ['0 0 9 29,30 3 * Europe/Rome', '31-03-29T08:00 31-03-30T07:00'],
    ['0 30 2 30,31 3 *@Europe/Rome', '31-03-30T01:00 31-03-31T00:30'],
    ['0 30 2 26,27 10 * [Europe/Rome]', '31-10-26T00:30 31-10-27T01:30'],
  ])('as cron: %s', async ([text, times]) => {
    expect(await firings(reminding('Cycle', text!), 2)).toBe(times);
  });

  test('counts weekdays as Quartz does in a file for Camunda 7', async () => {
    const xml = reminding('Cycle', '0 0 9 ? * 2').replace(
      '<definitions ',
      '<definitions xmlns:camunda="http://camunda.org/schema/1.0/bpmn" ',
    );
    expect(await firings(xml, 1)).toBe('31-01-06T09:00');
  });

  test.for([
    ['R/2031-03-29T09:00:00+01:00[Europe/Rome]/P1D', '31-03-29T08:00 31-03-30T08:00'],
    ['R/2031-03-01T00:30+02:00/P1M', '31-02-28T22:30 31-03-28T22:30'],
  ])('in a run of format 1, %s still counts in UTC', async ([text, times]) => {
    expect(await firings(reminding('Cycle', text!), 2, { isOld: true })).toBe(times);
  });
});

describe('a timer that fires once', () => {
  test.for([
    ['Date', '2031-07-01T09:00@America/Argentina/Buenos_Aires', '31-07-01T12:00'],
    ['Date', '20310701T090000+0200', '31-07-01T07:00'],
    ['Date', '2032-W01-1', '31-12-29T00:00'],
    ['Date', '2032366T23:59,5', '32-12-31T23:59:30'],
    ['Duration', "'PT1S'", '31-01-01T00:00:01'],
    ['Duration', 'P0001-045', '32-02-15T00:00'],
    ['Duration', '2031-03-29T09:00@Europe/Rome/P1D', '31-03-30T07:00'],
  ])('%s %s', async ([form, text, time]) => {
    expect(await firings(reminding(form!, text!), 2)).toBe(time);
  });

  const late = '=date and time("2029-12-31T22:30:00Z") - now()';

  test.for(['-PT1H', '-P1Y', 'PT-1H-30M', late])('%s has passed, and fires at once', async (text) => {
    const parley = await parleyOn(reminding('Duration', text), { clock: manualClock() });
    expect(reminders(await parley.start('P'))).toBe(1);
  });

  test('in a run of format 1, a duration that has passed is still an incident', async () => {
    const xml = P(nodes('task', 'a'), catching('t', timer('Duration', late)), flows('s>a>t'));
    const parley = await parleyOn(xml, { clock: manualClock() });
    const { id } = await startInFirstFormat(parley, 'a');
    expect((await parley.complete(id, 'a', {})).error?.code).toBe('EXPRESSION_FAILED');
  });
});

test.for([
  ['Cycle', 'R/2031-01-01T09:00@Europe/Roma/P1D', 'no time zone "Europe/Roma". Did you mean "Europe/Rome"?'],
  ['Cycle', '0 9 * * * [Mars/Olympus]', 'no time zone "Mars/Olympus"'],
  ['Cycle', '61 * * * *', 'Invalid value for minute: 61'],
  ['Cycle', '0 0 30 2 *', 'a day that never comes'],
  ['Cycle', 'R/PT0S', 'at least a millisecond'],
  ['Cycle', 'R2/2031-02-02/2031-02-01', 'ends before it starts'],
  ['Cycle', 'R/-PT1H', 'cron such as'],
  ['Cycle', 'R2/soon/P1D', 'found "R2/soon/P1D"'],
  ['Cycle', `R${'9'.repeat(30)}/P1D`, 'an ISO 8601 cycle'],
  ['Duration', `PT${'0'.repeat(1_000)}1H`, 'longer than the limit'],
  ['Cycle', 'PT1H', 'That is a duration'],
  ['Duration', '0 9 * * *', 'That is a cycle'],
  ['Duration', 'PT1H-5M', 'an ISO 8601 duration'],
  ['Date', '2031-W53-1', 'an ISO 8601 date'],
  ['Date', '2031-366', 'an ISO 8601 date'],
])('the %s %s is refused at load', async ([form, text, why]) => {
  await expect(parleyOn(reminding(form!, text!))).rejects.toThrow(why);
});

describe('repetitions that were missed', () => {
  /** A stored run that nothing has looked at for some days. */
  async function afterDowntime(cycle: string, days: number, options: ParleyOptions) {
    const folder = scratch({ 'p.bpmn': reminding('Cycle', cycle) });
    const clock = manualClock();
    const shared = { diagrams: [folder], store: join(folder, 'runs.db'), clock };
    const parley = await parleyWith({ ...shared, ...options });
    const { id } = await parley.start('P');
    clock.advance(days * day + 1);
    await parley.tick();
    return { parley, id, shared };
  }

  test.for([
    ['R/PT1H', 3, '2030-01-04T01:00:00.000Z'],
    ['R5/PT1H', 3, undefined],
    ['R/PT0.002S', 3_650, '2039-12-30T00:00:00.002Z'],
    ['R/2030-01-01T09:00@Europe/Rome/P1D', 180, '2030-06-30T07:00:00.000Z'],
    ['* * * * * *', 3_650, '2039-12-30T00:00:01.000Z'],
  ] as const)('of %s come as one, and it keeps its times', async ([cycle, days, next]) => {
    const { parley, id } = await afterDowntime(cycle, days, { missedCycles: 'once' });
    const run = await parley.get(id);
    expect([reminders(run), dueIn(run)]).toEqual([1, next]);
  });

  test.for([
    ['once', 'each', 1],
    [undefined, 'once', 3],
  ] as const)(
    'written with %s, a run reads and replays the same with %s',
    async ([writer, reader, count]) => {
      const { parley, id, shared } = await afterDowntime('@daily', 3, { missedCycles: writer });
      const other = await parleyWith({ ...shared, missedCycles: reader });
      expect(reminders(await other.get(id))).toBe(count);
      expect(await other.get(id)).toEqual(await parley.get(id));
      for (const live of [false, true]) {
        const options = { diagrams: shared.diagrams, missedCycles: reader, live };
        const { results } = await replay([await parley.journal(id)], options);
        expect(results).toMatchObject([{ outcome: 'same' }]);
      }
    },
  );

  test('the flag does the same, and a wrong value is refused', async () => {
    const folder = scratch({ 'p.bpmn': reminding('Cycle', 'R/PT1H') });
    const store = join(folder, 'runs.db');
    const parley = await parleyWith({ diagrams: [folder], store, clock: manualClock('2020-01-01') });
    const { id } = await parley.start('P');
    await command(['next', id, '--store', store, '--missed-cycles', 'once']);
    const skips = (await parley.journal(id)).filter((entry) => entry.type === 'resolved');
    expect(skips).toMatchObject([{ resolver: 'clock', skipsMissed: true }]);
    await expect(parleyWith({ missedCycles: 'never' as never })).rejects.toThrow('expected "each" or "once"');
  });
});
