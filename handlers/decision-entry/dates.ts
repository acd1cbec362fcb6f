import type { Json } from '../../engine/index.ts';

/** The first and last day of an ISO year, month or date; `undefined` for anything else. */
export function daysOf(value: Json | undefined): readonly [first: string, last: string] | undefined {
  const [, year, month, day] =
    (typeof value === 'string' && /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?$/.exec(value)) || [];
  if (year === undefined) return undefined;
  const first = `${year}-${month ?? '01'}-${day ?? '01'}`;
  const last = new Date(first);
  // `Date` takes the 30th of February for a day in March.
  if (last.toJSON()?.startsWith(first) !== true) return undefined;
  if (day === undefined) last.setUTCMonth(Number(month ?? 12), 0);
  return [first, last.toJSON().slice(0, 10)];
}
