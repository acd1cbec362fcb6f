import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { event, timer } from '../engine/drawing.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';
import { begunBy, day, elementsAt, hour, scheduled } from './drawing.ts';
import { daily, dueTimes, scheduleSuite } from './schedule-suite.ts';

const newFile = () => join(scratch(), 'runs.db');

describe('on SQLite', () => scheduleSuite(newFile));

test.each([
  ['Cycle', 'R2/PT6H', ['01-01T06:00', '01-01T12:00']],
  ['Cycle', 'R/2020-01-01T09:00:00+01:00[Europe/Rome]/P1D', ['01-01T08:00', '01-02T08:00']],
  ['Cycle', '="R2/PT" + string(2 * 5) + "H"', ['01-01T10:00', '01-01T20:00']],
  ['Cycle', '=cycle(2, duration("PT7H"))', ['01-01T07:00', '01-01T14:00']],
  ['Duration', 'PT3H', ['01-01T03:00']],
  ['Date', '=now() + duration("PT4H")', ['01-01T04:00']],
  ['Date', '2029-06-01T00:00:00Z', ['06-01T00:00']],
])('the %s %s starts runs at its times', async (form, text, times) => {
  const clock = manualClock();
  const parley = await parleyOn(scheduled(form, text), { clock, schedules: true });
  for (let passed = 0; passed < 2 * day; passed += hour, clock.advance(hour)) await parley.tick();
  expect(await dueTimes(parley)).toEqual(times);
});

test('schedules are off unless they are turned on, for all processes or for some', async () => {
  const xml = definitions(...['P', 'Q'].map((id) => begunBy(id, timer('Cycle', 'R/PT1H'))));
  const started = async (schedules?: boolean | string[]) => {
    const clock = manualClock();
    const parley = await parleyOn(xml, { clock, schedules });
    clock.advance(day);
    return (await parley.tick()).map((run) => run.process);
  };
  expect([await started(), await started([]), await started(['Q']), await started(true)]).toEqual([
    [],
    [],
    ['Q'],
    ['P', 'Q'],
  ]);
  await expect(started(['q'])).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining('"Q"'),
  });
  await expect(started('P' as never)).rejects.toMatchObject({ code: 'INVALID_OPTION' });
});

test('each timer start of a process has its own schedule, and its run begins there', async () => {
  const starts = ['a', 'b'].map((id) => event('startEvent', `at_${id}`, timer('Cycle', 'R/PT1H')));
  const clock = manualClock();
  const xml = definitions(
    process('P', nodes('startEvent', 's'), ...starts, nodes('task', 'a b'), flows('at_a>a', 'at_b>b')),
  );
  const parley = await parleyOn(xml, { clock, schedules: true });
  clock.advance(hour);
  expect((await parley.tick()).map(elementsAt)).toEqual([['a'], ['b']]);
});

test('a schedule that could start no run is refused at once, but only if it is on', async () => {
  for (const text of ['every day', '', '=missing']) {
    const xml = scheduled('Cycle', text);
    await expect(parleyOn(xml, { schedules: true })).rejects.toThrow(/test\.bpmn:\d+ P_s: /);
    expect((await (await parleyOn(xml)).start('P')).status).toBe('waiting');
  }
  const schemas = { P: { input: { required: ['order'] } } };
  await expect(parleyOn(daily, { schedules: true, schemas })).rejects.toMatchObject({
    code: 'INVALID_INPUT',
  });
});

test('a copy of the store goes on where the schedule had got to', async () => {
  const [clock, to] = [manualClock(), newFile()];
  const source = await engineWith({
    diagrams: [scratch({ 'p.bpmn': daily })],
    store: newFile(),
    clock,
    schedules: true,
  });
  const early = await parleyOn(daily, { store: to, clock, schedules: true });
  clock.advance(day);
  await source.parley.tick();
  await source.copyRuns({ to });
  await early.tick();
  clock.advance(day);
  await early.tick();
  expect(await dueTimes(early)).toEqual(['01-01T09:00', '01-02T09:00']);
});
