import { ParleyError, type ErrorCode } from '../values/errors.ts';
import { maxIdLength, maxXmlDepth, maxXmlLines, maxXmlParts } from '../values/limits.ts';
import { countBreaks, show } from '../values/wording.ts';
import { booleanIn, tagsOf, withoutPrefix, type Tag } from './xml-tags.ts';

export interface ScannedXml {
  /** The same document, line for line, in a form that moddle reads without loss. */
  readonly xml: string;
  /** These take an id as it stands in `xml`. */
  lineOf(id: string | undefined): number | undefined;
  /** The id as the user wrote it. */
  idOf(id: string): string;
}

const attribute = /(\s*)([a-z_][\w.:-]*)(\s*=\s*)("[^"]*"|'[^']*')/iy;
const referenceAttribute = /^(?!typeRef$)(id|default|bpmnElement|\w+Refs?)$/;
const referenceElement = /^(incoming|outgoing|source|target|\w+Refs?)$/;
const booleanAttribute =
  /^(is[A-Z]\w+|cancelActivity|cancelRemainingInstances|parallelMultiple|triggeredByEvent|testBefore|instantiate|waitForCompletion)$/;
// moddle takes these as attributes too, and then holds text where an element is expected.
const childElement =
  /^(documentation|condition(Expression)?|time(Duration|Date|Cycle)|loop(Characteristics|Condition|Cardinality)|completionCondition|inputDataItem|childLaneSet|(extension|root|flow)Elements|artifacts|laneSets|lanes|values|eventDefinitions|messageFlows)$/;
const idWithColon = /\sid\s*=\s*["']([^"':]{0,1000}:[^"']{0,1000})/g;

/**
 * What moddle leaves undone. It gives no lines and has no limits; it drops an element whose id is not
 * ASCII, reads `"1"` as false, cannot follow a reference that has a prefix or spaces around it, refuses
 * markup in documentation, and reads the file anew for each malformed attribute.
 * The tokenizer is Parley's own, because saxen gives no offsets and finds a line by scanning the file again.
 * Elements named `omit` are left out, with their content.
 */
export function scanXml(text: string, file: string, omit?: string): ScannedXml {
  const lineBreak = /\r\n?|\n/g;
  for (let count = 0; text.length > maxXmlLines && lineBreak.test(text);) {
    if (++count <= maxXmlLines) continue;
    const message = `${file}: the file has more than the limit of ${maxXmlLines} lines.`;
    throw new ParleyError('LIMIT_EXCEEDED', message, { file });
  }
  return new Scan(text.replace(/\r\n?/g, '\n'), file, omit);
}

class Scan implements ScannedXml {
  readonly xml: string;
  readonly #source: string;
  readonly #file: string;
  readonly #lines = new Map<string, number>();
  readonly #extensionLines = new Map<string, number>();
  readonly #originals = new Map<string, string>();
  readonly #idsWithColons = new Set<string>();
  readonly #prefixes = new Set(['xml', 'xmlns', 'xsi']);
  #line = 1;
  #position = 0;
  #parts = 0;

