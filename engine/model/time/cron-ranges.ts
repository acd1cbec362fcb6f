/** The values of a cron field. `names` begin at its first. */
interface Field {
  readonly first: number;
  readonly count: number;
  readonly names?: readonly string[];
}

const months = 'JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC'.split(' ');
const weekdays = 'SUN MON TUE WED THU FRI SAT'.split(' ');

/** Writes a range that wraps round, such as the hours `22-2`, as a list. The library refuses such ranges. */
export function unwrapped(texts: readonly string[]): string[] {
  const fields: Field[] = [
    ...(texts.length > 5 ? [{ first: 0, count: 60 }] : []),
    { first: 0, count: 60 },
    { first: 0, count: 24 },
    { first: 1, count: 31 },
    { first: 1, count: 12, names: months },
    // Only Quartz has seven fields, and Sunday as 1.
    { first: texts.length === 7 ? 1 : 0, count: 7, names: weekdays },
  ];
  return texts.map((text, at) => {
    const field = fields[at];
    return field
      ? text
          .split(',')
          .map((part) => listed(part, field))
          .join()
      : text;
  });
}

function listed(part: string, { first, count, names = [] }: Field): string {
  const range = /^(\w+)-(\w+)(?:\/([1-9]\d*))?$/.exec(part.toUpperCase());
  if (range === null) return part;
  const numberOf = (text: string): number =>
    names.includes(text) ? first + names.indexOf(text) : Number(text);
  const [from, to, step] = [numberOf(range[1]!), numberOf(range[2]!), Number(range[3] ?? 1)];
  // Where Sunday is 0, it is also 7.
  const last = names === weekdays ? 7 : first + count - 1;
  if (!(first <= to && to < from && from <= last)) return part;
  const values: number[] = [];
  for (let value = from; value <= to + count; value += step) values.push(first + ((value - first) % count));
  return values.join();
}
