const units = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
] as const;

/** `3 days ago`, `in 5 minutes` */
export function fromNow(time: string): string {
  const ahead = Date.parse(time) - Date.now();
  const [unit, size] = units.find(([, each]) => Math.abs(ahead) >= each * 1.5) ?? units[3];
  const count = Math.round(Math.abs(ahead) / size);
  if (count === 0) return 'just now';
  const span = counted(count, unit);
  return ahead > 0 ? `in ${span}` : `${span} ago`;
}

/** `2030-01-01 09:30:00 UTC` */
export function timeOfDay(time: string): string {
  return time.replace('T', ' ').replace(/(\.\d+)?Z$/, ' UTC');
}

export function when(time: string): string {
  return `${timeOfDay(time)} (${fromNow(time)})`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}
