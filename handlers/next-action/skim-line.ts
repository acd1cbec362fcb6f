// `JSON.parse` interns every short string, so the ids of a million lines pile up in V8's old generation and
// more than double the program's memory. This pattern checks a line against JSON's grammar and builds nothing.

const space = '[ \\t]*';
const unescaped = String.raw`[^"\\\x00-\x1f]`;
const text = String.raw`"${unescaped}*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${unescaped}*)*"`;
const scalar = String.raw`${text}|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null`;

const member = (key: string, value: string): string => `${key}${space}:${space}(?:${value})${space}`;
const list = (open: string, item: string, close: string): string =>
  `${open}${space}(?:${item}(?:,${space}(?!${close})|(?=${close})))*${close}`;

function valueTo(depth: number): string {
  if (depth === 0) return scalar;
  const inner = valueTo(depth - 1);
  return `${scalar}|${list('\\[', `(?:${inner})${space}`, '\\]')}|${list('\\{', member(text, inner), '\\}')}`;
}

const task = member('"task_id"', `(?!"")(${text})`);
const other = member(`"(?!task_id")${unescaped}*"`, valueTo(4));
const comma = `,${space}`;
const plainLine = new RegExp(`^\\{${space}(?:${other}${comma})*${task}(?:${comma}${other})*\\}$`);

/** The pattern's stack grows with the line. */
const longestSkimmed = 16_384;

/** The task of a line that is plainly sound. `undefined` says nothing: the line has to be parsed. */
export function skimLine(line: string): string | undefined {
  const id = line.length > longestSkimmed ? undefined : plainLine.exec(line)?.[1];
  return id?.includes('\\') ? (JSON.parse(id) as string) : id?.slice(1, -1);
}
