import type { Clock } from '../../api/parley.ts';

/** A clock that moves only when it is told to. */
export interface VirtualClock extends Clock {
  advance(milliseconds: number): void;
}

export function virtualClock(start: number = Date.now()): VirtualClock {
  let time = start;
  return {
    now: () => time,
    advance(milliseconds) {
      time += milliseconds;
    },
  };
}
