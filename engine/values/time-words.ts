const units = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
] as const;

/** `3 days ago` or `in 5 minutes`, for a time that is this many milliseconds ahead. */
export function distanceInWords(ahead: number): string {
  const [unit, size] = units.find(([, each]) => Math.abs(ahead) >= each * 1.5) ?? units[3];
  const count = Math.round(Math.abs(ahead) / size);
  if (count === 0) return 'just now';
  const span = `${count} ${unit}${count === 1 ? '' : 's'}`;
  return ahead > 0 ? `in ${span}` : `${span} ago`;
}
