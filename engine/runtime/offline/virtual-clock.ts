import type { Clock } from '../../api/parley.ts';

/** A clock that moves only when it is told to. */
export interface VirtualClock extends Clock {
  advance(milliseconds: number): void;
  /** It may be set back, as it is for the next recording or path. */
  set(time: number): void;
}

export function virtualClock(start: number = Date.now()): VirtualClock {
  let time = start;
  return {
    now: () => time,
    advance: (milliseconds) => void (time += milliseconds),
    set: (to) => void (time = to),
  };
}
