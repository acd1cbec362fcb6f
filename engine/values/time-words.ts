import { counted } from './wording.ts';
import { day, hour, minute, second } from './written-time.ts';

const units = [
  ['day', day],
  ['hour', hour],
  ['minute', minute],
  ['second', second],
] as const;

/** `3 days ago` or `in 5 minutes`, for a time that is this many milliseconds ahead. */
export function distanceInWords(ahead: number): string {
  const [unit, size] = units.find(([, each]) => Math.abs(ahead) >= each * 1.5) ?? units[3];
  const count = Math.round(Math.abs(ahead) / size);
  if (count === 0) return 'just now';
  const span = counted(count, unit);
  return ahead > 0 ? `in ${span}` : `${span} ago`;
}
