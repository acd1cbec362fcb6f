import { shapeOf, type FieldShape } from '../../values/form-schema.ts';
import { isList, isObject, type JsonSchema } from '../../values/json.ts';
import { anyOf, comment, literal, union } from './type-text.ts';

/**
 * `given` is for what a program hands over. `exact` is the same, but refuses a field that the schema forbids even
 * in a function's result, where TypeScript does not look for one. `stored` is for what a run holds, which is JSON.
 */
export type Use = 'given' | 'exact' | 'stored';

interface Whole {
  readonly root: JsonSchema;
  readonly use: Use;
  readonly name: string;
  /** The names of its parts that have one, by their text. */
  readonly named: Map<string, string>;
}

// An index signature takes a pattern but cannot leave names out, so these list each way to stray from the names.
const onlyDeclaration = `/** Refuses any other field in a function's result, where TypeScript would let it pass. */
type Only<Name extends string> = {
  readonly [Other in \`\${Stray<Name>}\${string}\` | Exclude<Clipped<Name>, Name>]?: 'no such field';
};
type Stray<Name> = Exclude<\`\${Prefix<Name>}\${Letter | Uppercase<Letter>}\`, Prefix<Name>>;
type Prefix<Text> = '' | (Text extends \`\${infer First}\${infer Rest}\` ? \`\${First}\${Prefix<Rest>}\` : never);
type Clipped<Text> = Text extends \`\${infer First}\${infer Rest}\` ? (Rest extends '' ? '' : \`\${First}\${Clipped<Rest>}\`) : never;
type Letter = ${union('abcdefghijklmnopqrstuvwxyz_'.split(''))};
`;

/** Declares a plain, named type for each schema, so that the compiler's messages stay short. */
export class SchemaTypes {
  readonly #names = new Map<string, string>();
  readonly #declared = new Map<string, string>();
  #usesOnly = false;

  /** Equal schemas share the name of the first. */
  nameOf(root: JsonSchema, use: Use, wanted: string): string {
    const key = `${use} ${JSON.stringify(root)}`;
    if (!this.#names.has(key))
      this.#names.set(key, this.#declare({ root, use, name: wanted, named: new Map() }, root));
    return this.#names.get(key)!;
  }

  get declarations(): string {
    const types = [...this.#declared].map(([name, type]) => `type ${name} = ${type};\n`);
    return [...types, ...(this.#usesOnly ? [onlyDeclaration] : [])].join('\n');
  }

  #declare(whole: Whole, part: unknown): string {
    const text = JSON.stringify(part);
    if (whole.named.has(text)) return whole.named.get(text)!;
    const stem = whole.name.replace(/\P{ID_Continue}/gu, '_').replace(/^(?=\P{ID_Start})/u, '_');
    let name = stem;
    for (let count = 2; this.#declared.has(name); count++) name = `${stem}${count}`;
    // The name is taken first, as the part may refer to itself.
    whole.named.set(text, name);
    this.#declared.set(name, '');
    this.#declared.set(name, this.#spelledOut(whole, part, ''));
    return name;
  }

  #typeOf(whole: Whole, part: unknown, indent: string): string {
    // The compiler would print the whole intersection with `Only`, on each line of a message.
    const isExact = whole.use === 'exact' && isObject(part) && part.additionalProperties === false;
    return isExact || refers(part) ? this.#declare(whole, part) : this.#spelledOut(whole, part, indent);
  }

  #spelledOut(whole: Whole, part: unknown, indent: string): string {
    if (part === false) return 'never';
    const shape = shapeOf(whole.root, part);
    const types = this.#alternatives(whole, shape, indent);
    return anyOf(shape.hasNullAlternative ? [...types, 'null'] : types);
  }

  #alternatives(whole: Whole, shape: FieldShape, indent: string): string[] {
    const { schema, picks, alternatives } = shape;
    const isListed = schema.const !== undefined || schema.enum !== undefined;
    if (picks && isListed) return picks.map(({ value }) => literal(value));
    if (alternatives.length > 0) return alternatives.map((each) => this.#typeOf(whole, each, indent));
    return [schema.type ?? shape.type].flat().map((type) => {
      if (type === 'object') return this.#object(whole, shape, indent);
      if (type === 'array') {
        const isTuple = schema.prefixItems !== undefined || isList(schema.items);
        return `ReadonlyArray<${this.#typeOf(whole, isTuple ? true : schema.items, indent)}>`;
      }
      if (type === 'integer') return 'number';
      if (type === 'string' || type === 'number' || type === 'boolean' || type === 'null') return type;
      return whole.use === 'stored' ? 'parley.Json' : 'unknown';
    });
  }

  #object(whole: Whole, { schema, members }: FieldShape, indent: string): string {
    const { additionalProperties: others, patternProperties } = schema;
    const inner = `${indent}  `;
    const isOpen = Boolean(others) || patternProperties !== undefined;
    if (members.length === 0 && !(isObject(others) && patternProperties === undefined))
      return whole.use === 'stored' ? 'parley.JsonObject' : 'object';
    const rows = members.map(({ key, part, isRequired }) => {
      const name = `${/^[a-z_]\w*$/i.test(key) ? key : literal(key)}${isRequired ? '' : '?'}`;
      const note = comment(inner, shapeOf(whole.root, part).description);
      return `${note}${inner}readonly ${name}: ${this.#typeOf(whole, part, inner)};\n`;
    });
    if (isOpen) {
      // The named fields have to fit an index signature too.
      const rest =
        rows.length > 0
          ? `${this.#typeOf(whole, true, inner)} | undefined`
          : this.#typeOf(whole, others, inner);
      rows.push(`${inner}readonly [key: string]: ${rest};\n`);
    }
    const fields = `{\n${rows.join('')}${indent}}`;
    if (whole.use !== 'exact' || isOpen || others !== false) return fields;
    this.#usesOnly = true;
    return `${fields} & Only<${union(members.map(({ key }) => key))}>`;
  }
}

/** Such a part gets a name, which ends a loop of references and keeps a shared part from being written twice. */
function refers(part: unknown): boolean {
  if (!isObject(part)) return false;
  return part.$ref !== undefined || [part.allOf, part.anyOf, part.oneOf].flat().some(refers);
}
