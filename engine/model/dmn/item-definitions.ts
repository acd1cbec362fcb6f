import { maxFeelDepth } from '../../values/limits.ts';
import { tidy } from '../element.ts';
import { anyType, plainType, type AllowedValues, type Type } from '../feel/types.ts';
import { withoutPrefix } from '../xml-tags.ts';
import { matches } from './cells.ts';
import type { Element } from './element.ts';
import type { DmnFile } from './file.ts';

/** How DMN 1.1, XML Schema and Camunda spell FEEL's types, in lower case and without spaces. */
const spellings = new Map(
  Object.entries({
    number: 'number integer int long double decimal',
    string: 'string',
    boolean: 'boolean',
    date: 'date',
    time: 'time',
    'date and time': 'dateandtime datetime',
    'days and time duration': 'daysandtimeduration daytimeduration',
    'years and months duration': 'yearsandmonthsduration yearmonthduration',
    list: 'list',
    context: 'context',
  }).flatMap(([name, others]) => others.split(' ').map((other) => [other, name])),
);

/** The types that a file's `typeRef`s name. Each is read when it is first needed. */
export class ItemDefinitions {
  readonly #dmn: DmnFile;
  readonly #byName: ReadonlyMap<string | undefined, Element>;
  #types = new Map<Element, Type>();
  readonly #areChecked: boolean;
  #isCostly = false;
  #depth = 0;

  constructor(dmn: DmnFile, areChecked: boolean) {
    this.#dmn = dmn;
    this.#areChecked = areChecked;
    this.#byName = new Map((dmn.root.itemDefinition ?? []).map((item) => [tidy(item.name), item]));
  }

  /** Whether checking a value against one of the types read so far may take long. */
  get isCostly(): boolean {
    return this.#isCostly;
  }

  /** What a result has to be. */
  ofResult(element: Element | undefined): Type {
    return this.#areChecked ? this.of(element) : anyType;
  }

  /** A type that the file does not define, such as one that it imports, allows anything. */
  of(element: Element | undefined): Type {
    const written = tidy(element?.typeRef) ?? 'Any';
    // DMN 1.1 puts a prefix before it.
    const name = withoutPrefix(written);
    const spelt = spellings.get(name.replaceAll(' ', '').toLowerCase()) ?? 'Any';
    return plainType(name) ?? this.named(written) ?? this.named(name) ?? plainType(spelt)!;
  }

  readonly named = (name: string): Type | undefined => {
    const element = this.#byName.get(name);
    if (element === undefined) return undefined;
    if (!this.#areChecked) return anyType;
    return this.#types.get(element) ?? this.#define(element);
  };

  /** It is known before its parts are read, since one of them may refer back to it. */
  #define(element: Element): Type {
    const type: { kind: 'defined'; base: Type } = { kind: 'defined', base: anyType };
    const known = this.#types.size;
    this.#types.set(element, type);
    const depth = this.#depth;
    try {
      this.#dmn.checkIntact(element);
      type.base = this.#read(element);
      return type;
    } catch (thrown) {
      // Those that were begun since may refer to it.
      this.#types = new Map([...this.#types].slice(0, known));
      this.#depth = depth;
      throw thrown;
    }
  }

  /** Allowed values are those of each item of a collection, and a type constraint is on the whole. */
  #read(element: Element): Type {
    if (++this.#depth > maxFeelDepth) {
      const message = `item definitions are nested deeper than the limit of ${maxFeelDepth} levels.`;
      throw this.#dmn.error(element, 'LIMIT_EXCEEDED', message);
    }
    const { itemComponent = [], functionItem, isCollection, allowedValues, typeConstraint } = element;
    const fields = new Map(itemComponent.map((part) => [tidy(part.name) ?? '', this.#read(part)]));
    const base: Type =
      fields.size > 0
        ? { kind: 'context', fields }
        : functionItem
          ? plainType('function')!
          : this.of(element);
    this.#depth--;
    const item = this.#limited(base, allowedValues);
    return this.#limited(isCollection ? { kind: 'list', item } : item, typeConstraint);
  }

  #limited(base: Type, tests: Element | undefined): Type {
    const feel = this.#dmn.feelIn(tests, 'tests');
    if (feel === undefined) return base;
    this.#isCostly ||= feel.isCostly;
    const allowed: AllowedValues = {
      text: feel.syntax.text,
      admits: (value, evaluation) => matches(value, feel, { names: {}, evaluation, typeNamed: this.named }),
    };
    return { kind: 'defined', base, allowed };
  }
}