  constructor(source: string, file: string, omit: string | undefined) {
    this.#source = source;
    this.#file = file;
    for (const [, id] of source.matchAll(idWithColon)) {
      this.#count();
      this.#idsWithColons.add(id!.trim());
    }
    this.xml = [...this.#rewritten(omit)].join('');
  }

  lineOf(id: string | undefined): number | undefined {
    return id === undefined ? undefined : (this.#lines.get(id) ?? this.#extensionLines.get(id));
  }

  idOf(id: string): string {
    return this.#originals.get(id) ?? id;
  }

  *#rewritten(omit: string | undefined): Generator<string> {
    let depth = 0;
    let inReference = false;
    /** The outermost element around this place whose content is not the standard's, and its depth. */
    let within: { readonly kind: 'omitted' | 'extension' | 'prose'; readonly depth: number } | undefined;
    for (const tag of tagsOf(this.#source)) {
      const localName = withoutPrefix(tag.name);
      const opens = !tag.isClosing && !tag.isEmpty;
      if (within?.kind !== 'omitted') {
        const text = this.#take(tag.start);
        yield inReference && tag.isClosing
          ? `${this.#portable(text)}${text.includes('\n') ? `<!--${breaksIn(text)}-->` : ''}`
          : text;
      }
      if (tag.name === '!')
        this.#refuse('INVALID_DIAGRAM', 'expected no DOCTYPE: entities are never expanded. Remove it.');
      if (opens && ++depth > maxXmlDepth)
        this.#refuse('LIMIT_EXCEEDED', `elements are nested deeper than the limit of ${maxXmlDepth} levels.`);
      if (opens && localName === omit) within ??= { kind: 'omitted', depth };
      const isLast = tag.isClosing && depth-- === within?.depth;

      if (within?.kind === 'omitted') {
        if (isLast) yield breaksIn(this.#take(tag.end));
      } else if (within?.kind === 'prose' && !isLast) {
        this.#count();
        yield breaksIn(this.#take(tag.end)) || (/^(p|br|li|div)$/i.test(localName) ? '&#10;' : '');
      } else {
        yield tag.isClosing ? this.#take(tag.end) : this.#openingTag(tag, within !== undefined);
      }

      if (isLast) within = undefined;
      else if (opens && localName === 'extensionElements') within ??= { kind: 'extension', depth };
      else if (opens && /^(documentation|text)$/.test(localName)) within ??= { kind: 'prose', depth };
      inReference = opens && within === undefined && referenceElement.test(localName);
    }
    yield this.#take(this.#source.length);
  }

  /** What a vendor's attributes mean is the vendor's business, so they are left as they are. */
  #openingTag({ start, end, name: tagName, isEmpty }: Tag, isExtension: boolean): string {
    const source = this.#source;
    const names = new Set<string>();
    let rewritten = `<${tagName}`;
    let next = start + rewritten.length;
    this.#count();
    for (;;) {
      attribute.lastIndex = next;
      const match = attribute.exec(source);
      if (match === null) break;
      const [, space, name, equals, quoted] = match as unknown as [string, string, string, string, string];
      next = attribute.lastIndex;
      this.#count();
      if (names.has(name))
        this.#refuse('INVALID_DIAGRAM', `expected ${show(name)} once, but found it twice.`);
      names.add(name);
      if (name.startsWith('xmlns:')) this.#prefixes.add(name.slice('xmlns:'.length));
      const written = quoted.slice(1, -1);
      const value = isExtension ? undefined : this.#valueOf(name, written);
      const lines = isExtension ? this.#extensionLines : this.#lines;
      if (name === 'id' && !lines.has(value ?? written)) lines.set(value ?? written, this.#line);
      const shown = value === undefined ? quoted : `"${value}"${breaksIn(written)}`;
      rewritten += `${space || ' '}${name}=${shown}${breaksIn(equals)}`;
    }
    const rest = source.slice(next, end);
    const stray = rest.slice(0, isEmpty ? -2 : -1).trim();
    if (stray !== '')
      this.#refuse(
        'INVALID_DIAGRAM',
        `expected an attribute such as name="value", but found ${show(stray)}.`,
      );
    for (const name of names) {
      if (name.includes(':') && !this.#prefixes.has(name.slice(0, name.indexOf(':'))))
        this.#refuse('INVALID_DIAGRAM', `expected an xmlns for the prefix of ${show(name)}, but found none.`);
    }
    this.#take(end);
    return rewritten + rest;
  }

  /** None if it can stay as it is written. */
  #valueOf(name: string, written: string): string | undefined {
    if (booleanAttribute.test(name)) {
      const value = booleanIn(written);
      if (value !== undefined) return String(value);
      this.#refuse(
        'INVALID_DIAGRAM',
        `expected ${name} to be "true" or "false", but found ${show(written)}.`,
      );
    }
    if (childElement.test(name))
      this.#refuse(
        'INVALID_DIAGRAM',
        `expected ${name} to be an element inside this one, but found an attribute.`,
      );
    if (!referenceAttribute.test(name)) return undefined;
    if (!name.endsWith('Refs')) return this.#portable(written);
    return written.replace(/\S+/g, (id) => (this.#count(), this.#portable(id))).replaceAll('\n', ' ');
  }

  #portable(written: string): string {
    const trimmed = written.trim();
    if (trimmed.length > maxIdLength)
      this.#refuse('LIMIT_EXCEEDED', `an id is longer than the limit of ${maxIdLength} characters.`);
    const whole = decodeReferences(trimmed).trim();
    const id = this.#idsWithColons.has(trimmed) ? whole : withoutPrefix(whole);
    // No id that is left as it is begins with `_x_`, so two never become one.
    if (id === '' || /^(?!_x_)[a-z_][\w.-]*$/i.test(id)) return id;
    const escaped = `_x_${id.replace(/[^a-z0-9.-]/gi, (unit) => `_${unit.charCodeAt(0).toString(16)}_`)}`;
    this.#originals.set(escaped, id);
    return escaped;
  }

  #take(end: number): string {
    const part = this.#source.slice(this.#position, end);
    this.#line += countBreaks(part);
    this.#position = end;
    return part;
  }

  #count(): void {
    if (++this.#parts <= maxXmlParts) return;
    const message = `the file has more than the limit of ${maxXmlParts} elements and attributes.`;
    this.#refuse('LIMIT_EXCEEDED', message);
  }

  #refuse(code: ErrorCode, message: string): never {
    const [file, line] = [this.#file, this.#line];
    throw new ParleyError(code, `${file}:${line}: ${message}`, { file, line });
  }
}

function breaksIn(text: string): string {
  return '\n'.repeat(countBreaks(text));
}

function decodeReferences(text: string): string {
  return text.replace(/&#(x[\da-f]{1,5}|\d{1,6});/gi, (_, code: string) =>
    String.fromCodePoint(Number(/^x/i.test(code) ? `0${code}` : code)),
  );
}
