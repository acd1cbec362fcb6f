import { addDuration, lastTime, type Duration } from '../../values/iso-time.ts';
import { instantAt, type ZonedTime } from './zones.ts';

/** The times `from + count × every`, for the counts from `count` up to `last`. */
export interface Series {
  readonly from: ZonedTime;
  readonly every: Duration;
  readonly count: number;
  /** Left out, there is no end. */
  readonly last: number | undefined;
}

export const noTime: Duration = { months: 0, days: 0, milliseconds: 0 };

/** Counted from the beginning each time, so that "every month" from the 31st comes back to the 31st. */
export function timeAt({ from, every }: Series, count: number): number {
  const wall = addDuration(from.wall, { ...every, milliseconds: 0 }, count);
  // Not a number, if it is past all that a date can hold.
  if (!(wall < lastTime)) return lastTime;
  const midway = wall === from.wall ? from.instant : instantAt(wall, from.zone);
  return Math.min(Math.round(midway + every.milliseconds * count), lastTime);
}

/** The first count whose time is after `time`, or else one past the last. The search doubles its stride. */
export function countAfter(series: Series, time: number): number {
  const isPast = (count: number): boolean =>
    count <= (series.last ?? Infinity) && timeAt(series, count) <= Math.min(time, lastTime - 1);
  let { count } = series;
  while (isPast(count)) {
    let stride = 1;
    while (isPast(count + 2 * stride)) stride *= 2;
    count += stride;
  }
  return count;
}
