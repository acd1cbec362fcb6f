import { ParleyError, type ErrorCode } from '../errors.ts';
import { maxXmlDepth } from '../limits.ts';

export interface ScannedXml {
  /** The same document, line for line, in a form that moddle reads without loss. */
  readonly xml: string;
  /** These take an id as it stands in `xml`. */
  lineOf(id: string | undefined): number | undefined;
  /** The id as the user wrote it. */
  idOf(id: string): string;
}

interface Tag {
  readonly start: number;
  readonly end: number;
  readonly name: string;
  readonly isClosing: boolean;
  readonly isEmpty: boolean;
}

const attribute = /(?<=\s)([^\s=<>"']+)\s*=\s*("[^"]*"|'[^']*')/g;
const referenceAttribute = /^(id|default|bpmnElement|\w+Refs?)$/;
const referenceElement = /^(incoming|outgoing|source|target|\w+Refs?)$/;
const booleanAttribute =
  /^(is[A-Z]\w+|cancelActivity|triggeredByEvent|testBefore|instantiate|waitForCompletion)$/;

/**
 * What moddle leaves undone. It gives no lines and has no limits; it drops an element whose id is not
 * ASCII, reads `"1"` as false, and cannot follow a reference that has a prefix or spaces around it.
 * Elements named `omit` are left out, with their content.
 */
export function scanXml(text: string, file: string, omit?: string): ScannedXml {
  const source = text.replace(/\r\n?/g, '\n');
  const lines = new Map<string, number>();
  const originals = new Map<string, string>();
  const parts: string[] = [];
  let line = 1;
  let position = 0;
  let depth = 0;
  let omittedAt: number | undefined;
  let inReference = false;

  const refuse = (code: ErrorCode, message: string): never => {
    throw new ParleyError(code, `${file}:${line}: ${message}`, { file, line });
  };
  const copy = (end: number, rewrite?: (part: string) => string): void => {
    const part = source.slice(position, end);
    const breaks = '\n'.repeat(part.split('\n').length - 1);
    parts.push(omittedAt !== undefined ? breaks : rewrite ? rewrite(part) : part);
    line += breaks.length;
    position = end;
  };
  const portable = (written: string): string => {
    const id = decodeReferences(written)
      .trim()
      .replace(/^[^:]*:/, '');
    if (id === '' || /^[a-z_][\w.-]*$/i.test(id)) return id;
    const escaped = `_${id.replace(/[^a-z0-9.-]/gi, (unit) => `_x${unit.charCodeAt(0).toString(16)}_`)}`;
    originals.set(escaped, id);
    return escaped;
  };
  const rewriteAttribute = (whole: string, name: string, quoted: string): string => {
    const value = quoted.slice(1, -1);
    if (booleanAttribute.test(name)) {
      if (!/^\s*(true|false|1|0)\s*$/i.test(value)) {
        refuse('INVALID_DIAGRAM', `expected ${name} to be "true" or "false", but found ${quoted}.`);
      }
      return `${name}="${/true|1/i.test(value)}"`;
    }
    const padding = '\n'.repeat(whole.split('\n').length - 1);
    if (!referenceAttribute.test(name) || name === 'typeRef') {
      return `${name}=${quoted}${'\n'.repeat(padding.length - (quoted.split('\n').length - 1))}`;
    }
    const ids = (name.endsWith('Refs') ? value.split(/\s+/) : [value]).map(portable).join(' ');
    if (name === 'id' && !lines.has(ids)) lines.set(ids, line);
    return `${name}="${ids}"${padding}`;
  };

  for (const tag of tagsOf(source)) {
    copy(tag.start, inReference && tag.isClosing ? portable : undefined);
    if (tag.name === '!')
      refuse('INVALID_DIAGRAM', 'expected no DOCTYPE: entities are never expanded. Remove it.');
    const localName = tag.name.slice(tag.name.indexOf(':') + 1);
    const opens = !tag.isClosing && !tag.isEmpty;
    if (opens && localName === omit) omittedAt ??= depth;
    if (opens && ++depth > maxXmlDepth) {
      refuse('LIMIT_EXCEEDED', `elements are nested deeper than the limit of ${maxXmlDepth} levels.`);
    }
    copy(tag.end, (part) => part.replace(attribute, rewriteAttribute));
    if (tag.isClosing && --depth === omittedAt) omittedAt = undefined;
    inReference = opens && referenceElement.test(localName);
  }
  copy(source.length);

  return {
    xml: parts.join(''),
    lineOf: (id) => (id === undefined ? undefined : lines.get(id)),
    idOf: (id) => originals.get(id) ?? id,
  };
}

const skipped = [
  ['<!--', '-->'],
  ['<![CDATA[', ']]>'],
  ['<?', '?>'],
] as const;

/** It stops at the first thing that is not well-formed, which the parser then reports. */
function* tagsOf(xml: string): Generator<Tag> {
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

function decodeReferences(text: string): string {
  return text.replace(/&#(x[\da-f]{1,5}|\d{1,6});/gi, (_, code: string) =>
    String.fromCodePoint(Number(/^x/i.test(code) ? `0${code}` : code)),
  );
}
