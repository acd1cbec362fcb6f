import { parseDuration } from '../../engine/values/iso-time.ts';
import { counted } from '../../engine/values/wording.ts';
import { hour, minute, second } from '../../engine/values/written-time.ts';

type Amount = readonly [count: number, unit: string];

/** `P1DT12H` is "1 day 12 hours". */
export function durationInWords(duration: string): string {
  const written = writtenAmounts(duration.toUpperCase());
  const amounts = (written.length > 0 ? written : impliedAmounts(duration)).filter(([count]) => count > 0);
  return amounts.map(([count, unit]) => counted(count, unit)).join(' ') || '0 seconds';
}

const units = { Y: 'year', M: 'month', W: 'week', D: 'day', TH: 'hour', TM: 'minute', TS: 'second' };

function writtenAmounts(iso: string): Amount[] {
  const time = iso.indexOf('T');
  return Array.from(iso.matchAll(/([\d.,]+)([YMWDHS])/g), ({ 1: digits = '', 2: letter, index }) => [
    Number(digits.replace(',', '.')),
    units[`${time >= 0 && index > time ? 'T' : ''}${letter}` as keyof typeof units],
  ]);
}

/** For the form that looks like a date and names no units, such as `P0000-00-02T04:00`. */
function impliedAmounts(duration: string): Amount[] {
  const { months = 0, days = 0, milliseconds = 0 } = parseDuration(duration) ?? {};
  return [
    [months, 'month'],
    [days, 'day'],
    [Math.floor(milliseconds / hour), 'hour'],
    [Math.floor((milliseconds % hour) / minute), 'minute'],
    [(milliseconds % minute) / second, 'second'],
  ];
}
