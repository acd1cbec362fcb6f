import { tagsOf, withoutPrefix } from '../xml-tags.ts';

/** One of the elements directly inside `<definitions>`, such as the third `decision`. */
interface TopLevel {
  readonly tag: string;
  /** Among those of its tag, from 0. */
  readonly index: number;
}

/**
 * moddle drops what it cannot read, and says only at which line and column. The function that this gives
 * finds the top-level element that had it inside. It has to be asked in the order of the file.
 */
export function topLevelFinder(xml: string): (report: string) => TopLevel | undefined {
  const lineStarts = [0, ...Array.from(xml.matchAll(/\n/g), ({ index }) => index + 1)];
  const contents = contentsOf(xml);
  let next = 0;
  return (report) => {
    const [, line, column] = /\tline: (\d+)\s+column: (\d+)/.exec(report) ?? [];
    const offset = lineStarts[Number(line)]! + Number(column);
    while (next < contents.length && contents[next]!.end <= offset) next++;
    const content = contents[next];
    return content !== undefined && content.start <= offset ? content : undefined;
  };
}

/** From the end of its opening tag to the start of its closing one. */
interface Content extends TopLevel {
  readonly start: number;
  end: number;
}

function contentsOf(xml: string): Content[] {
  const contents: Content[] = [];
  const counts = new Map<string, number>();
  let depth = 0;
  for (const { name, start, end, isClosing, isEmpty } of tagsOf(xml)) {
    if (isClosing) {
      if (--depth === 1) contents.at(-1)!.end = start;
      continue;
    }
    if (depth === 1) {
      const tag = withoutPrefix(name);
      const index = counts.get(tag) ?? 0;
      counts.set(tag, index + 1);
      contents.push({ tag, index, start: end, end });
    }
    if (!isEmpty) depth++;
  }
  return contents;
}
