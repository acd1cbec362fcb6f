import { ParleyError } from '../../values/errors.ts';
import { shapeOf, type FieldShape } from '../../values/form-schema.ts';
import { isList, isObject, type Json, type JsonObject, type JsonSchema } from '../../values/json.ts';
import { compilePattern } from '../../values/schema-pattern.ts';
import { schemaErrors } from '../../values/schema.ts';
import { patternExamples } from './pattern-examples.ts';
import { numberIn, numbersFor, textsFor } from './scalar-examples.ts';
import { casesOf } from './schema-cases.ts';

export const mostExamples = 12;
const deepest = 6;
const mostItems = 100;

/** With one of these, a value that was made for a part may yet fail it. */
const hardKeywords = ['allOf', 'anyOf', 'oneOf', 'if', 'not', 'pattern', 'multipleOf', 'enum', 'examples'];

/** Values for the parts of one schema. Where none conforms to a part, those that came near are given. */
export class Candidates {
  readonly #root: JsonSchema;
  readonly #made = new Map<string, readonly Json[]>();

  constructor(root: JsonSchema) {
    this.#root = root;
  }

  /** `count` is how many different values are needed, for a list whose items have to differ. */
  for(part: unknown, depth: number, count = 1): readonly Json[] {
    // A reference counts as a level, so that a schema that refers to itself gives few values.
    const level = depth + Number(isObject(part) && part.$ref !== undefined);
    if (level > deepest || part === false) return [];
    const key = `${level} ${count} ${JSON.stringify(part)}`;
    if (!this.#made.has(key)) {
      const lists = casesOf(this.#root, part).map((shape) =>
        this.#valuesFor(shape, level, depth === 0, count),
      );
      const { hasNullAlternative, parts } = shapeOf(this.#root, part);
      const hasNull = hasNullAlternative && !(isObject(part) && part.examples !== undefined);
      const all = distinct([...inTurns(lists), ...(hasNull ? [null] : [])]);
      const isHard = parts.length > 1 || parts.some((each) => hardKeywords.some((word) => word in each));
      const fitting = depth > 0 && isHard && all.length > 1 ? this.#fitting(part, all) : all;
      const kept =
        depth === 0 ? all : (fitting.length > 0 ? fitting : all).slice(0, Math.max(mostExamples, count));
      this.#made.set(key, kept);
    }
    return this.#made.get(key)!;
  }

  /** A part is tested beside the root's definitions. One that refers to anything else may not be testable alone. */
  #fitting(part: unknown, values: readonly Json[]): readonly Json[] {
    const beside = Object.entries(this.#root).filter(([key]) => /^(\$schema|\$defs|definitions)$/.test(key));
    const alone = { ...Object.fromEntries(beside), allOf: [part as Json] };
    if (JSON.stringify(part).includes('"$ref":"#"')) return values;
    try {
      return values.filter((value) => schemaErrors(alone, value).length === 0);
    } catch (thrown) {
      if (thrown instanceof ParleyError) return values;
      throw thrown;
    }
  }

  #valuesFor(shape: FieldShape, level: number, isRoot: boolean, count: number): readonly Json[] {
    const { schema, parts } = shape;
    if (schema.const !== undefined) return [schema.const];
    if (isList(schema.enum)) return schema.enum;
    // The examples of one part may lack what another asks for.
    const given = isList(schema.examples) ? schema.examples : [];
    if (given.length > 0 && (parts.length === 1 || this.#fitting({ allOf: parts }, given).length > 0))
      return given;
    const more = Array.from({ length: count - 1 }, (_, at) => at + 1);
    const best = (values: readonly Json[], most: number): readonly Json[] => {
      const isHard = parts.some((each) => each.pattern !== undefined || each.not !== undefined);
      const fitting = isHard ? this.#fitting({ allOf: parts }, distinct(values)) : values;
      return (fitting.length > 0 ? fitting : values).slice(0, most);
    };
    return [schema.type ?? shape.type ?? impliedType(schema, isRoot)]
      .flat()
      .flatMap((type): readonly Json[] => {
        if (type === 'boolean') return [true, false];
        if (type === 'null') return [null];
        if (type === 'array') return this.#lists(schema, level + 1);
        if (type === 'object') return this.#objects(shape, level + 1);
        if (type === 'number' || type === 'integer') {
          const { ends, others } = numbersFor(shape, type === 'integer');
          const next = more.map((at) => ends[0]! + at * (others[0]! - ends[0]!));
          return best([...ends, ...next, ...others], Math.max(ends.length, count + Number(count > 1)));
        }
        const [text] = best(textsFor(shape), 1) as [string];
        return [text, ...more.map((at) => varied(text, at))];
      });
  }

  #lists(schema: JsonObject, level: number): Json[][] {
    const { prefixItems, items, additionalItems, contains, uniqueItems } = schema;
    const [heads, rest] = isList(items)
      ? [items, additionalItems]
      : [isList(prefixItems) ? prefixItems : [], items];
    const wanted = contains === undefined ? 0 : (numberIn(schema, 'minContains') ?? 1);
    const usual = Math.max(numberIn(schema, 'minItems') ?? 0, heads.length + wanted, 1);
    const length = Math.min(usual, numberIn(schema, 'maxItems') ?? Infinity, mostItems);
    const count = uniqueItems === true ? length : 1;
    const columns = Array.from({ length }, (_, at) => {
      const part = heads[at] ?? rest ?? true;
      return this.for(at < length - wanted ? part : { allOf: [part, contains] }, level, count || 1);
    });
    if (columns.some((values) => values.length === 0)) return [[]];
    return Array.from({ length: Math.max(1, ...columns.map((values) => values.length)) }, (_, row) =>
      columns.map((values, at) => values[(row + (count > 1 ? at : 0)) % values.length]!),
    );
  }

  /** The required fields, then each other value of one field at a time, and then all the fields. */
  #objects({ schema, members }: FieldShape, level: number): JsonObject[] {
    const patterns = isObject(schema.patternProperties) ? Object.entries(schema.patternProperties) : [];
    const partFor = (name: string): unknown =>
      patterns.find(([pattern]) => compilePattern(pattern).test(name))?.[1] ?? schema.additionalProperties;
    const values = new Map(members.map(({ key, part }) => [key, this.for(part ?? partFor(key), level)]));
    const needed = members.filter(({ isRequired }) => isRequired).map(({ key }) => key);
    const least = Math.min(numberIn(schema, 'minProperties') ?? 0, mostItems);
    const [stem] = patterns[0]
      ? patternExamples(patterns[0][0], 1).toReversed()
      : this.for(schema.propertyNames, level);
    for (let at = 0; values.size < least && at < least && typeof stem === 'string'; at++)
      values.set(varied(stem, at), this.for(partFor(varied(stem, at)), level));
    for (const name of values.keys()) if (needed.length < least && !needed.includes(name)) needed.push(name);
    const having = (names: readonly string[]): JsonObject =>
      Object.fromEntries(
        names.flatMap((name) =>
          values
            .get(name)!
            .slice(0, 1)
            .map((value) => [name, value]),
        ),
      );
    const changed = [...values].flatMap(([name, each]) =>
      each.slice(needed.includes(name) ? 1 : 0).map((value) => ({ ...having(needed), [name]: value })),
    );
    return [having(needed), ...changed, having([...values.keys()])];
  }
}

