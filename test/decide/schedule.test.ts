import fc from 'fast-check';
import { Temporal } from 'temporal-polyfill';
import { beforeAll, expect, test } from 'vitest';
import { todaysRules } from '../../engine/journal/formats.ts';
import { afterFiring, dueOf, prepareToRead, scheduleOf, skipThrough } from '../../engine/model/schedule.ts';

beforeAll(() => prepareToRead());

const times = fc.integer({ min: Date.UTC(2030, 0), max: Date.UTC(2032, 0) });
const zones = fc.constantFrom('Europe/Rome', 'Australia/Lord_Howe', 'America/Santiago', '+05:45', '-11:00');
const lengths = fc.constantFrom('P1D', 'P1W', 'P1M', 'P1Y', 'PT7H', 'P1M2DT3H');
const starts = fc
  .tuple(times, zones)
  .map(([time, zone]) => Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(zone));

test('the nth time of a cycle is its start plus n times its length, as Temporal adds that', () => {
  const property = fc.property(starts, lengths, fc.nat(400), (start, length, count) => {
    let schedule = scheduleOf('cycle', `R/${start.toString()}/${length}`, 0, todaysRules)!;
    for (let fired = 0; fired < count; fired++) schedule = afterFiring(schedule);
    const multiplied = length.replace(/\d+/g, (amount) => String(Number(amount) * count));
    expect(dueOf(schedule)).toBe(start.add(multiplied).epochMilliseconds);
  });
  fc.assert(property, { seed: 15, numRuns: 300 });
});

test('skipping to a time ends where firing each repetition would', () => {
  const cycles = fc.oneof(
    fc
      .tuple(fc.constantFrom('R', 'R5'), starts, lengths, fc.boolean())
      .map(([repeat, time, length, isEnd]) =>
        [repeat, ...(isEnd ? [length, time] : [time, length])].join('/'),
      ),
    fc.constantFrom('0 30 2 * * SUN [Europe/Rome]', '0 0 9 L-2 * ?', '@weekly'),
  );
  const property = fc.property(cycles, times, fc.nat(60), (cycle, now, days) => {
    const first = scheduleOf('cycle', cycle, now, todaysRules)!;
    const until = now + days * 86_400_000;
    let stepped = first;
    while ((dueOf(stepped) ?? Infinity) <= until) stepped = afterFiring(stepped);
    expect(dueOf(skipThrough(first, until))).toBe(dueOf(stepped));
  });
  fc.assert(property, { seed: 15, numRuns: 150 });
});

test('any text is refused, or gives times that can be written', () => {
  const pieces = fc.constantFrom(
    ...'R R0 R2 R-1 / / / P1D -PT1H P99999Y 0000-01-01 9999-12-31 T23:59 T24 W53 Z +23:59 @Asia/Tokyo [UTC]'.split(
      ' ',
    ),
    ...'0 ,* ,? ,L-3 ,1/0 ,* * * ,@daily,TZ=x '.split(','),
  );
  const forms = fc.constantFrom('duration', 'date', 'cycle');
  const property = fc.property(forms, fc.array(pieces, { maxLength: 7 }), (form, parts) => {
    const schedule = scheduleOf(form, parts.join(''), Date.UTC(2030, 0), todaysRules);
    const dues = schedule ? [dueOf(schedule), dueOf(afterFiring(schedule))] : [];
    expect(() => dues.map((due) => new Date(due ?? 0).toISOString())).not.toThrow();
  });
  fc.assert(property, { seed: 15, numRuns: 5_000 });
});
