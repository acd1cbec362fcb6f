import { isoTime } from '../../values/iso-time.ts';
import { didYouMean, show } from '../../values/wording.ts';
import type { WrittenTime } from '../../values/written-time.ts';

/** A name such as `Europe/Rome`, or a fixed number of milliseconds ahead of UTC. */
type Zone = string | number;

/** A moment, and what the clocks of its zone show then. Months and days are counted on those clocks. */
export interface ZonedTime {
  readonly instant: number;
  readonly wall: number;
  readonly zone: Zone;
}

let temporal: typeof import('temporal-polyfill').Temporal | undefined;

/** Has to be awaited before a zone is used by name. Most diagrams name none, and start sooner without it. */
export async function loadZones(): Promise<void> {
  temporal ??= (await import('temporal-polyfill')).Temporal;
}

/** Throws a `RangeError`, in words for the user, unless it names a zone. */
export function checkZone(name: string): void {
  try {
    wallAt(0, name);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    const hint = didYouMean(name, Intl.supportedValuesOf('timeZone'));
    throw new RangeError(`There is no time zone ${show(name)}.${hint}`, { cause });
  }
}

/** A time that the clocks skip is put off by the length of the gap. Of two that show the same, it is the first. */
export function instantAt(wall: number, zone: Zone): number {
  if (typeof zone === 'number') return wall - zone;
  return temporal!.PlainDateTime.from(isoTime(wall).slice(0, -1)).toZonedDateTime(zone).epochMilliseconds;
}

export function wallAt(instant: number, zone: Zone): number {
  if (typeof zone === 'number') return instant + zone;
  const { offsetNanoseconds } = temporal!.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(zone);
  return instant + offsetNanoseconds / 1e6;
}

/** As in Java, an offset beside a zone's name fixes the moment, and the zone only what follows from it. */
export function zonedTimeOf({ wall, offset, zone }: WrittenTime): ZonedTime {
  if (zone === undefined) return { instant: wall - (offset ?? 0), wall, zone: offset ?? 0 };
  checkZone(zone);
  if (offset === undefined) return { instant: instantAt(wall, zone), wall, zone };
  return { instant: wall - offset, wall: wallAt(wall - offset, zone), zone };
}

export function inUtc(instant: number): ZonedTime {
  return { instant, wall: instant, zone: 0 };
}
