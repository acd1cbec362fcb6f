export interface Tag {
  readonly start: number;
  readonly end: number;
  /** `!` for a declaration such as DOCTYPE. */
  readonly name: string;
  readonly isClosing: boolean;
  readonly isEmpty: boolean;
}

const skipped = [
  ['<!--', '-->'],
  ['<![CDATA[', ']]>'],
  ['<?', '?>'],
] as const;

/** It stops at the first thing that is not well-formed, which the parser then reports. */
export function* tagsOf(xml: string): Generator<Tag> {
  const name = /[^\s/>]*/y;
  const delimiter = /["'>]/g;
  for (let start = xml.indexOf('<'); start >= 0;) {
    const closer = skipped.find(([opener]) => xml.startsWith(opener, start))?.[1];
    let end = closer === undefined ? start : xml.indexOf(closer, start);
    while (closer === undefined && end >= 0) {
      delimiter.lastIndex = end + 1;
      end = delimiter.exec(xml)?.index ?? -1;
      if (end < 0 || xml[end] === '>') break;
      end = xml.indexOf(xml[end]!, end + 1);
    }
    if (end < 0) return;
    if (closer === undefined) {
      const isClosing = xml[start + 1] === '/';
      name.lastIndex = start + (isClosing ? 2 : 1);
      const tagName = xml[start + 1] === '!' ? '!' : name.exec(xml)![0];
      yield { start, end: end + 1, name: tagName, isClosing, isEmpty: xml[end - 1] === '/' };
    }
    start = xml.indexOf('<', end);
  }
}

export function withoutPrefix(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** As XML Schema writes one, but in any letter case. */
export function booleanIn(text: string): boolean | undefined {
  return /^\s*(true|false|1|0)\s*$/i.test(text) ? /true|1/i.test(text) : undefined;
}
