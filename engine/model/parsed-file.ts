import type { BpmnModdle } from 'bpmn-moddle';
import type { Rules } from '../api/rules.ts';
import { messageOf, type ErrorCode } from '../values/errors.ts';
import { didYouMean, show } from '../values/wording.ts';
import { drawnFor, type EngineName } from './drawn-for.ts';
import { isChoreography, type Element } from './element.ts';
import { mostHints, type Fault, type Remark } from './faults.ts';
import { unparsable, type Warning } from './moddle-reports.ts';
import { scanXml, type ScannedXml } from './xml-scan.ts';

// Losing one of these references would change where tokens go.
const steeringReference =
  /:(sourceRef|targetRef|default|attachedToRef|(message|signal|error|escalation|activity|eventDefinition)Ref)$/;

// Loaded on first use: the bundled diagrams are read by the build.
let moddle: BpmnModdle | undefined;

/** A BPMN file as moddle gives it, with what is needed to say where something is wrong. */
export class ParsedFile {
  readonly faults: Fault[] = [];
  readonly remarks: Remark[] = [];
  /** Checks that first have to load a library. The faults are complete once these are done. */
  readonly pending: Promise<void>[] = [];
  readonly file: string;
  readonly root: Element;
  readonly engine: EngineName | undefined;
  /** Those of the runs that the file is read for. A reader asks them before it reads what earlier formats did not. */
  readonly rules: Rules;
  readonly #scan: ScannedXml;
  readonly #faulty = new Set<Element>();
  readonly #unresolved = new Map<Element, Record<string, string>>();
  #hints = 0;

  static async parse(xml: string, file: string, rules: Rules): Promise<ParsedFile> {
    const scan = scanXml(xml, file, 'BPMNDiagram');
    moddle ??= mended(new (await import('bpmn-moddle')).BpmnModdle());
    // Not lax: by default moddle drops an element that it cannot read, and carries on.
    const { rootElement, warnings } = await moddle
      .fromXML(scan.xml, { lax: false })
      .catch((cause: unknown) => {
        throw unparsable(xml.trim() === '' ? 'the file is empty' : messageOf(cause), file);
      });
    const parsed = new ParsedFile(file, rootElement as Element, scan, rules);
    for (const warning of warnings as Warning<Element>[]) parsed.#note(warning);
    return parsed;
  }

  private constructor(file: string, root: Element, scan: ScannedXml, rules: Rules) {
    this.file = file;
    this.root = root;
    this.engine = drawnFor(root);
    this.rules = rules;
    this.#scan = scan;
  }

  idOf(element: Element): string;
  idOf(element: Element | undefined): string | undefined;
  idOf(element: Element | undefined): string | undefined {
    return element && this.#scan.idOf(element.id ?? '');
  }

  /** The text of a reference that names no element. Several engines write a variable's name there. */
  unresolved(element: Element, reference: keyof Element): string | undefined {
    return this.#unresolved.get(element)?.[reference];
  }

  lineOf(element: Element | undefined): number {
    return element === undefined ? 1 : (this.#scan.lineOf(element.id) ?? this.lineOf(element.$parent));
  }

  fault(element: Element, message: string, code: ErrorCode = 'INVALID_DIAGRAM'): void {
    this.faults.push({ code, ...this.placeOf(element), message });
    this.#faulty.add(element);
  }

  /** For leaving out a fault that only follows from another. */
  hasFault(element: Element): boolean {
    return this.#faulty.has(element);
  }

  unsupported(element: Element, what: string, instead: string): void {
    this.fault(element, `${what} is not supported. ${instead}`, 'UNSUPPORTED_ELEMENT');
  }

  remark(element: Element, message: string): void {
    this.remarks.push({ ...this.placeOf(element), message });
  }

  didYouMean(found: string, candidates: () => Iterable<string>): string {
    return this.#hints++ < mostHints ? didYouMean(found, candidates()) : '';
  }

  placeOf(element: Element): Omit<Remark, 'message'> {
    let named = element;
    while (named.id === undefined && named.$parent) named = named.$parent;
    return { file: this.file, line: this.lineOf(element), element: this.idOf(named) || undefined };
  }

  #note({ message, element, property = '', value = '' }: Warning<Element>): void {
    if (message.startsWith('unparsable')) throw unparsable(message, this.file);
    if (element === undefined || (element.$parent && isChoreography(element.$parent))) return;
    if (message.startsWith('unknown attribute')) {
      // It is read, also where the expression lacks the `xsi:type` that allows it.
      if (property === 'language' && element.$instanceOf('bpmn:Expression')) return;
      const known = (): string[] =>
        (element.$descriptor.properties ?? []).filter(({ isAttr }) => isAttr).map(({ name }) => name);
      this.remark(
        element,
        `the attribute ${show(property)} is unknown, and ignored.${this.didYouMean(property, known)}`,
      );
      return;
    }
    const name = property.replace(/^.*:/, '');
    const written = this.#scan.idOf(value.trim());
    if (written) this.#unresolved.set(element, { ...this.#unresolved.get(element), [name]: written });
    const problem = `expected ${name} to name an element of this file, but found ${show(this.#scan.idOf(value))}.`;
    const steers = steeringReference.test(property) && !/Association|MessageFlow/.test(element.$type);
    if (steers && value !== '') this.fault(element, problem);
    else if (name === 'flowNodeRef' || element.$type === 'bpmn:MessageFlow') this.remark(element, problem);
  }
}

/** moddle's schema refuses two things that the standard's allows, and that exporters write. */
function mended(reader: BpmnModdle): BpmnModdle {
  // Gives it `documentation`.
  reader.getTypeDescriptor('bpmn:Extension').superClass = ['BaseElement'];
  const task = reader.getTypeDescriptor('bpmn:GlobalScriptTask');
  task.properties = task.properties.map((each) =>
    each.name === 'bpmn:script' ? { ...each, isAttr: false } : each,
  );
  return reader;
}