function impliedType(schema: JsonObject, isRoot: boolean): string {
  const has = (words: RegExp): boolean => Object.keys(schema).some((key) => words.test(key));
  if (has(/^(m..imum|exclusiveM..imum|multipleOf)$/)) return 'number';
  if (has(/Items$|^contains$/)) return 'array';
  return isRoot || has(/Properties$/) ? 'object' : 'string';
}

/** Another text of the same length, whose last digit, or else last letter, differs. */
function varied(text: string, by: number): string {
  const shifted = (first: string, size: number) => (found: string) =>
    String.fromCharCode(first.charCodeAt(0) + ((found.charCodeAt(0) - first.charCodeAt(0) + by) % size));
  if (/\d/.test(text)) return text.replace(/\d(?=\D*$)/, shifted('0', 10));
  return /[a-z]/.test(text)
    ? text.replace(/[a-z](?=[^a-z]*$)/, shifted('a', 26))
    : text.replace(/[A-Z](?=[^A-Z]*$)/, shifted('A', 26));
}

/** The first of each list, then the second of each, and so on. */
function inTurns(lists: readonly (readonly Json[])[]): Json[] {
  const longest = Math.max(...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, at) => lists.flatMap((list) => list.slice(at, at + 1))).flat();
}

export function distinct<Value extends Json>(values: readonly Value[]): Value[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}
