import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDuration, isoTime, parseDuration, parseTime } from '../../engine/values/iso-time.ts';

test.each([
  ['2030-01-01T00:00:00Z', 'P1Y2M3W4DT5H6M7.5S', 1, '2031-03-26T05:06:07.500Z'],
  ['2030-01-01T00:00:00Z', ' pt1,5h\r\n', 1, '2030-01-01T01:30:00.000Z'],
  ['2030-01-01T00:00:00Z', 'P0.5Y', 1, '2030-07-01T00:00:00.000Z'],
  ['2030-01-31T09:00:00Z', 'P1M', 1, '2030-02-28T09:00:00.000Z'],
  ['2030-01-31T09:00:00Z', 'P1M', 2, '2030-03-31T09:00:00.000Z'],
  ['2032-02-29T09:00:00Z', 'P1Y', 1, '2033-02-28T09:00:00.000Z'],
  ['2030-03-31T09:00:00Z', 'P1MT1H', -1, '2030-02-28T08:00:00.000Z'],
])('%s plus %j × %i', (from, text, times, expected) => {
  expect(isoTime(addDuration(Date.parse(from), parseDuration(text)!, times))).toBe(expected);
});

test.each([
  '',
  'P',
  'PT',
  'P1DT',
  '1D',
  'P1H',
  'PT1D',
  '-P1D',
  'P1D1Y',
  'P0.5M',
  'P999999Y',
  `PT${'9'.repeat(400)}S`,
])('%j is no duration', (text) => expect(parseDuration(text)).toBeUndefined());

test.each([
  ['2030-06-01', '2030-06-01T00:00:00.000Z'],
  [' 2030-06-01t09:30 ', '2030-06-01T09:30:00.000Z'],
  ['2030-06-01 09:30:15,123456z', '2030-06-01T09:30:15.123Z'],
  ['2030-06-01T09:30:00-0530', '2030-06-01T15:00:00.000Z'],
  ['2030-06-01T09:30:00+02:00[Europe/Berlin]', '2030-06-01T07:30:00.000Z'],
  ['2030-06-01T24:00:00Z', '2030-06-02T00:00:00.000Z'],
  ['0099-01-01', '0099-01-01T00:00:00.000Z'],
])('the time %j', (text, expected) => expect(isoTime(parseTime(text)!)).toBe(expected));

test.each([
  '2030-02-30',
  '2030-13-01',
  '2030-06-01T24:00:01',
  '2030-06-01T09:60',
  '2030-06-01T09:00+24:00',
  '2030-06-01T09:00[Europe/Berlin]',
  '01/06/2030',
  'June 2030',
  '2030',
])('%j is no time', (text) => expect(parseTime(text)).toBeUndefined());

test('every time that is written is read back', () => {
  const times = fc.integer({ min: 0, max: Date.UTC(9999, 11, 31) });
  fc.assert(
    fc.property(times, (ms) => parseTime(isoTime(ms)) === ms),
    { seed: 3, numRuns: 2_000 },
  );
});

test('whatever is read can be written', () => {
  const pieces = fc.constantFrom(...'P T R / Y M W D H S Z - : . , 0 1 31 99999 2030-02-28'.split(' '));
  fc.assert(
    fc.property(fc.constantFrom('P', 'P0001', '2030-'), fc.array(pieces, { maxLength: 6 }), (start, rest) => {
      const text = start + rest.join('');
      const duration = parseDuration(text);
      expect(() =>
        isoTime(duration ? addDuration(Date.UTC(2030, 0), duration) : (parseTime(text) ?? 0)),
      ).not.toThrow();
    }),
    { seed: 3, numRuns: 5_000 },
  );
});
