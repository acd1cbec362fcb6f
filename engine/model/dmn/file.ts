import { DmnModdle } from 'dmn-moddle';
import { messageOf, ParleyError, type ErrorCode } from '../../values/errors.ts';
import { didYouMean, show } from '../../values/wording.ts';
import { describeRemark } from '../faults.ts';
import { Fault } from '../feel/limits.ts';
import { parseFeel, type Feel } from '../feel/syntax.ts';
import { unparsable } from '../parsed-file.ts';
import { scanXml, type ScannedXml } from '../xml-scan.ts';

type Text =
  | 'id'
  | 'name'
  | 'namespace'
  | 'text'
  | 'href'
  | 'typeRef'
  | 'expressionLanguage'
  | 'hitPolicy'
  | 'aggregation';
type Child =
  | '$parent'
  | 'variable'
  | 'decisionLogic'
  | 'requiredDecision'
  | 'requiredInput'
  | 'inputExpression'
  | 'inputValues'
  | 'outputValues'
  | 'defaultOutputEntry'
  | 'importedValues';
type Children =
  | 'drgElement'
  | 'informationRequirement'
  | 'knowledgeRequirement'
  | 'input'
  | 'output'
  | 'rule'
  | 'inputEntry'
  | 'outputEntry';

/** The part of dmn-moddle's elements that Parley reads. */
export interface Element
  extends
    Partial<Record<Text, string>>,
    Partial<Record<Child, Element>>,
    Partial<Record<Children, Element[]>> {
  readonly $type: string;
  readonly $attrs: Readonly<Record<string, string>>;
}

interface Warning {
  readonly message: string;
  readonly element?: Element;
  readonly property?: string;
}

/** dmn-moddle knows the namespace of DMN 1.3 alone. What Parley reads is the same from 1.1 to 1.5. */
const anyVersion =
  /(?<=\sxmlns(?::[^\s=]{1,100})?\s?=\s?["'])https?:\/\/www\.omg\.org\/spec\/DMN\/\d{8}\/(?:MODEL\/?|dmn\w*\.xsd)(?=["'])/g;
const knownVersion = 'https://www.omg.org/spec/DMN/20191111/MODEL/';
const boxedSince14 = /^unparsable content <(?:[^\s:>]+:)?(conditional|filter|for|some|every)\/?>/;

const moddle = new DmnModdle();

/** A DMN file as moddle gives it, with what is needed to say where something is wrong. */
export class DmnFile {
  readonly file: string;
  readonly root: Element;
  readonly #scan: ScannedXml;
  readonly #parsed = new Map<string, Feel>();
  /** Declared names that FEEL would not otherwise read as one, such as `Years in business`. */
  readonly #names: readonly string[];

  static async parse(xml: string, file: string): Promise<DmnFile> {
    const scan = scanXml(xml, file, 'DMNDI');
    const { rootElement, warnings } = await moddle
      .fromXML(scan.xml.replace(anyVersion, knownVersion))
      .catch((cause: unknown) => {
        const first = (cause as { warnings?: Warning[] }).warnings?.[0];
        throw unparsable(
          xml.trim() === '' ? 'the file is empty' : (first?.message ?? messageOf(cause)),
          file,
          'DMN',
        );
      });
    const parsed = new DmnFile(file, rootElement as Element, scan);
    for (const warning of warnings as Warning[]) parsed.#heed(warning);
    return parsed;
  }

  private constructor(file: string, root: Element, scan: ScannedXml) {
    this.file = file;
    this.root = root;
    this.#scan = scan;
    this.#names = (root.drgElement ?? [])
      .flatMap((element) => this.namesOf(element))
      .filter((name) => /\W/.test(name));
  }

  idOf(element: Element): string | undefined {
    return element.id === undefined ? undefined : this.#scan.idOf(element.id);
  }

  /** The standard refers to a decision by its name; Camunda, by its id. */
  namesOf(element: Element): string[] {
    const names = [element.variable?.name, element.name, this.idOf(element)];
    return [...new Set(names.flatMap((name) => tidy(name) ?? []))];
  }

  /** An error that begins with the file, the element's line, and the decision that it is part of. */
  error(element: Element, code: ErrorCode, message: string): ParleyError {
    let line: number | undefined;
    let decision: string | undefined;
    for (let at: Element | undefined = element; at !== undefined; at = at.$parent) {
      line ??= this.#scan.lineOf(at.id);
      if (at.$type === 'dmn:Decision') decision = this.idOf(at);
    }
    const place = { file: this.file, line: line ?? 1, element: decision };
    return new ParleyError(code, describeRemark({ ...place, message }), place);
  }

  /** Nothing for an element that is absent or blank. */
  feelIn(element: Element | undefined, form: 'expression' | 'tests'): Feel | undefined {
    if (element?.importedValues)
      throw this.error(element, 'UNSUPPORTED_ELEMENT', 'imported values are not supported.');
    const text = element?.text?.trim();
    if (element === undefined || !text || (form === 'tests' && text === '-')) return undefined;
    const language = element.expressionLanguage || this.root.expressionLanguage;
    if (language && !/feel/i.test(language)) {
      const message = `expected FEEL, but ${show(text)} is in ${show(language)}, which is never run.`;
      throw this.error(element, 'UNSUPPORTED_ELEMENT', message);
    }
    const key = `${form} ${text}`;
    try {
      const known = (): string[] => this.#names.filter((name) => text.includes(name));
      const feel =
        this.#parsed.get(key) ?? parseFeel(form === 'tests' ? text : text.replace(/^=/, ''), form, known());
      this.#parsed.set(key, feel);
      return feel;
    } catch (thrown) {
      if (!(thrown instanceof Fault)) throw thrown;
      const code = thrown.kind === 'limit' ? 'LIMIT_EXCEEDED' : 'INVALID_DIAGRAM';
      throw this.error(element, code, `expected ${show(text)} to be FEEL, but ${thrown.explain()}`);
    }
  }

  #heed({ message, element, property = '' }: Warning): void {
    // Nothing is lost with an empty layout, or with DMN 1.5's constraints on types, which are not enforced.
    if (
      message.startsWith('unparsable') &&
      !/^unparsable content <([^\s:>]+:)?(typeConstraint|DMNDI)\b/.test(message)
    ) {
      const error = unparsable(message, this.file, 'DMN');
      const boxed = boxedSince14.exec(message)?.[1];
      if (boxed === undefined) throw error;
      const place = `${this.file}:${error.details.line}`;
      throw new ParleyError('UNSUPPORTED_ELEMENT', `${place}: ${unsupportedLogic(boxed)}`, error.details);
    }
    if (element?.$type === 'dmn:DecisionTable' && message.startsWith('unknown attribute')) {
      const hint = didYouMean(property, ['hitPolicy', 'aggregation']);
      throw this.error(
        element,
        'INVALID_DIAGRAM',
        `a decision table has no attribute ${show(property)}.${hint}`,
      );
    }
  }
}

export function unsupportedLogic(tag: string): string {
  return `a boxed ${show(tag)} is not supported. Use a decision table or a literal expression.`;
}

export function tidy(name: string | undefined): string | undefined {
  return name?.replace(/\s+/g, ' ').trim() || undefined;
}
