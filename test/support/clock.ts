/** A clock that moves only when the test says so. */
export function manualClock(start = '2030-01-01T00:00:00Z') {
  let time = Date.parse(start);
  return {
    now: () => time,
    advance(milliseconds: number) {
      time += milliseconds;
    },
  };
}
