import { DmnModdle } from 'dmn-moddle';
import { messageOf, ParleyError, type ErrorCode } from '../../values/errors.ts';
import { didYouMean, show } from '../../values/wording.ts';
import { tidy } from '../element.ts';
import { describeRemark } from '../faults.ts';
import { Fault } from '../feel/fault.ts';
import { contains, parseFeel, type Feel } from '../feel/syntax.ts';
import { unparsable, type Warning } from '../moddle-reports.ts';
import { scanXml, type ScannedXml } from '../xml-scan.ts';
import type { Element } from './element.ts';
import { topLevelFinder } from './top-level.ts';

/** dmn-moddle knows the namespace of DMN 1.3 alone. What Parley reads is the same from 1.1 to 1.5. */
const anyVersion =
  /(?<=\sxmlns(?::[^\s=]{1,100})?\s?=\s?["'])https?:\/\/www\.omg\.org\/spec\/DMN\/\d{8}\/(?:MODEL\/?|dmn\w*\.xsd)(?=["'])/g;
const knownVersion = 'https://www.omg.org/spec/DMN/20191111/MODEL/';
const boxedSince14 = /^unparsable content <(?:[^\s:>]+:)?(conditional|filter|for|some|every)\/?>/;

/** DMN 1.5 adds `typeConstraint` to an item definition. */
const since15 = {
  name: 'Since15',
  prefix: 'since15',
  uri: 'urn:parley:dmn-1.5',
  types: [
    {
      name: 'Constrained',
      extends: ['dmn:ItemDefinition'],
      properties: [{ name: 'dmn:typeConstraint', type: 'dmn:UnaryTests', xml: { serialize: 'property' } }],
    },
  ],
};

const moddle = new DmnModdle({ since15 });

/** A DMN file as moddle gives it, with what is needed to say where something is wrong. */
export class DmnFile {
  readonly file: string;
  readonly root: Element;
  readonly #scan: ScannedXml;
  readonly #parsed = new Map<string, Feel>();
  /** The first thing that could not be read in each top-level element or table. */
  readonly #damage = new Map<Element | undefined, () => ParleyError>();
  /** Declared names that FEEL would not otherwise read as one, such as `Years in business`. */
  readonly #names: readonly string[];

  static async parse(xml: string, file: string): Promise<DmnFile> {
    const scan = scanXml(xml, file, 'DMNDI');
    const readable = scan.xml.replace(anyVersion, knownVersion);
    const { rootElement, warnings } = await moddle.fromXML(readable).catch((cause: unknown) => {
      const first = (cause as { warnings?: Warning<Element>[] }).warnings?.[0];
      throw unparsable(
        xml.trim() === '' ? 'the file is empty' : (first?.message ?? messageOf(cause)),
        file,
        'DMN',
      );
    });
    const parsed = new DmnFile(file, rootElement as Element, scan);
    if (warnings.length > 0) parsed.#heed(warnings as Warning<Element>[], readable);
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

  /** Refuses a top-level element or a table of which a part could not be read. */
  checkIntact(element: Element): void {
    const damage = this.#damage.get(element);
    if (damage !== undefined) throw damage();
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
      if (!this.#parsed.has(key)) {
        const known = this.#names.filter((name) => text.includes(name));
        const { syntax, isCostly } = parseFeel(form === 'tests' ? text : text.replace(/^=/, ''), form, known);
        // A type that it names may be an item definition, whose allowed values are FEEL of any cost.
        this.#parsed.set(key, {
          syntax,
          isCostly: isCostly || contains(syntax, ({ type }) => type === 'Type'),
        });
      }
      return this.#parsed.get(key);
    } catch (thrown) {
      if (!(thrown instanceof Fault)) throw thrown;
      throw this.error(element, thrown.codeOr('INVALID_DIAGRAM'), thrown.explain(`${show(text)} to be FEEL`));
    }
  }

  /** Damage inside a top-level element refuses only what needs that element. Any other refuses the file. */
  #heed(warnings: readonly Warning<Element>[], xml: string): void {
    const find = topLevelFinder(xml);
    const { drgElement = [], itemDefinition = [] } = this.root;
    const byTag = new Map([
      ['decision', drgElement.filter(({ $type }) => $type === 'dmn:Decision')],
      ['inputData', drgElement.filter(({ $type }) => $type === 'dmn:InputData')],
      ['itemDefinition', itemDefinition],
    ]);
    const note = (element: Element | undefined, damage: () => ParleyError): void => {
      if (!this.#damage.has(element)) this.#damage.set(element, damage);
    };
    for (const { message, element, property = '' } of warnings) {
      // Nothing is lost with an empty layout.
      if (/^unparsable(?! content <([^\s:>]+:)?DMNDI\b)/.test(message)) {
        const around = find(message);
        if (around === undefined) throw this.#unreadable(message);
        note(byTag.get(around.tag)?.[around.index], () => this.#unreadable(message));
      } else if (element?.$type === 'dmn:DecisionTable' && message.startsWith('unknown attribute')) {
        note(element, () => {
          const hint = didYouMean(property, ['hitPolicy', 'aggregation']);
          return this.error(
            element,
            'INVALID_DIAGRAM',
            `a decision table has no attribute ${show(property)}.${hint}`,
          );
        });
      }
    }
  }

  #unreadable(report: string): ParleyError {
    const error = unparsable(report, this.file, 'DMN');
    const boxed = boxedSince14.exec(report)?.[1];
    if (boxed === undefined) return error;
    const place = `${this.file}:${error.details.line}`;
    return new ParleyError('UNSUPPORTED_ELEMENT', `${place}: ${unsupportedLogic(boxed)}`, error.details);
  }
}

export function unsupportedLogic(tag: string): string {
  return `a boxed ${show(tag)} is not supported. Use a decision table or a literal expression.`;
}
